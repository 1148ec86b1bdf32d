#include "io/mdf/record_blocks.hpp"

#include <fmt/core.h>

#include <locus/trigger/error.hpp>

#include "io/mdf/checksum.hpp"

namespace locus::trigger::io::mdf {
namespace {

// A block stays in the cache if it can, but has enough records to fill the checksum's lanes.
bool is_full_block(std::int64_t records, std::int64_t bytes) {
  return bytes >= (records >= 64 ? 1 << 20 : 16 << 20);
}

}  // namespace

BlockIndex index_records(std::string const& path) {
  constexpr std::int64_t header_size = sizeof(RecordHeader);
  InputFile const file(path);
  BlockIndex index;
  std::vector<char> window(1 << 16);
  EntryRange held;
  std::int64_t entry = 0;
  for (std::int64_t byte = 0, last_size = 0; byte < file.size();) {
    std::int64_t const left = file.size() - byte;
    try {
      if (byte + header_size > held.end) {
        // Small records are quicker to read than to skip.
        held = {byte, byte + std::min(left, last_size < 4096 ? std::ssize(window) : header_size)};
        file.read(byte, held.end - byte, window.data());
      }
      last_size = checked_header(window.data() + (byte - held.begin), left).size();
    } catch (Failure const& failure) {
      throw Failure(place_of_record(entry, byte) + ": " + failure.what());
    }
    byte += last_size;
    ++entry;
    if (byte == file.size() || is_full_block(entry - index.entries.back(), byte - index.bytes.back())) {
      index.entries.push_back(entry);
      index.bytes.push_back(byte);
    }
  }
  return index;
}

void RecordReader::load_block(int block) {
  block_ = -1;
  first_entry_ = index_.entries[block];
  first_byte_ = index_.bytes[block];
  records_.clear();
  summed_.clear();
  std::int64_t const size = index_.bytes[block + 1] - first_byte_;
  bytes_.resize<char>(0);
  char* next = bytes_.resize<char>(size);
  try {
    file_.read(first_byte_, size, next);
    for (char const* const end = next + size; next < end; next += records_.back().size()) {
      RecordHeader const header = checked_header(next, end - next);
      records_.emplace_back(next, header.size());
      if (header.checksum != 0) summed_.push_back(records_.back());
    }
    if (std::ssize(records_) != index_.entries[block + 1] - first_entry_)
      throw Failure("the file changed while it was being read");
  } catch (Failure const& failure) {
    refuse(records_.size(), next, failure.what());
  }

  compute_checksums(summed_, checksums_);
  for (std::size_t i = 0; i < summed_.size(); ++i) {
    char const* const start = summed_[i].data();
    std::uint32_t const stated = load<RecordHeader>(start).checksum;
    if (checksums_[i] == stated) continue;
    auto const record = std::ranges::find(records_, start, &std::string_view::data) - records_.begin();
    throw FailedCheck(message(record, start,
                              fmt::format("wrong checksum: its header says 0x{:08x}, its bytes give 0x{:08x}",
                                          stated, checksums_[i])));
  }
  block_ = block;
}

std::string RecordReader::message(std::size_t record, char const* start, std::string const& cause) const {
  return fmt::format("{}: {}: {}", path_,
                     place_of_record(first_entry_ + static_cast<std::int64_t>(record), byte_of(start)),
                     cause);
}

void RecordReader::refuse(std::size_t record, char const* start, std::string const& cause) const {
  throw Error(message(record, start, cause));
}

}  // namespace locus::trigger::io::mdf
