#pragma once

// How a round of batches is shared out among the teams.

#include "engine/launch.hpp"
#include "engine/selector.hpp"

#include <vector>

namespace locus::trigger {

/// What suits a processor.
struct Processor {
  /// How many teams run at once.
  int teams;
  /// The rows of a register. More spread each instruction's overhead; fewer stay in a nearer cache.
  Row fewest_rows, most_rows;
  /// The most rows that a loop makes at a time.
  Row block_rows;
  /// For the memory of all teams. Huge events or menus get fewer teams, not more memory.
  std::size_t budget;
};

/// Cuts batches into chunks, and returns how many teams should take them. Sets `most_events`, `block_rows`,
/// `register_stride` and `layout` of `launch`. `sources` holds the batches' one after another.
int share_out(Program const& program, Processor const& processor, std::vector<PlacedBatch> const& batches,
              ColumnSource const* sources, std::vector<Chunk>& chunks, Launch& launch);

/// Rounds up to whole cache lines.
constexpr std::size_t aligned(std::size_t bytes) { return (bytes + 127) / 128 * 128; }

}  // namespace locus::trigger
