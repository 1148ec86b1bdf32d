#pragma once

// The instructions that make tables and relate them to the events.

#include "engine/frame.hpp"

#include <locus/core/subgroup/group.hpp>

namespace locus::trigger::gpu {

/// A mask has a word for each sub-group's rows.
using MaskWord = std::uint32_t;

template <class Space>
LOCUS_INSTRUCTION void owners(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const* const offsets = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  frame.team.each(events, [=](Row event) {
    for (Row i = offsets[event], end = offsets[event + 1]; i < end; ++i) out[i] = event;
  });
}

template <class Space>
LOCUS_INSTRUCTION void offsets(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const objects = frame.rows(step.other);
  Row const* const owners = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  // Each object is the first of all the events since the previous object's.
  frame.team.each(objects + 1, [=](Row i) {
    for (Row event = i > 0 ? owners[i - 1] + 1 : 0, last = i < objects ? owners[i] : events; event <= last;
         ++event)
      out[event] = i;
  });
}

template <class Space>
LOCUS_INSTRUCTION void filter(Frame<Space> const& frame, Instruction const& step, Row n) {
  constexpr int lanes = Team<Space>::lanes;
  Subgroup<lanes> const group;
  auto const strip = frame.team.strip_of(n);
  MaskWord const* const mask = frame.template at<MaskWord>(step.in[0]) + strip.begin / lanes;
  Row const words = (strip.end - strip.begin + lanes - 1) / lanes;
  Row kept = 0, next = 0;
  Kokkos::parallel_reduce(
      Kokkos::ThreadVectorRange(frame.team.member(), words),
      [=](Row word, Row& partial) { partial += count_lanes(mask[word]); }, kept);
  frame.set_rows(step.other, frame.team.share_subtotal(kept, next));
  Row* const out = frame.template at<Row>(step.out[0]);
  group.for_each([&](Lane lane) {
    MaskWord const own = MaskWord{1} << int{lane};
    for (Row word = 0; word < words; ++word) {
      MaskWord const votes = mask[word];
      if ((votes & own) != 0) out[next + count_lanes(votes & (own - 1))] = strip.begin + word * lanes + lane;
      next += count_lanes(votes);
    }
  });
}

/// The objects that go with each parent row of a loop.
struct Partners {
  KOKKOS_FORCEINLINE_FUNCTION Partners(Workspace const& memory, Instruction const& step)
      : events(memory.at<Row>(step.in[0])),
        offsets(memory.at<Row>(step.in[1])),
        after(memory.if_given<Row>(step.in[2])) {}

  KOKKOS_FORCEINLINE_FUNCTION Row first(Row parent) const {
    return after != nullptr ? after[parent] + 1 : offsets[events[parent]];
  }
  KOKKOS_FORCEINLINE_FUNCTION Row end(Row parent) const { return offsets[events[parent] + 1]; }

  Row const *events, *offsets, *after;
};

/// Notes where each parent's rows start.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void begin_loop(Frame<Space> const& frame, Instruction const& step, Row n) {
  Partners const partners(frame, step);
  Int const total = frame.team.template scan<Int>(
      n, [=](Row parent) { return partners.end(parent) - partners.first(parent); },
      [starts = frame.template at<Int>(step.out[0])](Row parent, Int before, Int) {
        starts[parent] = before;
      });
  frame.team.once([&] { frame.table(step.other) = {0, 0, 0, total}; });
}

/// Returns false when the loop is done.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool next_block(Frame<Space> const& frame, Instruction const& step, Row n) {
  TableState& state = frame.table(step.other);
  TableState const before = state;
  Int const left = before.total - before.done;
  Row const rows = left < frame.launch.block_rows ? static_cast<Row>(left) : frame.launch.block_rows;
  if (rows == 0) return false;
  frame.team.barrier();
  Partners const partners(frame, step);
  Int const* const starts = frame.template at<Int>(step.in[3]);
  Row* const origins = frame.template at<Row>(step.out[0]);
  Row* const objects = frame.template at<Row>(step.out[1]);
  frame.team.each(Team<Space>::width, [&](Row own) {
    for (Row parent = before.parent + own; parent < n; parent += Team<Space>::width) {
      Int const start = starts[parent] - before.done;
      Int const end = parent + 1 < n ? starts[parent + 1] - before.done : left;
      Int const object = partners.first(parent) - start;
      if (start >= rows) return;
      if (end >= rows) state = {rows, parent, before.done + rows, before.total};
      for (Row i = start > 0 ? static_cast<Row>(start) : 0, last = end < rows ? static_cast<Row>(end) : rows;
           i < last; ++i) {
        origins[i] = parent;
        objects[i] = static_cast<Row>(object + i);
      }
    }
  });
  return true;
}

}  // namespace locus::trigger::gpu
