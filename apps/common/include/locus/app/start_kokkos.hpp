#pragma once

#include <Kokkos_Core.hpp>

#include <cstdlib>
#include <string>

namespace locus::app {

/// Starts Kokkos for a program that has no other use for it. With 0 threads, Kokkos chooses.
inline void start_kokkos(int threads) {
  // The environment is the one way to say these that every Kokkos version knows.
  if (threads > 0) setenv("KOKKOS_NUM_THREADS", std::to_string(threads).c_str(), 1);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
}

}  // namespace locus::app
