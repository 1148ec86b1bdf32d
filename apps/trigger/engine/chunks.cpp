#include "engine/chunks.hpp"

#include <algorithm>

namespace locus::trigger {

void cut_into_chunks(std::vector<PlacedBatch> const& batches, ColumnSource const* sources, Row rows,
                     Chunks& chunks) {
  chunks.list.clear();
  chunks.most_events = 0;
  chunks.most_rows = rows;
  for (auto const& [batch, position] : batches) {
    for (Row first = 0, events = 0; first < batch->events; first += events) {
      events = std::min(rows, batch->events - first);
      for (Buffer const& collection : batch->offsets) {
        Row const* const offsets = collection.data<Row>() + first;
        Int const limit = Int{offsets[0]} + rows;
        if (offsets[events] > limit)
          events =
              std::max(1, static_cast<Row>(std::upper_bound(offsets, offsets + events, limit) - offsets) - 1);
        chunks.most_rows = std::max(chunks.most_rows, offsets[1] - offsets[0]);
      }
      chunks.most_events = std::max(chunks.most_events, events);
      chunks.list.push_back({sources, position + first, first, events});
    }
    sources += batch->columns.size() + batch->offsets.size();
  }
}

}  // namespace locus::trigger
