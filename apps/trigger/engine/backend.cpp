#include "engine/backend.hpp"

#include <locus/core/kokkos_compat.hpp>

#include <cstdlib>
#include <exception>
#include <vector>

namespace locus::trigger::backend {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

}  // namespace

bool is_gpu() { return !is_host_space<Kokkos::DefaultExecutionSpace>; }

std::string name() { return Kokkos::DefaultExecutionSpace::name(); }

int host_threads() { return Host().concurrency(); }

bool is_running() { return Kokkos::is_initialized(); }

void on_host_threads(int count, std::function<void(int)> const& work) {
  Host const host;
  std::vector<std::exception_ptr> failures(count);
  using Policy = Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Dynamic>>;
  Kokkos::parallel_for("locus::trigger::host_work", Policy(host, 0, count).set_chunk_size(1), [&](int i) {
    try {
      work(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  });
  host.fence();
  for (auto const& failure : failures)
    if (failure) std::rethrow_exception(failure);
}

}  // namespace locus::trigger::backend
