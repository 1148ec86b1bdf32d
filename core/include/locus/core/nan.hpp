#pragma once

#include <locus/core/host_device.hpp>

#include <cstdint>
#include <type_traits>

namespace locus {

/// Whether the compiler was told that NaN never occurs (-ffast-math), so that comparisons cannot reveal one.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
inline constexpr bool compiler_ignores_nan = true;
#else
inline constexpr bool compiler_ignores_nan = false;
#endif

/// Whether `value` is NaN; false for every integer. Unlike `std::isnan`, it also works under -ffast-math.
template <class T>
LOCUS_HOST_DEVICE bool is_nan([[maybe_unused]] T value) {
  if constexpr (!std::is_floating_point_v<T>) {
    return false;
  } else if constexpr (!compiler_ignores_nan) {
    return value != value;  // NOLINT(misc-redundant-expression)
  } else if constexpr (std::is_same_v<T, float>) {
    std::uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (bits << 1U) > 0xff000000U;
  } else {
    auto const narrowed = static_cast<double>(value);
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &narrowed, sizeof bits);
    return (bits << 1U) > 0xffe0000000000000U;
  }
}

}  // namespace locus
