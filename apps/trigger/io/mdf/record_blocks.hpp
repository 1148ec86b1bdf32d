#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/column_reader.hpp"
#include "io/mdf/compression.hpp"

namespace locus::trigger::io::mdf {

/// A file cut into blocks of whole records, each of a megabyte or more.
struct BlockIndex {
  /// Each block's first entry and first byte, and then the file's ends.
  Cuts entries{0};
  std::vector<std::int64_t> bytes{0};
};

/// Follows the headers through the file. Throws a Failure with the place of one that is wrong.
BlockIndex index_records(std::string const& path);

/// Reads a file's records a block at a time. Throws an Error with the file, the record and the cause, which
/// for a wrong checksum is a FailedCheck.
class RecordReader {
 public:
  /// `index` must outlive it.
  RecordReader(std::string const& path, BlockIndex const& index) : path_(path), file_(path), index_(index) {}

  /// Calls `visit(byte, header, body)` for each of `entries`, which lie in one block. It may throw a Failure.
  template <class Visit>
  void read(EntryRange entries, Visit const& visit) {
    int const block = unit_of(index_.entries, entries.begin);
    if (block != block_) load_block(block);
    std::size_t record = entries.begin - index_.entries[block];
    try {
      for (std::size_t const end = entries.end - index_.entries[block]; record < end; ++record) {
        std::string_view const stored = records_[record];
        visit(byte_of(stored.data()), load<RecordHeader>(stored.data()), unpacker_.body_of(stored));
      }
    } catch (Failure const& failure) {
      refuse(record, records_[record].data(), failure.what());
    }
  }

 private:
  void load_block(int block);
  std::int64_t byte_of(char const* start) const { return first_byte_ + (start - bytes_.data<char>()); }
  std::string message(std::size_t record, char const* start, std::string const& cause) const;
  [[noreturn]] void refuse(std::size_t record, char const* start, std::string const& cause) const;

  std::string path_;
  InputFile file_;
  BlockIndex const& index_;
  int block_ = -1;
  std::int64_t first_entry_ = 0;
  std::int64_t first_byte_ = 0;
  Buffer bytes_{std::pmr::get_default_resource()};
  std::vector<std::string_view> records_;
  std::vector<std::string_view> summed_;
  std::vector<std::uint32_t> checksums_;
  Unpacker unpacker_;
};

}  // namespace locus::trigger::io::mdf
