#pragma once

// The instructions that reduce rows: generators, best candidates and the lines' counts.

#include "engine/frame.hpp"

#include <locus/reducers.hpp>

namespace locus::trigger::instructions {

template <class T, class Space, class Combine>
KOKKOS_FORCEINLINE_FUNCTION void fold(Frame<Space> const& frame, Instruction const& step, Row n,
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
KOKKOS_FORCEINLINE_FUNCTION void best_rows(Frame<Space> const& frame, Instruction const& step, Row n) {
  using Partial = typename Reducer::value_type;
  Row const runs = frame.rows(step.other);
  Row const* const heads = frame.template at<Row>(step.in[0]);
  Float const* const scores = frame.template at<Float>(step.in[1]);
  Row* const out = frame.template at<Row>(step.out[0]);
  auto const& member = frame.team.member();
  Kokkos::parallel_for(Kokkos::TeamThreadRange(member, runs), [&](Row run) {
    Row const first = heads[run];
    Row const length = (run + 1 < runs ? heads[run + 1] : n) - first;
    Partial best;
    if (length > 1)
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(member, length),
          [&](Row i, Partial& partial) { partial.update(scores[first + i], i, skip_nan); }, Reducer(best));
    Kokkos::single(Kokkos::PerThread(member),
                   [&] { out[run] = first + (best.found() ? static_cast<Row>(best.index) : 0); });
  });
}

template <class Partial>
KOKKOS_FORCEINLINE_FUNCTION bool later_wins(Float earlier, Float later) {
  Partial best;
  best.update(earlier, 0, skip_nan);
  best.update(later, 1, skip_nan);
  return best.index == 1;
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void record(Frame<Space> const& frame, Instruction const& step, Row n) {
  Row const* const events = frame.template at<Row>(step.in[0]);
  LineState const before = frame.memory.lines[step.target];
  // The last block may have ended within this block's first event.
  Row const repeated = events[0] == before.last_event ? 1 : 0;
  frame.team.each(n, [events, accepted = frame.memory.accepted](Row i) { accepted[events[i]] = 1; });

  if (frame.launch.finds_best) {
    BestCandidate* const best =
        frame.memory.best + Int{step.target} * frame.launch.most_events + before.passed - repeated;
    Float const* const scores = frame.template at<Float>(step.in[1]);
    Int const* indices[4];
    for (int k = 0; k < 4; ++k) indices[k] = frame.template at<Int>(step.in[2 + k]);
    frame.team.each(n, [=, maximize = step.maximize, first_position = frame.chunk.first_position](Row i) {
      BestCandidate row{first_position + events[i], {}, scores != nullptr ? scores[i] : __builtin_nan("")};
      LOCUS_UNROLL
      for (int k = 0; k < 4; ++k) row.index[k] = indices[k] != nullptr ? static_cast<Row>(indices[k][i]) : 0;
      if (i >= repeated || (maximize ? later_wins<Maximum<Float>>(best[i].score, row.score)
                                     : later_wins<Minimum<Float>>(best[i].score, row.score)))
        best[i] = row;
    });
  }
  frame.team.barrier();
  frame.team.once([&] {
    frame.memory.lines[step.target] = {before.passed + n - repeated, events[n - 1],
                                       before.candidates + frame.rows(step.other)};
  });
}

}  // namespace locus::trigger::instructions
