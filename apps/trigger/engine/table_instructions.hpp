#pragma once

// The instructions that make tables: collections, filters and loops.

#include "engine/frame.hpp"

namespace locus::trigger::instructions {

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void open_collection(Frame<Space> const& frame, Instruction const& step,
                                                 Row events) {
  Row const* const offsets =
      frame.chunk.sources[frame.launch.columns + step.target].offsets + frame.chunk.first_event;
  Row const first = offsets[0];
  frame.team.map(events + 1, frame.template at<Row>(step.out[0]), [=](Row i) { return offsets[i] - first; });
  frame.set_rows(step.other, offsets[events] - first);
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void owners(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const* const offsets = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  frame.team.each(events, [=](Row event) {
    Team<Space>::template write_run<0>(out + offsets[event], offsets[event + 1] - offsets[event], event);
  });
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void offsets(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const objects = frame.rows(step.other);
  Row const* const owners = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  // Each object is the first of all the events since the previous object's.
  frame.team.each(objects + 1, [=](Row i) {
    Row const previous = i > 0 ? owners[i - 1] : -1;
    Team<Space>::template write_run<0>(out + previous + 1, (i < objects ? owners[i] : events) - previous, i);
  });
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void filter(Frame<Space> const& frame, Instruction const& step, Row n) {
  Int const* const holds = frame.template at<Int>(step.in[0]);
  frame.set_rows(step.other,
                 frame.team.compact(n, frame.template at<Row>(step.out[0]), [=](Row i) { return holds[i]; }));
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void run_heads(Frame<Space> const& frame, Instruction const& step, Row n) {
  Row const* const events = frame.template at<Row>(step.in[0]);
  frame.set_rows(step.other, frame.team.compact(n, frame.template at<Row>(step.out[0]), [=](Row i) {
    return i == 0 || events[i] != events[i - 1] ? 1 : 0;
  }));
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void begin_loop(Frame<Space> const& frame, Instruction const& step, Row n) {
  Row const* const events = frame.template at<Row>(step.in[0]);
  Row const* const offsets = frame.template at<Row>(step.in[1]);
  Row const* const after = frame.template at<Row>(step.in[2]);
  Int* const starts = frame.template at<Int>(step.out[0]);
  Row* const first_objects = frame.template at<Row>(step.out[1]);
  auto const first_object = [=](Row i) { return after != nullptr ? after[i] + 1 : offsets[events[i]]; };
  Int const total = frame.team.template scan<Int>(
      n, [=](Row i) { return offsets[events[i] + 1] - first_object(i); },
      [=](Row i, Int before, Int /*own*/) {
        first_objects[i] = first_object(i);
        starts[i] = before;
      });
  frame.team.once([&] {
    starts[n] = total;
    frame.memory.tables[step.other] = {0, 0, total};
  });
}

/// How many of `starts[0]` to `starts[n]`, which ascend, are at most `row`.
KOKKOS_INLINE_FUNCTION Row count_started(Int const* starts, Row n, Int row) {
  Row low = 0;
  for (Row high = n + 1; low < high;) {
    Row const middle = low + (high - low) / 2;
    bool const started = starts[middle] <= row;
    low = started ? middle + 1 : low;
    high = started ? high : middle;
  }
  return low;
}

/// Returns false when the loop is done.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION bool next_block(Frame<Space> const& frame, Instruction const& step, Row n) {
  Int const begin = frame.memory.tables[step.other].done;
  Int const left = frame.memory.tables[step.other].total - begin;
  if (left <= 0) return false;
  Row const rows = left < frame.launch.block_rows ? static_cast<Row>(left) : frame.launch.block_rows;
  Int const* const starts = frame.template at<Int>(step.in[0]);
  Row const* const first_objects = frame.template at<Row>(step.in[1]);
  Row* const origins = frame.template at<Row>(step.out[0]);
  Row* const objects = frame.template at<Row>(step.out[1]);

  // A GPU looks at all parents at once sooner than it searches them.
  constexpr bool searches = Team<Space>::is_sequential;
  Row const first = searches ? count_started(starts, n, begin) - 1 : 0;
  Row const last = searches ? count_started(starts, n, begin + rows - 1) : n;
  frame.team.each(last - first, [=](Row i) {
    Row const parent = first + i;
    Int const start = starts[parent] - begin;
    Int const end = starts[parent + 1] - begin;
    if (!searches && (end <= 0 || start >= rows)) return;
    Row const from = start > 0 ? static_cast<Row>(start) : 0;
    Row const length = (end < rows ? static_cast<Row>(end) : rows) - from;
    Row const object = first_objects[parent] + static_cast<Row>(from - start);
    Team<Space>::template write_run<0>(origins + from, length, parent);
    Team<Space>::template write_run<1>(objects + from, length, object);
  });
  frame.set_rows(step.other, rows);
  return true;
}

}  // namespace locus::trigger::instructions
