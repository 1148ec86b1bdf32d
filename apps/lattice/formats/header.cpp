#include <fmt/core.h>

#include <locus/app/printable.hpp>

#include <algorithm>
#include <charconv>

#include "formats/formats.hpp"

namespace locus::gauge {
namespace {

/// Whether all of `text`, less `prefix`, is one number.
template <class Number, class... Base>
bool parse(std::string_view text, std::string_view prefix, Number& number, Base... base) {
  if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

FormatFacts const& facts(Format format) {
  static constexpr FormatFacts table[] = {{"nersc", "NERSC", {"nersc", nullptr}, nersc_frame},
                                          {"ildg", "ILDG", {"suma", "sumb"}, lime_frame},
                                          {"scidac", "SciDAC", {"suma", "sumb"}, lime_frame},
                                          {"milc", "MILC", {"sum29", "sum31"}, milc_frame},
                                          {"openqcd", "openQCD", {nullptr, nullptr}, openqcd_frame}};
  return table[static_cast<int>(format)];
}

Header read_header(InputFile const& file, std::optional<Site> const& bare_dims) {
  if (file.size() == 0) throw Failure("is empty");
  std::string const start = file.read(0, std::min<std::int64_t>(file.size(), nersc_magic.size()));
  if (start.starts_with(nersc_magic)) return read_nersc(file);
  if (start.starts_with(lime_magic)) return read_lime(file, bare_dims);
  if (start.starts_with("\x1f\x8b\x08")) throw Failure("is compressed with gzip; unpack it first");
  if (auto const milc = read_milc(file)) return *milc;
  return read_openqcd(file);
}

std::string dims_text(Site const& dims) {
  return fmt::format("{} x {} x {} x {}", dims[0], dims[1], dims[2], dims[3]);
}

std::int64_t link_bytes(Site const& dims, Storage const& storage) {
  std::int64_t bytes = storage.site_bytes();
  for (std::int64_t const extent : dims.along) {
    if (extent < 1) throw Failure(fmt::format("the extents {} must all be positive", dims_text(dims)));
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw Failure(fmt::format("the extents {} need more bytes than any file can hold", dims_text(dims)));
    }
  }
  return bytes;
}

void expect_link_bytes(Header const& header, std::int64_t found) {
  std::int64_t const needed = link_bytes(header.dims, header.storage);
  if (found == needed) return;
  throw Failure(
      fmt::format("{} extents {} need {} bytes of links ({}-bit, {} rows) from byte {}, but there are {}: {}",
                  facts(header.format).name, dims_text(header.dims), needed, header.storage.precision,
                  header.storage.rows, header.links_at, found,
                  found < needed ? "the file is cut off, or its header is wrong"
                                 : "the header is wrong, or this is not one SU(3) gauge field"));
}

std::int64_t Stated::integer() const {
  std::int64_t number = 0;
  if (!parse(text, "+", number)) refuse("a whole number");
  return number;
}

std::uint32_t Stated::hexadecimal() const {
  std::uint32_t number = 0;
  if (!parse(text, "0x", number, 16)) refuse("a hexadecimal number of 32 bits");
  return number;
}

double Stated::real() const {
  double number = 0;
  if (!parse(text, "+", number)) refuse("a number");
  return number;
}

void Stated::refuse(std::string_view expected) const {
  throw Failure(
      fmt::format("{} is \"{}\", but must be {}", place, app::printable(text.substr(0, 60)), expected));
}

}  // namespace locus::gauge
