#pragma once

// The instructions that make tables: collections and filters.

#include "engine/frame.hpp"

namespace locus::trigger::instructions {

template <class Space>
LOCUS_INSTRUCTION void open_collection(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const* const offsets =
      frame.chunk().sources[frame.launch.columns + step.target].offsets + frame.chunk().first_event;
  Row const first = offsets[0];
  frame.team.map(events + 1, frame.template at<Row>(step.out[0]), [=](Row i) { return offsets[i] - first; });
  frame.set_rows(step.other, offsets[events] - first);
}

template <class Space>
LOCUS_INSTRUCTION void lay_out(Frame<Space> const& frame, Instruction const& step, Row events) {
  Int const* const lengths = frame.template at<Int>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  frame.set_rows(step.other,
                 frame.team.template scan<Row>(
                     events + 1, [=](Row i) { return i < events ? static_cast<Row>(lengths[i]) : 0; },
                     [=](Row i, Row before, Row /*own*/) { out[i] = before; }));
}

template <class Space>
LOCUS_INSTRUCTION void owners(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const* const offsets = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  frame.team.each(events, [=](Row event) {
    Team<Space>::write_runs(offsets[event + 1] - offsets[event], Run<0>{out + offsets[event], event});
  });
}

template <class Space>
LOCUS_INSTRUCTION void offsets(Frame<Space> const& frame, Instruction const& step, Row events) {
  Row const objects = frame.rows(step.other);
  Row const* const owners = frame.template at<Row>(step.in[0]);
  Row* const out = frame.template at<Row>(step.out[0]);
  // Each object is the first of all the events since the previous object's.
  frame.team.each(objects + 1, [=](Row i) {
    Row const previous = i > 0 ? owners[i - 1] : -1;
    Team<Space>::write_runs((i < objects ? owners[i] : events) - previous, Run<0>{out + previous + 1, i});
  });
}

template <class Space>
LOCUS_INSTRUCTION void filter(Frame<Space> const& frame, Instruction const& step, Row n) {
  Int const* const holds = frame.template at<Int>(step.in[0]);
  frame.set_rows(step.other,
                 frame.team.compact(n, frame.template at<Row>(step.out[0]), [=](Row i) { return holds[i]; }));
}

template <class Space>
LOCUS_INSTRUCTION void run_heads(Frame<Space> const& frame, Instruction const& step, Row n) {
  Row const* const events = frame.template at<Row>(step.in[0]);
  frame.set_rows(step.other, frame.team.compact(n, frame.template at<Row>(step.out[0]), [=](Row i) {
    return i == 0 || events[i] != events[i - 1] ? 1 : 0;
  }));
}

}  // namespace locus::trigger::instructions
