#pragma once

#include <locus/communicator.hpp>

namespace locus::test {

/// All ranks of a RANKS test. The first call starts MPI, until the program ends.
inline Communicator const& world() {
  static int argc = 0;
  static char** argv = nullptr;
  static MpiScope const mpi(argc, argv);
  return mpi.world();
}

}  // namespace locus::test
