repo:
  namespace: locus
