#pragma once

#include "engine/launch.hpp"
#include "engine/selector.hpp"

#include <vector>

namespace locus::trigger {

struct Chunks {
  std::vector<Chunk> list;
  /// The most events in one, and the most rows that its events or a collection's objects take.
  Row most_events = 0;
  Row most_rows = 0;
};

/// Cuts batches into chunks that take at most `rows` rows, but for single events that need more.
/// `sources` holds the batches' one after another.
void cut_into_chunks(std::vector<PlacedBatch> const& batches, ColumnSource const* sources, Row rows,
                     Chunks& chunks);

}  // namespace locus::trigger
