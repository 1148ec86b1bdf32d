#pragma once

// A CPU's search of a few dozen values. Its only branches count whole steps, so it mispredicts far less than
// a loop over values.

#include <locus/search/cpu_bounds.hpp>

#include <cstdint>
#include <type_traits>

namespace locus::detail {

#if !LOCUS_DEVICE_PASS

template <class T, int bytes>
class ShortRow {
  using Vector = CpuVector<T, bytes>;
  using Values = typename Vector::Values;
  using Bits = typename Vector::Bits;
  using Place = typename Vector::Integer;
  static constexpr int lanes = Vector::lanes;
  static constexpr int vectors = 2;

 public:
  /// The search reads whole steps of so many values.
  static constexpr int step = vectors * lanes;

  /// Finds the first place of what `Partial` seeks. Returns false, having done nothing, if there is a NaN.
  template <class Partial>
  LOCUS_VECTOR_INLINE static bool search(Leader<Partial>& leader, T const* row, int length) {
    Values first;
    Vector::fill(first, row[0]);
    Bits left;
    count_from(left, -length);
    Values lowest = first;
    Values highest = first;
    Bits nan{};
    int end = 0;
    do {
      Values values[vectors];
      LOCUS_UNROLL
      for (Values& own : values) {
        Vector::load(own, row + end);
        own = left < 0 ? own : first;
        if constexpr (seeks<Partial, Goal::min>) keep_better<Goal::min>(lowest, own);
        if constexpr (seeks<Partial, Goal::max>) keep_better<Goal::max>(highest, own);
        left += Place{lanes};
        end += lanes;
      }
      if constexpr (std::is_floating_point_v<T>) {
        Bits either;
        Vector::either_is_nan(either, values[0], values[1]);
        nan |= either;
      }
    } while (end < length);
    if (Vector::any(nan)) return false;

    if constexpr (std::is_same_v<Partial, Extrema<T>>) {
      locate(leader.lowest, row, end, lowest);
      locate(leader.highest, row, end, highest);
    } else {
      locate(leader, row, end, seeks<Partial, Goal::min> ? lowest : highest);
    }
    return true;
  }

 private:
  LOCUS_VECTOR_INLINE static void count_from(Bits& numbers, int first) {
    Place each[lanes];
    for (int lane = 0; lane < lanes; ++lane) each[lane] = static_cast<Place>(lane);
    __builtin_memcpy(&numbers, each, bytes);
    numbers += static_cast<Place>(first);
  }

  /// Goes backwards, so that the first place wins, and none beyond the row can.
  template <Goal goal>
  LOCUS_VECTOR_INLINE static void locate(Leader<Best<T, goal>>& leader, T const* row, int end,
                                         Values const& best_of_lane) {
    Values best;
    Vector::fill(best, best_lane<goal, T, bytes>(best_of_lane));
    Bits places;
    count_from(places, end);
    Bits found = places;
    do {
      LOCUS_UNROLL
      for (int k = 0; k < vectors; ++k) {
        Values values;
        Vector::load(values, row + (end -= lanes));
        places -= Place{lanes};
        found = values == best ? places : found;
      }
    } while (end > 0);
    auto const place = static_cast<int>(best_lane<Goal::min, Place, bytes>(found));
    leader = {row[place], place};
  }
};

template <class Partial, class T>
LOCUS_WIDE_VECTORS bool search_in_wide_steps(Leader<Partial>& leader, T const* row, int length) {
  return ShortRow<T, wide_vector_bytes>::search(leader, row, length);
}

/// Sets `leader` for the first `length` values, at least one, of the `readable` at `row`. Returns false,
/// having done nothing, if another way is needed or is faster.
template <class Partial, class T>
LOCUS_VECTOR_INLINE bool search_in_steps([[maybe_unused]] Leader<Partial>& leader,
                                         [[maybe_unused]] T const* row, [[maybe_unused]] int length,
                                         [[maybe_unused]] std::int64_t readable) {
  if constexpr (fits_vectors<T> && sizeof(T) > 1 && !compiler_ignores_nan) {
    constexpr int step = ShortRow<T, wide_vector_bytes>::step;
    if (length > 24 * step || length + step > readable) return false;
    return has_wide_vectors() ? search_in_wide_steps(leader, row, length)
                              : ShortRow<T, narrow_vector_bytes>::search(leader, row, length);
  } else {
    return false;
  }
}

#endif

}  // namespace locus::detail
