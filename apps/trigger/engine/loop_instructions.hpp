#pragma once

// The instructions of a loop, which pairs each row of a table with objects of its event. The pairs can be
// billions, so they are made a block at a time.

#include "engine/frame.hpp"

namespace locus::trigger::instructions {

/// The objects that go with each parent row, and where the block's rows are written.
template <class Space>
struct Expansion {
  KOKKOS_FORCEINLINE_FUNCTION Expansion(Frame<Space> const& frame, Instruction const& step)
      : events(frame.template at<Row>(step.in[0])),
        offsets(frame.template at<Row>(step.in[1])),
        after(frame.template if_given<Row>(step.in[2])),
        origins(frame.template at<Row>(step.out[0])),
        objects(frame.template at<Row>(step.out[1])) {}

  KOKKOS_FORCEINLINE_FUNCTION Row first(Row parent) const {
    return after != nullptr ? after[parent] + 1 : offsets[events[parent]];
  }
  KOKKOS_FORCEINLINE_FUNCTION Row end(Row parent) const { return offsets[events[parent] + 1]; }

  KOKKOS_FORCEINLINE_FUNCTION void write(Row at, Row parent, Row first_object, Row length) const {
    Team<Space>::write_runs(length, Run<0>{origins + at, parent}, Run<1>{objects + at, first_object});
  }

  Row const *events, *offsets, *after;
  Row *origins, *objects;
};

// One thread walks the parents and remembers where it stopped. Many must know beforehand where each
// parent's rows start.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void begin_loop(Frame<Space> const& frame, Instruction const& step, Row n) {
  Int total = 0;
  if constexpr (!Team<Space>::is_sequential) {
    Expansion<Space> const loop(frame, step);
    total = frame.team.template scan<Int>(
        n, [=](Row parent) { return loop.end(parent) - loop.first(parent); },
        [starts = frame.template at<Int>(step.out[0])](Row parent, Int before, Int) {
          starts[parent] = before;
        });
  }
  frame.team.once([&] { frame.table(step.other) = {0, 0, 0, total}; });
}

template <class Space>
LOCUS_INSTRUCTION Row walk_parents(Expansion<Space> const loop, Row n, Row room, TableState& state) {
  Row filled = 0;
  Row parent = state.parent;
  if (parent == n) return 0;
  for (Row first = loop.first(parent) + static_cast<Row>(state.done);; first = loop.first(parent)) {
    Row const length = loop.end(parent) - first;
    if (__builtin_expect(length > room - filled, 0)) {
      loop.write(filled, parent, first, room - filled);
      state.parent = parent;
      state.done = first - loop.first(parent) + room - filled;
      return room;
    }
    loop.write(filled, parent, first, length);
    filled += length;
    if (++parent == n) break;
  }
  state.parent = n;
  return filled;
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION Row clip_parents(Frame<Space> const& frame, Instruction const& step, Row n) {
  TableState& state = frame.table(step.other);
  Int const begin = state.done;
  Int const left = state.total - begin;
  Row const rows = left < frame.launch.block_rows ? static_cast<Row>(left) : frame.launch.block_rows;
  if (rows == 0) return 0;
  Expansion<Space> const loop(frame, step);
  frame.team.each(n, [=, starts = frame.template at<Int>(step.in[3])](Row parent) {
    Int const start = starts[parent] - begin;
    Int const end = parent + 1 < n ? starts[parent + 1] - begin : left;
    if (end <= 0 || start >= rows || start == end) return;
    Row const from = start > 0 ? static_cast<Row>(start) : 0;
    loop.write(from, parent, loop.first(parent) + static_cast<Row>(from - start),
               (end < rows ? static_cast<Row>(end) : rows) - from);
  });
  frame.team.barrier();
  frame.team.once([&] { state.done += rows; });
  return rows;
}

/// Returns false when the loop is done.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool next_block(Frame<Space> const& frame, Instruction const& step, Row n) {
  Row rows = 0;
  if constexpr (Team<Space>::is_sequential)
    rows = walk_parents<Space>({frame, step}, n, frame.launch.block_rows, frame.table(step.other));
  else
    rows = clip_parents(frame, step, n);
  frame.set_rows(step.other, rows);
  return rows > 0;
}

}  // namespace locus::trigger::instructions
