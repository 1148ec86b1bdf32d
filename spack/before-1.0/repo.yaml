# What Spack has had since 1.0. With that version or a later one, do not add this repository.
repo:
  namespace: locus_before_1_0
