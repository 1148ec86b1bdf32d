#pragma once

/* What the manual's C blocks take as given. */

#include <locus/locus.h>

#include <mpi.h>
#include <stdio.h>

struct site {
  double phi;
  int parity;
};

extern struct site* sites;
extern int64_t local_extents[4], origin[4];
extern MPI_Comm comm;
