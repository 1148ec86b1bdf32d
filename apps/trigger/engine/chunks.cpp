#include "engine/chunks.hpp"

#include <algorithm>

namespace locus::trigger {
namespace {

// As many rows as the budget allows, but no more than keeps every team busy until the end.
Row rows_for(Program const& program, Processor const& processor, std::vector<PlacedBatch> const& batches) {
  Int all_rows = 0;
  for (PlacedBatch const& placed : batches) {
    Row rows = placed.batch->events;
    for (Buffer const& offsets : placed.batch->offsets)
      rows = std::max(rows, offsets.data<Row>()[placed.batch->events]);
    all_rows += rows;
  }
  auto const affordable =
      static_cast<Int>(processor.budget / processor.teams / sizeof(Int) / (program.registers + 1));
  // The rest of the budget is for best candidates.
  Int const most = std::clamp<Int>(affordable * 2 / 3, processor.fewest_rows, processor.most_rows);
  // A batch's last chunk is seldom full, so each counts as one more.
  Int const turns = all_rows / processor.teams / most + 1;
  Int const full_chunks = std::max<Int>(turns * processor.teams - static_cast<Int>(batches.size()), 1);
  return static_cast<Row>(std::clamp<Int>(all_rows / full_chunks * 51 / 50, processor.fewest_rows, most));
}

// A chunk takes at most `rows` rows, unless it is one event that needs more. Returns the most that one takes.
Row cut(std::vector<PlacedBatch> const& batches, ColumnSource const* sources, Row rows,
        std::vector<Chunk>& chunks) {
  Row most_rows = rows;
  chunks.clear();
  for (auto const& [batch, position] : batches) {
    for (Row first = 0, events = 0; first < batch->events; first += events) {
      events = std::min(rows, batch->events - first);
      for (Buffer const& collection : batch->offsets) {
        Row const* const offsets = collection.data<Row>() + first;
        Int const limit = Int{offsets[0]} + rows;
        if (offsets[events] > limit)
          events =
              std::max(1, static_cast<Row>(std::upper_bound(offsets, offsets + events, limit) - offsets) - 1);
        most_rows = std::max(most_rows, offsets[1] - offsets[0]);
      }
      chunks.push_back({sources, position + first, first, events});
    }
    sources += batch->columns.size() + batch->offsets.size();
  }
  return most_rows;
}

WorkspaceLayout lay_out(Program const& program, Launch const& launch) {
  WorkspaceLayout layout{};
  layout.lines = aligned(program.tables * sizeof(TableState));
  layout.accepted = layout.lines + aligned(launch.lines * sizeof(LineState));
  layout.registers = layout.accepted + aligned(launch.most_events * sizeof(Row));
  layout.best = layout.registers + sizeof(Int) * program.registers * launch.register_stride;
  layout.end = layout.best +
               (program.finds_best ? aligned(sizeof(BestCandidate) * launch.lines * launch.most_events) : 0);
  return layout;
}

}  // namespace

int share_out(Program const& program, Processor const& processor, std::vector<PlacedBatch> const& batches,
              ColumnSource const* sources, std::vector<Chunk>& chunks, Launch& launch) {
  Row const rows = cut(batches, sources, rows_for(program, processor, batches), chunks);
  launch.most_events = 0;
  for (Chunk const& chunk : chunks) launch.most_events = std::max(launch.most_events, chunk.events);
  launch.block_rows = std::min(rows, processor.block_rows);
  launch.register_stride =
      static_cast<Row>(aligned(sizeof(Int) * (Int{rows} + 1 + register_slack)) / sizeof(Int));
  launch.layout = lay_out(program, launch);
  std::size_t const teams =
      std::min({chunks.size(), std::size_t(processor.teams), processor.budget / launch.layout.end});
  return std::max(1, static_cast<int>(teams));
}

}  // namespace locus::trigger
