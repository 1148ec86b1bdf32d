#pragma once

// Exceptions for the CUDA and HIP calls that a program makes beside Kokkos. Kokkos checks its own.

#include <locus/core/kokkos_compat.hpp>

#include <stdexcept>
#include <string>

namespace locus {

/// What the GPU's runtime returns. Zero is success.
#if defined(KOKKOS_ENABLE_CUDA)
using GpuStatus = cudaError_t;
#elif defined(KOKKOS_ENABLE_HIP)
using GpuStatus = hipError_t;
#else
enum GpuStatus : int {};
#endif

/// The runtime's own words for `status`.
inline std::string gpu_status_text([[maybe_unused]] GpuStatus status) {
#if defined(KOKKOS_ENABLE_CUDA)
  return cudaGetErrorString(status);
#elif defined(KOKKOS_ENABLE_HIP)
  return hipGetErrorString(status);
#else
  return "this build has no GPU runtime";
#endif
}

/// A failed call. `what()` reads "tracker.cpp:42: GPU error 2: out of memory".
class GpuError : public std::runtime_error {
 public:
  GpuError(GpuStatus status, std::string const& file, int line)
      : std::runtime_error(file + ":" + std::to_string(line) + ": GPU error " +
                           std::to_string(static_cast<int>(status)) + ": " + gpu_status_text(status)),
        status_(status) {}

  GpuStatus status() const { return status_; }

 private:
  GpuStatus status_;
};

/// Throws a `GpuError` with the caller's file and line unless `status` is success.
inline void check_gpu(GpuStatus status, char const* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (status != GpuStatus{}) throw GpuError(status, file, line);
}

/// Checks, and clears, the last error of the calling thread, such as that of a launch with `<<< >>>`. It does
/// not wait for the GPU. Without a GPU there is no such error.
inline void check_last_gpu_error(char const* file = __builtin_FILE(), int line = __builtin_LINE()) {
#if defined(KOKKOS_ENABLE_CUDA)
  check_gpu(cudaGetLastError(), file, line);
#elif defined(KOKKOS_ENABLE_HIP)
  check_gpu(hipGetLastError(), file, line);
#else
  check_gpu(GpuStatus{}, file, line);
#endif
}

}  // namespace locus
