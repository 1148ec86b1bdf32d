#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/formats.hpp"

namespace locus::gauge {
namespace {

constexpr char const* two_rows = "4D_SU3_GAUGE";
constexpr char const* three_rows = "4D_SU3_GAUGE_3x3";

/// The lines `KEY = value` up to END_HEADER.
class Keys {
 public:
  explicit Keys(InputFile const& file) {
    std::string const text = file.read(0, std::min(file.size(), max_text_bytes));
    std::size_t start = 0;
    for (int number = 1;; ++number) {
      std::size_t const end = text.find('\n', start);
      if (end == std::string::npos) {
        throw Failure(
            fmt::format("the NERSC header has no END_HEADER line in its first {} bytes", text.size()));
      }
      std::string_view const line = trimmed(std::string_view(text).substr(start, end - start));
      start = end + 1;
      if (line == "END_HEADER") break;
      std::size_t const equals = line.find('=');
      if (equals == std::string::npos) continue;
      std::string const key(trimmed(line.substr(0, equals)));
      values_[key] = {fmt::format("line {}: {}", number, key), std::string(trimmed(line.substr(equals + 1)))};
    }
    size_ = static_cast<std::int64_t>(start);
  }

  std::int64_t size() const { return size_; }

  Stated const* find(std::string const& key) const {
    auto const found = values_.find(key);
    return found == values_.end() ? nullptr : &found->second;
  }

  Stated const& operator[](std::string const& key) const {
    if (Stated const* value = find(key)) return *value;
    throw Failure("the NERSC header has no " + key);
  }

 private:
  std::map<std::string, Stated> values_;
  std::int64_t size_ = 0;
};

std::string number_format(int precision, char const* order) {
  return fmt::format("IEEE{}{}", precision, order);
}

void read_number_format(Stated const& stated, Header& header) {
  for (int const precision : {32, 64}) {
    header.storage.precision = precision;
    header.endian_is_guess = stated.text == number_format(precision, "");
    header.storage.endian = stated.text == number_format(precision, "LITTLE") ? Endian::little : Endian::big;
    if (header.endian_is_guess || header.storage.endian == Endian::little) return;
    if (stated.text == number_format(precision, "BIG")) return;
  }
  stated.refuse("IEEE32 or IEEE64, followed by BIG, LITTLE or nothing");
}

}  // namespace

Header read_nersc(InputFile const& file) {
  Keys const keys(file);
  Header header;
  header.format = Format::nersc;
  header.links_at = keys.size();
  for (int axis = 0; axis < 4; ++axis)
    header.dims[axis] = keys[fmt::format("DIMENSION_{}", axis + 1)].integer();

  Stated const& type = keys["DATATYPE"];
  if (type.text != two_rows && type.text != three_rows)
    type.refuse(fmt::format("{} or {}", two_rows, three_rows));
  header.storage.rows = type.text == two_rows ? 2 : 3;
  Stated const* numbers = keys.find("FLOATING_POINT");
  read_number_format(numbers != nullptr ? *numbers : Stated{"", "IEEE32"}, header);

  if (Stated const* sum = keys.find("CHECKSUM")) header.checksums = Checksums{sum->hexadecimal(), 0};
  if (Stated const* plaquette = keys.find("PLAQUETTE")) header.plaquette = plaquette->real();
  if (Stated const* trace = keys.find("LINK_TRACE")) header.link_trace = trace->real();
  expect_link_bytes(header, file.size() - header.links_at);
  return header;
}

Frame nersc_frame(Header const& header) {
  std::string text = fmt::format("{}\nHDR_VERSION = 1.0\nDATATYPE = {}\nSTORAGE_FORMAT = 1.0\n", nersc_magic,
                                 header.storage.rows == 2 ? two_rows : three_rows);
  for (int axis = 0; axis < 4; ++axis)
    text += fmt::format("DIMENSION_{} = {}\n", axis + 1, header.dims[axis]);
  for (int axis = 0; axis < 4; ++axis) text += fmt::format("BOUNDARY_{} = PERIODIC\n", axis + 1);
  if (header.link_trace) text += fmt::format("LINK_TRACE = {:.12f}\n", *header.link_trace);
  if (header.plaquette) text += fmt::format("PLAQUETTE = {:.12f}\n", *header.plaquette);
  if (header.checksums) text += fmt::format("CHECKSUM = {:08x}\n", header.checksums->front());
  text += fmt::format(
      "CREATOR = locus-lattice\nFLOATING_POINT = {}\nEND_HEADER\n",
      number_format(header.storage.precision, header.storage.endian == Endian::big ? "BIG" : "LITTLE"));
  return {text, ""};
}

}  // namespace locus::gauge
