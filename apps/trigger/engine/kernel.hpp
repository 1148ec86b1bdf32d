#pragma once

#include "engine/column_instructions.hpp"
#include "engine/loop_instructions.hpp"
#include "engine/reduction_instructions.hpp"
#include "engine/table_instructions.hpp"

namespace locus::trigger {

/// Each team takes chunks until none is left, and runs the whole program on each. Nothing but the
/// counts and the best candidates leaves the team's own memory.
template <class Space>
struct Kernel {
  Launch launch;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(typename Team<Space>::Member const& member) const {
    Frame<Space> frame(member, launch);
    Instruction const* const program = launch.instructions;
    int const end = launch.instruction_count;
    while ((frame.chunk_number = static_cast<int>(reserve(frame, next_chunk, 1))) < launch.chunk_count) {
      begin_chunk(frame);
      for (int next = 0; next < end;) next = execute(frame, program[next], next + 1);
      add_counts(frame);
      if (launch.finds_best)
        write_best(frame, launch.best_offsets + Int{frame.chunk_number} * (launch.lines + 1));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Int add_to(int total, Int amount) const {
    return static_cast<Int>(
        Kokkos::atomic_fetch_add(launch.totals + total, static_cast<unsigned long long>(amount)));
  }

  /// Adds to a total once for the team, and gives all its threads the value before.
  KOKKOS_FORCEINLINE_FUNCTION Int reserve(Frame<Space> const& frame, Total total, Int amount) const {
    return frame.team.once_for_all([&] { return add_to(total, amount); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void begin_chunk(Frame<Space> const& frame) const {
    frame.set_rows(event_table, frame.chunk().events);
    frame.team.map(frame.chunk().events, frame.accepted(), [](Row) { return 0; });
    frame.team.each(launch.lines, [&](Row line) { frame.lines()[line] = {0, -1, 0}; });
    frame.team.barrier();
  }

  /// Returns the number of the instruction to go on with: `next`, unless a loop says otherwise.
  KOKKOS_FORCEINLINE_FUNCTION int execute(Frame<Space> const& frame, Instruction const& step,
                                          int next) const {
    using namespace instructions;
    Row const n = frame.rows(step.table);
    switch (step.opcode) {
      case Opcode::open_collection: open_collection(frame, step, n); break;
      case Opcode::owners: owners(frame, step, n); break;
      case Opcode::offsets: offsets(frame, step, n); break;
      case Opcode::filter: filter(frame, step, n); break;
      case Opcode::run_heads: run_heads(frame, step, n); break;
      case Opcode::begin_loop: begin_loop(frame, step, n); break;
      case Opcode::next_block: next = next_block(frame, step, n) ? next : step.target; break;
      case Opcode::jump: return step.target;
      case Opcode::best_rows:
        step.maximize ? best_rows<MaxLoc<Float>>(frame, step, n) : best_rows<MinLoc<Float>>(frame, step, n);
        break;
      case Opcode::accumulate: accumulate(frame, step, n); break;
      case Opcode::record:
        if (n > 0) record(frame, step, n);
        break;
      default:
        if (frame.team.has_share_of(n)) compute_column(frame, step, n);
    }
    frame.team.barrier();
    return next;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_counts(Frame<Space> const& frame) const {
    Row const* const accepted = frame.accepted();
    Row const count = frame.team.template scan<Row>(
        frame.chunk().events, [=](Row event) { return accepted[event]; }, [](Row, Row, Row) {});
    frame.team.once([&] { add_to(accepted_events, count); });
    frame.team.each(launch.lines, [&](Row line) {
      LineState const state = frame.lines()[line];
      if (state.passed == 0) return;
      add_to(first_line_total + 2 * line, state.passed);
      add_to(first_line_total + 2 * line + 1, state.candidates);
    });
    frame.team.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_best(Frame<Space> const& frame, Int* offsets) const {
    LineState const* const lines = frame.lines();
    Int const rows = frame.team.template scan<Int>(
        launch.lines, [=](Row line) { return lines[line].passed; },
        [=](Row line, Int before, Int /*own*/) { offsets[line] = before; });
    Int const first = reserve(frame, best_rows_written, rows);
    for (Row line = 0; line < launch.lines; ++line) {
      BestCandidate const* const from = frame.best(line);
      frame.team.each(lines[line].passed,
                      [from, to = launch.best + first + offsets[line]](Row i) { to[i] = from[i]; });
    }
    frame.team.barrier();
    frame.team.each(launch.lines + 1,
                    [&](Row line) { offsets[line] = first + (line < launch.lines ? offsets[line] : rows); });
  }
};

}  // namespace locus::trigger
