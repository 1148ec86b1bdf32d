#pragma once

// Two ways for a kernel to spare the GPU's memory.

#include <locus/core/kokkos_compat.hpp>

#include <cstdint>

namespace locus::detail {

/// Starts to bring `address` into an NVIDIA GPU's second cache. Does nothing elsewhere.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_on_gpu([[maybe_unused]] void const* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.L2 [%0];" : : "l"(address));
#endif
}

/// Stores `value` with its padding. Memory must first read back a sector that is written only in part.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_whole(T* target, T const& value) {
  if constexpr (LOCUS_DEVICE_PASS && sizeof(T) % 16 == 0) {
    struct alignas(16) Chunks {
      std::uint64_t words[sizeof(T) / 8];
    };
    if (reinterpret_cast<std::uintptr_t>(target) % 16 == 0) {
      Chunks chunks;
      __builtin_memcpy(&chunks, &value, sizeof(T));
      *reinterpret_cast<Chunks*>(target) = chunks;
      return;
    }
  }
  *target = value;
}

}  // namespace locus::detail
