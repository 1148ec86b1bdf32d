#pragma once

// The CPU's vector registers, through the vector types of GCC and Clang. For host code only.
//
// Every CPU has 16-byte vectors. On x86, a function marked LOCUS_WIDE_VECTORS may use 32-byte ones whatever
// flags it is compiled with, if `has_wide_vectors()`. Wider ones gain nothing on data that must be streamed
// in.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#define LOCUS_X86 1
#define LOCUS_WIDE_VECTORS __attribute__((target("avx2")))
#define LOCUS_FUSED_VECTORS __attribute__((target("avx2,fma")))
#else
#define LOCUS_X86 0
#define LOCUS_WIDE_VECTORS
#define LOCUS_FUSED_VECTORS
#endif

/// For the helpers of such a function, which get its instructions only by being inlined. They must take
/// vectors by reference.
#define LOCUS_VECTOR_INLINE __attribute__((always_inline)) inline

namespace locus::detail {

inline constexpr int narrow_vector_bytes = 16;
inline constexpr int wide_vector_bytes = 32;

inline bool has_wide_vectors() {
#if LOCUS_X86
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

/// Whether a function marked LOCUS_FUSED_VECTORS, which also has fused multiply-add, may run.
inline bool has_fused_vectors() {
#if LOCUS_X86
  return has_wide_vectors() && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

template <class T>
inline constexpr bool fits_vectors = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                     (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8);

template <std::size_t size>
using SignedOfSize = std::conditional_t<
    size == 1, std::int8_t,
    std::conditional_t<size == 2, std::int16_t, std::conditional_t<size == 4, std::int32_t, std::int64_t>>>;

template <class T, int bytes>
struct CpuVector {
  static constexpr int lanes = bytes / sizeof(T);
  using Integer = SignedOfSize<sizeof(T)>;

  typedef T Values __attribute__((vector_size(bytes)));
  /// The same bits as integers; also what comparisons give: all ones where true.
  typedef Integer Bits __attribute__((vector_size(bytes)));

  LOCUS_VECTOR_INLINE static void load(Values& vector, T const* from) {
    __builtin_memcpy(&vector, from, bytes);
  }

  LOCUS_VECTOR_INLINE static void fill(Values& vector, T value) {
    T copies[lanes];
    for (T& copy : copies) copy = value;
    load(vector, copies);
  }

  /// Sets the lanes where `a` or `b` is NaN. Not for code built with -ffast-math.
  LOCUS_VECTOR_INLINE static void either_is_nan(Bits& mask, Values const& a, Values const& b) {
    if constexpr (LOCUS_X86 && bytes == wide_vector_bytes) {
      compare_unordered(mask, a, b);
    } else {
      mask = (a != a) | (b != b);  // NOLINT(misc-redundant-expression)
    }
  }

  LOCUS_VECTOR_INLINE static bool any(Bits const& mask) {
    std::uint64_t words[bytes / 8];
    __builtin_memcpy(words, &mask, bytes);
    std::uint64_t set = 0;
    for (std::uint64_t const word : words) set |= word;
    return set != 0;
  }

 private:
  /// One comparison instead of two, which the vector types have no operator for.
  LOCUS_WIDE_VECTORS static void compare_unordered([[maybe_unused]] Bits& mask,
                                                   [[maybe_unused]] Values const& a,
                                                   [[maybe_unused]] Values const& b) {
#if LOCUS_X86
    if constexpr (sizeof(T) == 4) {
      asm("vcmpunordps {%2, %1, %0|%0, %1, %2}" : "=x"(mask) : "x"(a), "x"(b));
    } else {
      asm("vcmpunordpd {%2, %1, %0|%0, %1, %2}" : "=x"(mask) : "x"(a), "x"(b));
    }
#endif
  }
};

}  // namespace locus::detail
