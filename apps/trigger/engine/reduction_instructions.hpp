#pragma once

// The instructions that reduce rows: generators and best candidates.

#include "engine/frame.hpp"

#include <locus/reducers.hpp>
#include <locus/search/ordered_scan.hpp>

namespace locus::trigger::instructions {

template <class T, class Space, class Combine>
LOCUS_INSTRUCTION void fold(Frame<Space> const& frame, Instruction const& step, Row n,
                            Combine const combine) {
  frame.team.fold_runs(n, frame.template at<Row>(step.in[0]), frame.template at<T>(step.in[1]),
                       frame.template at<T>(step.in[2]), combine);
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void accumulate(Frame<Space> const& frame, Instruction const& step, Row n) {
  switch (step.reduction) {
    case Reduction::any: return fold<Int>(frame, step, n, [](Int a, Int b) { return a | b; });
    case Reduction::first: return fold<Int>(frame, step, n, [](Int a, Int b) { return a != 0 ? a : b; });
    case Reduction::int_sum:
      return fold<Int>(frame, step, n, [](Int a, Int b) { return Operation<Op::int_add>::apply(a, b); });
    case Reduction::sum: return fold<Float>(frame, step, n, [](Float a, Float b) { return a + b; });
    case Reduction::minimum:
      return fold<Float>(frame, step, n, [](Float a, Float b) { return arithmetic::lower(a, b); });
    case Reduction::maximum:
      return fold<Float>(frame, step, n, [](Float a, Float b) { return arithmetic::higher(a, b); });
  }
}

template <class Reducer, class Space>
LOCUS_INSTRUCTION void best_rows(Frame<Space> const& frame, Instruction const& step, Row n) {
  using Partial = typename Reducer::value_type;
  Row const runs = frame.rows(step.other);
  Row const* const heads = frame.template at<Row>(step.in[0]);
  Float const* const scores = frame.template at<Float>(step.in[1]);
  Row* const out = frame.template at<Row>(step.out[0]);
  auto const length_of = [=](Row run) { return (run + 1 < runs ? heads[run + 1] : n) - heads[run]; };
  auto const search = [=](Partial& partial, Row first, Row count) {
    detail::scan_in_order(
        partial, skip_nan, count, [=](Row k) { return scores[first + k]; }, [=](Row k) { return first + k; });
  };
  // Where all scores are NaN, the first row is the best.
  auto const finish = [=](Row run, Partial const& best) {
    out[run] = best.found() ? static_cast<Row>(best.index) : heads[run];
  };

  // On a GPU, a short run is not worth a warp.
  constexpr Row short_run = Team<Space>::is_sequential ? 0 : 32;
  if constexpr (short_run > 0)
    frame.team.each(runs, [=](Row run) {
      if (length_of(run) > short_run) return;
      Partial best;
      search(best, heads[run], length_of(run));
      finish(run, best);
    });
  auto const& member = frame.team.member();
  Kokkos::parallel_for(Kokkos::TeamThreadRange(member, runs), [&](Row run) {
    Row const length = length_of(run);
    if (length <= short_run) return;
    constexpr Row lanes = Team<Space>::lanes;
    Row const tile = (length + lanes - 1) / lanes;
    Partial best;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(member, lanes),
        [&](Row lane, Partial& partial) {
          Row const left = length - lane * tile;
          if (left > 0) search(partial, heads[run] + lane * tile, left < tile ? left : tile);
        },
        Reducer(best));
    Kokkos::single(Kokkos::PerThread(member), [&] { finish(run, best); });
  });
}

}  // namespace locus::trigger::instructions
