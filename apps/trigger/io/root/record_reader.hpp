#pragma once

#include <locus/trigger/batch.hpp>

#include <memory>
#include <string>

#include "io/input_file.hpp"

struct libdeflate_decompressor;
struct ZSTD_DCtx_s;

namespace locus::trigger::io {

/// Reads the records of a ROOT file, each a key followed by compressed blocks.
class RecordReader {
 public:
  explicit RecordReader(std::string const& path);

  /// Fills `record` with the key at `position` and, decompressed, what follows it.
  void read(std::int64_t position, std::int64_t size, Buffer& record);

 private:
  void decompress(char const* block, int block_bytes, char* to, int bytes);

  InputFile file_;
  Buffer stored_{std::pmr::get_default_resource()};
  std::shared_ptr<libdeflate_decompressor> inflater_;
  std::shared_ptr<ZSTD_DCtx_s> zstd_;
};

}  // namespace locus::trigger::io
