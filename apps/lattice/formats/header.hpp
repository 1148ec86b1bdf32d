#pragma once

// What a gauge file says about itself.

#include <locus/app/input_file.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "formats/encoding.hpp"

namespace locus::gauge {

/// The one or two checksums of a format. NERSC has one; the second is the little-endian sum, if the order is
/// in doubt.
using Checksums = std::array<std::uint32_t, 2>;

struct Header {
  Format format = Format::nersc;
  Site dims{};
  Storage storage;
  std::int64_t links_at = 0;     ///< The position of the first link in the file.
  bool endian_is_guess = false;  ///< NERSC headers need not say.
  std::optional<Checksums> checksums;
  std::optional<double> plaquette;  ///< Normalised to 1, as far as the format says how.
  std::optional<double> link_trace;
};

/// The bytes around the links.
struct Frame {
  std::string before;
  std::string after;
};

struct FormatFacts {
  char const* key;   ///< In JSON and on the command line.
  char const* name;  ///< In sentences.
  std::array<char const*, 2> checksum_keys;
  Frame (*frame)(Header const&);
};

inline constexpr std::array all_formats{Format::nersc, Format::ildg, Format::scidac, Format::milc,
                                        Format::openqcd};

FormatFacts const& facts(Format format);

/// Recognises a file by its content, and makes sure that it holds all the links that it promises.
///
/// `bare_dims` serve an ILDG file that states no extents. Reads no link, allocates a few megabytes at most,
/// and throws a Failure with the place and the cause.
Header read_header(app::InputFile const& file, std::optional<Site> const& bare_dims);

/// The bytes that all the links take. Throws a Failure if an extent is not positive, or no file can be so
/// large.
std::int64_t link_bytes(Site const& dims, Storage const& storage);

/// Such as "8 x 8 x 8 x 16".
std::string dims_text(Site const& dims);

/// The checksums of `count` sites' worth of links, as they lie in the file from site number `first`.
Checksums checksums_of(Header const& header, std::int64_t first, std::int64_t count, char const* bytes);

/// The checksums of two parts of a file together, in either order.
Checksums join_checksums(Format format, Checksums const& a, Checksums const& b);

}  // namespace locus::gauge
