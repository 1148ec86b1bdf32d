#pragma once

// MDF written and taken apart straight from the format's description, without the reader's code.

#include <libdeflate.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace locus::test {

using Words = std::vector<std::uint32_t>;

inline std::string little_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (; bytes > 0; --bytes, value /= 256) text += static_cast<char>(value % 256);
  return text;
}

inline std::uint32_t number_at(std::string const& bytes, std::size_t at, int count = 4) {
  std::uint32_t value = 0;
  while (count-- > 0) value = value * 256 + static_cast<unsigned char>(bytes.at(at + count));
  return value;
}

inline std::string bytes_of(Words const& words) {
  std::string bytes;
  for (std::uint32_t const word : words) bytes += little_endian(word, 4);
  return bytes;
}

inline std::string bank(int type, int version, int source, std::string const& payload) {
  return "\xcb\xcb" + little_endian(8 + payload.size(), 2) + little_endian(type, 1) +
         little_endian(version, 1) + little_endian(source, 2) + payload +
         std::string((4 - payload.size() % 4) % 4, '\0');
}

inline std::string odin_bank(std::uint32_t event, int version = 7) {
  return bank(16, version, 0, bytes_of({77, 0, 0, 0, 0, 0, 0, 0, event, 0}));
}

inline std::uint32_t checksum_of(std::string const& bytes) {
  std::uint32_t hash = 0;
  for (char const byte : bytes) {
    hash = (hash + static_cast<signed char>(byte)) * 1025;
    hash ^= hash >> 6;
  }
  hash *= 9;
  return (hash ^ hash >> 11) * 32769;
}

/// `header` is the 32 bytes after the checksum.
inline std::string record_with(std::string const& header, std::string const& body) {
  auto const size = static_cast<std::uint32_t>(48 + body.size());
  return bytes_of({size, size, size, checksum_of(header + body)}) + header + body;
}

inline std::string record(std::string const& body, int compression = 0, int body_type = 1) {
  return record_with(
      little_endian(compression, 1) + '\x37' + little_endian(body_type, 2) + bytes_of({1, 2, 3, 4, 77, 5, 6}),
      body);
}

inline std::string zlib_frame(std::string const& bytes) {
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> const zlib(
      libdeflate_alloc_compressor(6), libdeflate_free_compressor);
  std::string stream(bytes.size() + 100, '\0');
  stream.resize(
      libdeflate_zlib_compress(zlib.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  return "ZL\x08" + little_endian(stream.size(), 3) + little_endian(bytes.size(), 3) + stream;
}

inline std::string unpacked(std::string frames) {
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> const zlib(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string body;
  for (; !frames.empty(); frames.erase(0, 9 + number_at(frames, 3, 3))) {
    std::string part(number_at(frames, 6, 3), '\0');
    if (frames.compare(0, 3, "ZL\x08") != 0 ||
        libdeflate_zlib_decompress(zlib.get(), &frames[9], number_at(frames, 3, 3), part.data(), part.size(),
                                   nullptr) != LIBDEFLATE_SUCCESS)
      return "not zlib";
    body += part;
  }
  return body;
}

struct StoredRecord {
  bool is_sound;
  bool is_compressed;
  /// The mask, the run, the orbit and the bunch.
  Words header;
  std::string body;
};

inline std::vector<StoredRecord> records_in(std::string const& file) {
  std::vector<StoredRecord> records;
  for (std::size_t at = 0; at < file.size(); at += number_at(file, at)) {
    std::string const stored = file.substr(at, number_at(file, at));
    StoredRecord& next = records.emplace_back();
    next.is_sound =
        stored == record_with(stored.substr(16, 32), stored.substr(48)) && number_at(stored, 17, 3) == 0x137;
    next.is_compressed = number_at(stored, 16, 1) % 16 != 0;
    for (int i = 0; i < 7; ++i) next.header.push_back(number_at(stored, 20 + 4 * i));
    next.body = next.is_compressed ? unpacked(stored.substr(48)) : stored.substr(48);
  }
  return records;
}

}  // namespace locus::test
