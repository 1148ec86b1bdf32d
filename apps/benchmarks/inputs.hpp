#pragma once

// The data of the races, and the peer that all of them share: the speed of memory.

#include "harness.hpp"

#include <locus/core/kokkos_compat.hpp>

#include <cstdint>
#include <string>

namespace locus::bench {

using Space = Kokkos::DefaultExecutionSpace;

inline constexpr bool on_gpu = !is_host_space<Space>;

enum class Order : unsigned char { random, sorted, reversed, constant };

inline std::string name_of(Order order) {
  char const* const names[] = {"random", "sorted", "reversed", "constant"};
  return names[static_cast<int>(order)];
}

/// Such as "2^20", or "1000003".
inline std::string name_of(std::int64_t size) {
  return (size & (size - 1)) == 0 ? "2^" + std::to_string(__builtin_ctzll(size)) : std::to_string(size);
}

/// Random bits for each `i`: the finaliser of SplitMix64.
KOKKOS_INLINE_FUNCTION std::uint64_t random_bits(std::uint64_t i) {
  i = (i + 1) * 0x9e3779b97f4a7c15U;
  i = (i ^ i >> 30U) * 0xbf58476d1ce4e5b9U;
  i = (i ^ i >> 27U) * 0x94d049bb133111ebU;
  return i ^ i >> 31U;
}

template <class T>
Kokkos::View<T*> make_values(std::int64_t size, Order order = Order::random) {
  Kokkos::View<T*> values(Kokkos::view_alloc(Kokkos::WithoutInitializing, "values"), size);
  Kokkos::parallel_for(
      "make_values", RangePolicy<Space>(0, size), KOKKOS_LAMBDA(std::int64_t i) {
        std::int64_t const random = static_cast<std::int32_t>(random_bits(i));
        values(i) = static_cast<T>(order == Order::random     ? random
                                   : order == Order::sorted   ? i
                                   : order == Order::reversed ? size - i
                                                              : 1);
      });
  Kokkos::fence();
  return values;
}

/// "memory": one launch that only reads `bytes` at `data`, which is 16-byte aligned, and a wait.
Runner memory_limit(void const* data, std::int64_t bytes);

}  // namespace locus::bench
