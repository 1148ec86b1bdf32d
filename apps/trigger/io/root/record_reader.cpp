#include "io/root/record_reader.hpp"

#include <RZip.h>
#include <libdeflate.h>
#include <zstd.h>

#include <cstring>

#include "io/root/root_keys.hpp"
#include "io/values.hpp"

namespace locus::trigger::io {
namespace {

constexpr char const* damaged = "damaged: its compressed data cannot be unpacked";

// Two letters for the algorithm, its version, and two little-endian sizes of three bytes.
constexpr int block_header_bytes = 9;

int block_size(char const* bytes) {
  auto const byte = [&](int i) { return static_cast<unsigned char>(bytes[i]); };
  return byte(0) | byte(1) << 8 | byte(2) << 16;
}

}  // namespace

RecordReader::RecordReader(std::string const& path)
    : file_(path),
      inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor),
      zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!inflater_ || !zstd_) throw std::bad_alloc();
}

void RecordReader::read(std::int64_t position, std::int64_t size, Buffer& record) {
  file_.expect(position, size);
  file_.read(position, size, stored_.resize<char>(size));
  RecordCursor cursor({stored_.data<char>(), stored_.bytes()});
  RootKey const key(cursor);
  if (key.position != position || key.stored_bytes != size)
    throw Failure("damaged: a record has the wrong key");
  cursor.take(key.header_bytes - cursor.position());
  if (key.object_bytes <= size - key.header_bytes) return std::swap(stored_, record);

  std::memcpy(record.resize<char>(key.header_bytes), stored_.data<char>(), key.header_bytes);
  for (int left = key.object_bytes; left > 0;) {
    char const* block = cursor.take(block_header_bytes).data();
    int const packed = block_size(block + 3);
    int const unpacked = block_size(block + 6);
    cursor.take(packed);
    if (unpacked == 0 || unpacked > left) throw Failure(damaged);
    decompress(block, block_header_bytes + packed, append<char>(record, unpacked), unpacked);
    left -= unpacked;
  }
}

void RecordReader::decompress(char const* block, int block_bytes, char* to, int bytes) {
  std::string_view const algorithm(block, 2);
  char const* packed = block + block_header_bytes;
  int const packed_bytes = block_bytes - block_header_bytes;
  int unpacked = 0;
  if (algorithm == "ZL") {
    // zlib is ROOT's default, and libdeflate unpacks it much faster than zlib itself does.
    auto const result = libdeflate_zlib_decompress(inflater_.get(), packed, packed_bytes, to, bytes, nullptr);
    if (result == LIBDEFLATE_SUCCESS) unpacked = bytes;
  } else if (algorithm == "ZS") {
    // ROOT would set up a context for each block.
    unpacked = static_cast<int>(ZSTD_decompressDCtx(zstd_.get(), to, bytes, packed, packed_bytes));
  } else if (algorithm == "L4" || algorithm == "XZ" || algorithm == "CS") {
    R__unzip(&block_bytes, reinterpret_cast<unsigned char*>(const_cast<char*>(block)), &bytes,
             reinterpret_cast<unsigned char*>(to), &unpacked);
  }
  if (unpacked != bytes) throw Failure(damaged);
}

}  // namespace locus::trigger::io
