#pragma once

// The reduction (see kernels.hpp) that sums each segment, to the same bits as `locus::sum`.
//
// An `ExactSum` is too large to keep one per segment. Two doubles nearly always hold a sum exactly, or so
// closely that its rounding is certain. Only a segment for which they do not is summed again, exactly.

#include <locus/core/bit_cast.hpp>
#include <locus/launch/tiles.hpp>
#include <locus/segments/partition.hpp>
#include <locus/sums/exact_sum.hpp>
#include <locus/sums/sum_job.hpp>
#include <locus/vec.hpp>

#include <cstdint>
#include <type_traits>

namespace locus::detail {

/// Adds `term` to `sum`, and returns what rounding lost: Knuth's TwoSum.
KOKKOS_FORCEINLINE_FUNCTION double add_and_get_error(double& sum, double term) {
  double const before = sum;
  sum = before + term;
  double const taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

/// The sum of its finite terms is `high + low`, give or take `lost`.
struct CloseSum {
  double high = 0;
  double low = 0;
  double lost = 0;
  double non_finite = 0;  ///< The sum of the other terms.

  KOKKOS_FORCEINLINE_FUNCTION void add(double term) {
    bool const finite = is_finite(term);
    non_finite += finite ? 0 : term;
    add_low(add_and_get_error(high, finite ? term : 0));
  }

  KOKKOS_FORCEINLINE_FUNCTION void join(CloseSum const& other) {
    add_low(add_and_get_error(high, other.high));
    add_low(other.low);
    lost += other.lost;
    non_finite += other.non_finite;
  }

  /// Sets `sum` as `ExactSum::value` would, or returns false if that is not certain.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool round_to(T& sum) const {
    if (compiler_reorders_sums || compiler_ignores_nan) return false;
    if (!is_finite(non_finite)) {
      sum = static_cast<T>(is_nan(non_finite) ? bit_cast<double>(nan_bits) : non_finite);
      return true;
    }
    // Wide enough to cover the rounding of `lost` itself and of the two bounds.
    double const margin = lost == 0 ? 0 : 2 * lost + __builtin_fabs(low) * 0x1p-50;
    sum = rounded<T>(high, low - margin);
    return is_finite(sum) && (margin == 0 || sum == rounded<T>(high, low + margin));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_low(double term) {
    lost += __builtin_fabs(add_and_get_error(low, term));
  }

  /// a + b, rounded once. For a float, an inexact double is first made odd, so that it is never mistaken for
  /// a tie.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T rounded(double a, double b) {
    double const error = add_and_get_error(a, b);
    auto const bits = bit_cast<std::int64_t>(a);
    if (std::is_same_v<T, double> || error == 0 || (bits & 1) != 0) return static_cast<T>(a);
    return static_cast<T>(bit_cast<double>(bits + ((error > 0) == (a > 0) ? 1 : -1)));
  }
};

/// Adds most of `terms` in several sums at once, which a CPU can vectorise, and returns how many: none unless
/// they stay finite.
template <class T>
int add_side_by_side(CloseSum& total, T const* terms, int count) {
  constexpr int sides = 4;
  double high[sides] = {};
  double low[sides] = {};
  double lost[sides] = {};
  int done = 0;
  for (; done + sides <= count; done += sides) {
    LOCUS_KEEP_LOOP
    for (int side = 0; side < sides; ++side) {
      lost[side] +=
          __builtin_fabs(add_and_get_error(low[side], add_and_get_error(high[side], terms[done + side])));
    }
  }
  CloseSum joined = total;
  for (int side = 0; side < sides; ++side) joined.join({high[side], low[side], lost[side], 0});
  if (!is_finite(joined.high)) return 0;
  total = joined;
  return done;
}

/// The monoid and adder for floating-point numbers, or vectors of them: the counterpart of `IntegerSum`.
template <class Value>
struct FloatSum {
  static_assert(std::is_same_v<component_t<Value>, float> || std::is_same_v<component_t<Value>, double>,
                "locus::segmented_sum: the values must be integers, floats or doubles, or vectors of them");
  using value_type = Vec<CloseSum, component_count<Value>>;

  KOKKOS_FORCEINLINE_FUNCTION value_type identity() const { return {}; }

  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& sums, value_type const& other) const {
    for (int c = 0; c < component_count<Value>; ++c) sums[c].join(other[c]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(value_type& sums, Value const& value,
                                              std::int64_t /*index*/) const {
    for (int c = 0; c < component_count<Value>; ++c) sums[c].add(component(value, c));
  }
};

template <class Value>
struct SegmentSum {
  static constexpr bool of_integers = std::is_integral_v<component_t<Value>>;
  using Monoid = std::conditional_t<of_integers, IntegerSum<Value>, FloatSum<Value>>;
  using Partial = typename Monoid::value_type;
  using State = Partial;
  using Result = std::conditional_t<of_integers, Partial, Value>;

  Monoid monoid{};

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void with_scanner(Function const& function) const {
    function(*this);
  }

  KOKKOS_FORCEINLINE_FUNCTION State start(Value const& value, int place) const {
    State state = monoid.identity();
    append(state, value, place);
    return state;
  }

  KOKKOS_FORCEINLINE_FUNCTION void append(State& state, Value const& value, int /*place*/) const {
    monoid(state, value, 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION Value padding(Value const& /*value*/) const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION State fork(State const& /*state*/) const { return monoid.identity(); }

  KOKKOS_FORCEINLINE_FUNCTION void join(State& state, State const& other) const { monoid.join(state, other); }
  KOKKOS_FORCEINLINE_FUNCTION void extend(State& state, State const& later) const { join(state, later); }

  KOKKOS_FORCEINLINE_FUNCTION Partial to_partial(State const& state, std::int64_t /*index*/) const {
    return state;
  }

  template <class Array>
  void add_piece(Partial& partial, Array const& array, Piece const& piece) const {
    int done = 0;
    if constexpr (is_strided_array<Array> && std::is_floating_point_v<Value>) {
      if (array.stride == 1 && piece.length >= 48)
        done = add_side_by_side(partial[0], array.data + piece.begin, piece.length);
    }
    for (; done < piece.length; ++done) monoid(partial, array(piece.begin + done), 0);
  }

  template <class Array>
  KOKKOS_FORCEINLINE_FUNCTION Result finish(Partial const& partial, [[maybe_unused]] Array const& array,
                                            [[maybe_unused]] Piece const& piece) const {
    if constexpr (of_integers) {
      return partial;
    } else {
      return from_components<Value>([&](int c) {
        component_t<Value> sum{};
        return partial[c].round_to(sum) ? sum : sum_exactly(array, piece.segment_begin, piece.segment_end, c);
      });
    }
  }

 private:
  template <class Array>
  KOKKOS_FUNCTION __attribute__((noinline)) static component_t<Value> sum_exactly(Array array,
                                                                                  std::int64_t begin,
                                                                                  std::int64_t end, int c) {
    ExactSum sum;
    for (std::int64_t i = begin; i < end; ++i) {
      Value const value = array(i);
      sum.add(component(value, c));
    }
    return sum.value<component_t<Value>>();
  }
};

}  // namespace locus::detail
