#include <locus/trigger/generate.hpp>

#include <cstring>

#include "io/column_file.hpp"
#include "io/generate/event_maker.hpp"
#include "io/output/format_writer.hpp"

namespace locus::trigger {
namespace {

using namespace io;

class MemoryColumn final : public ColumnReader {
 public:
  MemoryColumn(std::vector<Batch> const& blocks, Cuts const& cuts, WrittenColumn column)
      : blocks_(blocks), cuts_(cuts), column_(std::move(column)) {}

  std::int64_t unit_end(std::int64_t entry) override { return cuts_[unit_of(cuts_, entry) + 1]; }

  std::int32_t const* read(EntryRange entries, Buffer* values) override {
    int const unit = unit_of(cuts_, entries.begin);
    Batch const& block = blocks_[unit];
    auto const first = static_cast<std::int32_t>(entries.begin - cuts_[unit]);
    if (values != nullptr) {
      char const* from = column_.bytes(block, first);
      auto const bytes = column_.bytes(block, static_cast<std::int32_t>(entries.end - cuts_[unit])) - from;
      std::memcpy(append<char>(*values, bytes), from, bytes);
    }
    return column_.collection < 0 ? nullptr : block.offsets[column_.collection].data<std::int32_t>() + first;
  }

 private:
  std::vector<Batch> const& blocks_;
  Cuts const& cuts_;
  WrittenColumn column_;
};

class GeneratedEvents final : public ColumnFile {
 public:
  explicit GeneratedEvents(EventMaker maker)
      : ColumnFile("generated events", "memory"), all_(maker.columns()) {
    Cuts cuts{0};
    for (Batch block(all_); maker.next(block); block = Batch(all_)) {
      cuts.push_back(cuts.back() + block.events);
      blocks_.push_back(std::move(block));
    }
    describe(maker.schema(), std::move(cuts));
  }

 private:
  ColumnReaders open_columns(std::vector<int> const& branches) const override {
    ColumnReaders columns;
    for (int const branch : branches) {
      WrittenColumn const column{"", schema()[branch].type, branch, all_.columns[branch].collection};
      columns.push_back(std::make_unique<MemoryColumn>(blocks_, cuts(), column));
    }
    return columns;
  }

  ColumnRequest all_;
  std::vector<Batch> blocks_;
};

}  // namespace

void generate_events(std::string const& path, GenerateOptions const& options) {
  EventMaker maker(options);
  auto const writer = create_event_file(path, maker.schema(), maker.columns(), options.format);
  for (Batch block(maker.columns()); maker.next(block);) writer->write(block);
  writer->commit();
}

std::unique_ptr<EventFile> generate_events_in_memory(GenerateOptions const& options) {
  return std::make_unique<GeneratedEvents>(EventMaker(options));
}

}  // namespace locus::trigger
