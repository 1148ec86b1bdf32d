#pragma once

// CUB, used at its best: scratch memory is allocated beforehand, and answers are copied to pinned memory.

#include "harness.hpp"
#include "inputs.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#endif

#include <cstddef>
#include <cstdint>
#include <vector>

namespace locus::bench {

template <class T>
struct CubAnswer {
  T value;
  std::int64_t index;
};

/// Adds "CUB" to a race, where there is CUDA. For each of `arrays` it runs `ArgMin`, and `ArgMax` if `both`,
/// and then copies the answers back.
template <class T>
void add_cub_search([[maybe_unused]] Race& race, [[maybe_unused]] std::vector<Kokkos::View<T*>> const& arrays,
                    [[maybe_unused]] bool both) {
#ifdef KOKKOS_ENABLE_CUDA
  using Answer = CubAnswer<T>;
  Kokkos::View<Answer*> const answers("answers", 2);
  Kokkos::View<Answer*, PinnedSpace> const on_host("answers on the host", 2);
  Answer* const min = answers.data();
  Answer* const max = min + 1;
  cudaStream_t const stream = Space().cuda_stream();
  auto const size = static_cast<std::int64_t>(arrays[0].size());
  std::size_t bytes = 0;
  cub::DeviceReduce::ArgMin(nullptr, bytes, arrays[0].data(), &min->value, &min->index, size, stream);
  Kokkos::View<char*> const scratch("scratch", bytes);
  race.runners.push_back({"CUB", [=]() mutable {
                            for (auto const& values : arrays) {
                              cub::DeviceReduce::ArgMin(scratch.data(), bytes, values.data(), &min->value,
                                                        &min->index, size, stream);
                              if (both)
                                cub::DeviceReduce::ArgMax(scratch.data(), bytes, values.data(), &max->value,
                                                          &max->index, size, stream);
                              cudaMemcpyAsync(on_host.data(), answers.data(), 2 * sizeof(Answer),
                                              cudaMemcpyDeviceToHost, stream);
                              cudaStreamSynchronize(stream);
                            }
                          }});
#endif
}

/// Adds "CUB" to a race for the minimum of each segment, where there is CUDA. Its answers take 8 bytes each.
inline void add_cub_segments([[maybe_unused]] Race& race, [[maybe_unused]] Kokkos::View<float*> const& values,
                             [[maybe_unused]] Kokkos::View<int*> const& offsets) {
#ifdef KOKKOS_ENABLE_CUDA
  int const segments = static_cast<int>(offsets.size()) - 1;
  Kokkos::View<std::int64_t*> const answers("answers", segments);
  auto const run = [=](void* scratch, std::size_t& bytes) {
    cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, values.data(),
                                       reinterpret_cast<cub::KeyValuePair<int, float>*>(answers.data()),
                                       segments, offsets.data(), offsets.data() + 1, Space().cuda_stream());
  };
  std::size_t bytes = 0;
  run(nullptr, bytes);
  Kokkos::View<char*> const scratch("scratch", bytes);
  race.runners.push_back({"CUB", [=]() mutable {
                            run(scratch.data(), bytes);
                            Space().fence();
                          }});
#endif
}

}  // namespace locus::bench
