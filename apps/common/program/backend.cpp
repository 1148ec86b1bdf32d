#include "program/backend.hpp"

#include <Kokkos_Core.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace locus::app {
namespace {

bool is_any_set(std::initializer_list<char const*> names) {
  return std::any_of(names.begin(), names.end(),
                     [](char const* name) { return std::getenv(name) != nullptr; });
}

/// This rank's part of the cores that it may use, or 0 if the launcher gave them to it alone.
int share_of_cores(Communicator const& ranks) {
  struct Seat {
    std::array<char, 256> node;
    cpu_set_t cores;
  } mine{};
  gethostname(mine.node.data(), mine.node.size() - 1);
  sched_getaffinity(0, sizeof mine.cores, &mine.cores);
  int sharers = 0;
  for (Seat other : ranks.gathered(mine)) {
    CPU_AND(&other.cores, &other.cores, &mine.cores);
    sharers += other.node == mine.node && CPU_COUNT(&other.cores) > 0 ? 1 : 0;
  }
  return sharers > 1 ? std::max(1, CPU_COUNT(&mine.cores) / sharers) : 0;
}

}  // namespace

Launch::Launch(int& argc, char**& argv) {
  if (is_any_set({"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "MV2_COMM_WORLD_SIZE"}))
    mpi_.emplace(argc, argv);
}

Backend::Backend(int threads, Communicator const& ranks) {
  int const share = share_of_cores(ranks);
  if (threads == 0 && !is_any_set({"KOKKOS_NUM_THREADS", "OMP_NUM_THREADS"})) threads = share;
  // The environment is the one way to say these that every Kokkos version knows. OpenMP is told too, or it
  // starts a thread for every core, which spins for a while.
  if (threads > 0)
    for (char const* name : {"KOKKOS_NUM_THREADS", "OMP_NUM_THREADS"})
      setenv(name, std::to_string(threads).c_str(), 1);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  Kokkos::initialize();
}

Backend::~Backend() { Kokkos::finalize(); }

std::string Backend::description() {
  return std::string(Kokkos::DefaultExecutionSpace::name()) LOCUS_IF_MPI(+" and MPI");
}

}  // namespace locus::app
