#pragma once

// What the code without Kokkos needs of it.

#include <functional>
#include <memory_resource>
#include <string>

namespace locus::trigger::backend {

/// Whether selection runs on a GPU, beside the host's threads.
bool is_gpu();
/// "OpenMP", "Cuda", and so on.
std::string name();
int host_threads();
/// Whether Kokkos is initialised, as all that follows needs.
bool is_running();

/// Calls `work(i)` for each `i` below `count` on Kokkos's host threads. Rethrows the first's exception.
void on_host_threads(int count, std::function<void(int)> const& work);

/// Where batches should lie, for the quickest copy to the GPU.
std::pmr::memory_resource* batch_memory();

}  // namespace locus::trigger::backend
