#pragma once

// What one launch of the engine's kernel works on. All pointers are to the execution space's memory.

#include "plan/instruction.hpp"

#include <locus/trigger/result.hpp>
#include <locus/trigger/schema.hpp>

namespace locus::trigger {

/// Rows past the end of a register that may be written to.
constexpr Row register_slack = 16;

/// A column of a batch, or the offsets of a collection.
struct ColumnSource {
  void const* values;
  ValueType type;
  /// The offsets of the column's collection, or null for an event value.
  Row const* offsets;
};

/// Consecutive events of one batch, few enough for the objects of each collection to fit a register.
struct Chunk {
  /// The batch's columns, then its offsets.
  ColumnSource const* sources;
  Int first_position;
  Row first_event;
  Row events;
};

struct TableState {
  Row rows;
  /// A loop's progress. On a CPU: the parent row it has reached, and how many of that one's rows are done. On
  /// a GPU: how many of all rows are done.
  Row parent;
  Int done, total;
};

struct LineState {
  Row passed;
  /// A loop's next block may go on with this event.
  Row last_event;
  Int candidates;
};

/// The places in Launch::totals; each line's passed events and candidates follow.
enum Total { next_chunk, best_rows_written, accepted_events, first_line_total };

/// Where the parts of a team's memory begin, in bytes. The TableStates come first.
struct WorkspaceLayout {
  std::size_t lines;
  /// For each event of the chunk, 1 if some line passed it.
  std::size_t accepted;
  std::size_t registers;
  /// For each line, room for a row per event of the chunk.
  std::size_t best;
  /// Where the next team's memory begins.
  std::size_t end;
};

struct Launch {
  Instruction const* instructions;
  int instruction_count;
  int columns;
  int lines;
  bool finds_best;

  Chunk const* chunks;
  int chunk_count;
  Row most_events;
  /// How many rows a loop makes at a time, and how many words lie between registers.
  Row block_rows;
  Row register_stride;

  char* workspaces;
  WorkspaceLayout layout;

  unsigned long long* totals;
  BestCandidate* best;
  /// For each chunk and line, where its rows begin in `best`; and one more for the chunk's end.
  Int* best_offsets;
};

}  // namespace locus::trigger
