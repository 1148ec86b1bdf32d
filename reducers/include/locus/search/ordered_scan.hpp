#pragma once

// Searches through values that come in order of increasing index, where no tie needs an index compared.

#include <locus/core/kokkos_compat.hpp>
#include <locus/reducers/extremum.hpp>

#include <cstdint>
#include <type_traits>

namespace locus::detail {

/// Whether a `Partial` (`Minimum`, `Maximum` or `Extrema`) looks for `goal`.
template <class Partial, Goal goal>
inline constexpr bool seeks = true;
template <class T, Goal sought, Goal goal>
inline constexpr bool seeks<Best<T, sought>, goal> = sought == goal;

/// The part of `partial` that looks for `goal`.
template <Goal goal, class T>
KOKKOS_FORCEINLINE_FUNCTION Best<T, goal>& part(Best<T, goal>& partial) {
  return partial;
}
template <Goal goal, class T>
KOKKOS_FORCEINLINE_FUNCTION Best<T, goal>& part(Extrema<T>& partial) {
  if constexpr (goal == Goal::min) {
    return partial.min;
  } else {
    return partial.max;
  }
}

/// The best of the values offered so far, and its place among them.
template <class T, Goal goal, NanRule rule>
struct Leader {
  T value;
  int place = 0;

  KOKKOS_FORCEINLINE_FUNCTION void offer(T later, int later_place) {
    bool wins = beats<goal>(later, value);
    if constexpr (rule == NanRule::skip) {
      bool const better = goal == Goal::min ? later < value : later > value;
      wins = is_nan(value) || (better && !(compiler_ignores_nan && is_nan(later)));
    }
    value = wins ? later : value;
    place = wins ? later_place : place;
  }
};

template <NanRule rule, class Partial, class Count, class ValueAt, class IndexAt>
KOKKOS_FORCEINLINE_FUNCTION void scan_under(Partial& partial, Count count, ValueAt const& value_at,
                                            IndexAt const& index_at) {
  using T = typename Partial::element_type;
  T const first = value_at(0);
  Leader<T, Goal::min, rule> lowest{first};
  Leader<T, Goal::max, rule> highest{first};
  auto const offer = [&](int place) {
    T const value = value_at(place);
    if constexpr (seeks<Partial, Goal::min>) lowest.offer(value, place);
    if constexpr (seeks<Partial, Goal::max>) highest.offer(value, place);
  };
  if constexpr (std::is_integral_v<Count>) {
    for (int place = 1; place < count; ++place) offer(place);
  } else {
    LOCUS_UNROLL
    for (int place = 1; place < Count::value; ++place) offer(place);
  }
  if constexpr (seeks<Partial, Goal::min>)
    part<Goal::min>(partial).update(lowest.value, index_at(lowest.place), rule);
  if constexpr (seeks<Partial, Goal::max>)
    part<Goal::max>(partial).update(highest.value, index_at(highest.place), rule);
}

/// Updates `partial` with `value_at(k)` at `index_at(k)` for k in [0, count), given that `index_at`
/// increases. `count` is positive: an int, or a `std::integral_constant` to have the loop unrolled.
template <class Partial, class Count, class ValueAt, class IndexAt>
KOKKOS_FORCEINLINE_FUNCTION void scan_in_order(Partial& partial, [[maybe_unused]] NanRule rule, Count count,
                                               ValueAt const& value_at, IndexAt const& index_at) {
  if constexpr (std::is_floating_point_v<typename Partial::element_type>) {
    if (rule == NanRule::skip) return scan_under<NanRule::skip>(partial, count, value_at, index_at);
  }
  scan_under<NanRule::first_wins>(partial, count, value_at, index_at);
}

}  // namespace locus::detail
