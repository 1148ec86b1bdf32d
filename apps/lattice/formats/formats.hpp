#pragma once

// Each format's reader and writer, and what they share.

#include <locus/app/trimmed.hpp>

#include <string_view>

#include "formats/header.hpp"

namespace locus::gauge {

using app::Failure;
using app::InputFile;
using app::trimmed;

/// The most text in a NERSC header, or in a LIME record that is read.
inline constexpr std::int64_t max_text_bytes = 1 << 20;

inline constexpr std::string_view nersc_magic = "BEGIN_HEADER";
Header read_nersc(InputFile const& file);
Frame nersc_frame(Header const& header);

inline constexpr std::string_view lime_magic = "\x45\x67\x89\xab";
Header read_lime(InputFile const& file, std::optional<Site> const& bare_dims);
Frame lime_frame(Header const& header);

/// Nothing, unless the file starts with one of MILC's magic numbers.
std::optional<Header> read_milc(InputFile const& file);
Frame milc_frame(Header const& header);

/// The format has no magic number, so this is the last to try, and its errors speak for all.
Header read_openqcd(InputFile const& file);
Frame openqcd_frame(Header const& header);

/// Throws a Failure unless the links of `header` take exactly the `found` bytes from `header.links_at`.
void expect_link_bytes(Header const& header, std::int64_t found);

/// A piece of a header's text. Its conversions throw a Failure that names the place.
struct Stated {
  std::string place;
  std::string text;

  std::int64_t integer() const;
  std::uint32_t hexadecimal() const;
  double real() const;
  [[noreturn]] void refuse(std::string_view expected) const;
};

}  // namespace locus::gauge
