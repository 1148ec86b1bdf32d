#pragma once

#include <locus/reducers/joining_reducer.hpp>
#include <locus/search/array_search.hpp>
#include <locus/segments/partition.hpp>

#include <cstdint>
#include <type_traits>

namespace locus::detail {

/// The scanner (see window_scan.hpp) of a search.
template <class Partial, NanRule rule>
struct SearchScanner {
  using State = Leader<Partial>;

  KOKKOS_FORCEINLINE_FUNCTION void append(State& state, typename Partial::element_type value, int place,
                                          bool restart) const {
    state.template offer<rule>(State::of(value, place), restart);
  }

  KOKKOS_FORCEINLINE_FUNCTION State merge(State earlier, State const& later) const {
    earlier.template offer<rule>(later);
    return earlier;
  }

  KOKKOS_FORCEINLINE_FUNCTION Partial to_partial(State const& state, std::int64_t index_of_place_zero) const {
    Partial partial;
    state.report(partial, rule, [&](int place) { return index_of_place_zero + place; });
    return partial;
  }
};

/// The reduction (see kernels.hpp) that searches each segment.
template <class Partial, class Answer>
struct SegmentSearch {
  using Result = Answer;
  using State = Leader<Partial>;

  NanRule rule;
  SelfJoining<Partial> monoid{};

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void with_scanner(Function const& function) const {
    if constexpr (std::is_floating_point_v<typename Partial::element_type>) {
      if (rule == NanRule::skip) return function(SearchScanner<Partial, NanRule::skip>{});
    }
    function(SearchScanner<Partial, NanRule::first_wins>{});
  }

  template <class Array>
  __attribute__((always_inline)) void add_piece(Partial& partial, Array const& array,
                                                Piece const& piece) const {
    constexpr int shortest_for_vectors = 80;
    if (piece.length < shortest_for_vectors) {
      auto leader = State::of(array(piece.begin), 0);
      bool has_nan = false;
      for (int k = 0; k < piece.length; ++k) {
        auto const value = array(piece.begin + k);
        has_nan |= is_nan(value);
        leader.offer_number(State::of(value, k));
      }
      if (!has_nan)
        return leader.report(partial, rule, [&](int k) { return piece.begin - piece.segment_begin + k; });
    }
    Partial found;  // Apart, so that `partial` can stay in registers.
    SearchAdder<Partial>{rule}.add_range(found, array, piece.begin, piece.begin + piece.length,
                                         piece.segment_begin);
    partial.join(found);
  }

  template <class Array>
  KOKKOS_FORCEINLINE_FUNCTION Result finish(Partial const& partial, Array const& /*array*/,
                                            Piece const& /*piece*/) const {
    return partial;
  }
};

}  // namespace locus::detail
