// ILDG and SciDAC, which share the LIME container.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/formats.hpp"

namespace locus::gauge {
namespace {

constexpr std::int64_t record_header_bytes = 144;
constexpr int length_at = 8;
constexpr int type_at = 16;

constexpr char const* ildg_links = "ildg-binary-data";
constexpr char const* ildg_format = "ildg-format";
constexpr char const* scidac_links = "scidac-binary-data";
constexpr char const* scidac_file = "scidac-private-file-xml";
constexpr char const* scidac_record = "scidac-private-record-xml";
constexpr char const* scidac_checksum = "scidac-checksum";
constexpr char const* xlf_info = "xlf-info";
constexpr std::array known_types{ildg_links,    ildg_format,     scidac_links, scidac_file,
                                 scidac_record, scidac_checksum, xlf_info};

std::int64_t padding_after(std::int64_t length) { return -length & 7; }

struct Record {
  std::int64_t start;  ///< Of the data.
  std::int64_t length;
};

/// The first record of each known type. Real files get the order and the flags wrong, so neither counts.
class Records {
 public:
  explicit Records(InputFile const& file) : file_(file) {
    for (std::int64_t position = 0; position < file.size();) {
      std::string const head = file.read(position, std::min(record_header_bytes, file.size() - position));
      bool const is_whole = head.size() == record_header_bytes;
      bool const has_magic = head.starts_with(lime_magic);
      if (!is_whole && !has_magic) break;
      if (!is_whole)
        throw Failure(fmt::format("the file is cut off in the LIME record header at byte {}", position));
      if (!has_magic)
        throw Failure(fmt::format("the LIME record at byte {} is damaged: no magic number", position));
      Record const record{position + record_header_bytes,
                          number_at<std::int64_t>(&head[length_at], Endian::big)};
      if (record.length < 0 || record.length > file.size() - record.start) {
        throw Failure(
            fmt::format("the LIME record at byte {} promises {} bytes, but {} follow: the file is cut off",
                        position, static_cast<std::uint64_t>(record.length), file.size() - record.start));
      }
      std::string const type = &head[type_at];
      if (std::count(known_types.begin(), known_types.end(), type) > 0) records_.emplace(type, record);
      position = record.start + record.length + padding_after(record.length);
    }
  }

  bool has(char const* type) const { return records_.contains(type); }

  Record const& operator[](char const* type) const {
    if (!has(type)) throw Failure(fmt::format("the LIME file has no {} record", type));
    return records_.at(type);
  }

  std::string text(char const* type) const {
    Record const& record = (*this)[type];
    if (record.length > max_text_bytes)
      throw Failure(place(type, fmt::format("it has {} bytes of text, but the limit is {} MiB", record.length,
                                            max_text_bytes >> 20)));
    return file_.read(record.start, record.length);
  }

  std::string place(char const* type, std::string const& part) const {
    return fmt::format("the {} record at byte {}: {}", type, (*this)[type].start - record_header_bytes, part);
  }

  /// The text of an XML element, by plain search: a parser would refuse many published files.
  Stated element(char const* type, std::string const& name) const {
    std::string const xml = text(type);
    std::string const opening = "<" + name + ">";
    std::size_t const start = xml.find(opening);
    std::size_t const end = xml.find("</" + name + ">", start);
    if (end == std::string::npos) throw Failure(place(type, opening + " is missing"));
    std::string_view const content = std::string_view(xml).substr(0, end).substr(start + opening.size());
    return {place(type, opening), std::string(trimmed(content))};
  }

 private:
  InputFile const& file_;
  std::map<std::string, Record> records_;
};

/// Removes the first word from `text`, and returns it.
std::string take_word(std::string_view& text) {
  text = trimmed(text);
  std::string word(text.substr(0, text.find_first_of(std::string_view(" \t\r\n\0", 5))));
  text.remove_prefix(word.size());
  return word;
}

void describe_ildg(Records const& records, Header& header) {
  for (int axis = 0; axis < 4; ++axis) {
    header.dims[axis] = records.element(ildg_format, {'l', "xyzt"[axis]}).integer();
  }
  Stated const precision = records.element(ildg_format, "precision");
  if (precision.text != "32" && precision.text != "64") precision.refuse("32 or 64");
  header.storage.precision = static_cast<int>(precision.integer());
}

void describe_scidac(Records const& records, Header& header) {
  Stated const dims = records.element(scidac_file, "dims");
  std::string_view rest = dims.text;
  for (std::int64_t& extent : header.dims.along) {
    if (rest.empty()) dims.refuse("four extents");
    extent = Stated{dims.place, take_word(rest)}.integer();
  }
  if (!rest.empty()) dims.refuse("four extents");
  Stated const precision = records.element(scidac_record, "precision");
  if (precision.text != "F" && precision.text != "D") precision.refuse("F or D");
  header.storage.precision = precision.text == "F" ? 32 : 64;
}

/// With the extents known, the length tells the precision: no other number of colours gives either length.
void describe_bare(std::int64_t length, std::optional<Site> const& dims, Header& header) {
  if (!dims) {
    throw Failure(fmt::format(
        "the ILDG file has no {} record, so give its extents with --dims X,Y,Z,T ({} bytes "
        "of links are {} sites of SU(3) in 64 bits, or {} in 32)",
        ildg_format, length, length / Storage{64}.site_bytes(), length / Storage{32}.site_bytes()));
  }
  header.dims = *dims;
  for (int const precision : {32, 64}) {
    header.storage.precision = precision;
    if (link_bytes(*dims, header.storage) == length) return;
  }
  throw Failure(
      fmt::format("--dims {} need {} bytes of SU(3) links in 64 bits, or half that in 32, but the {} "
                  "record has {}",
                  dims_text(*dims), link_bytes(*dims, header.storage), ildg_links, length));
}

std::optional<double> xlf_plaquette(Records const& records) {
  std::string const text(trimmed(records.text(xlf_info)));
  std::string const key = "plaquette";
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    std::string_view rest = trimmed(std::string_view(text).substr(at + key.size()));
    if (!rest.starts_with('=')) continue;
    rest.remove_prefix(1);
    return Stated{records.place(xlf_info, key), take_word(rest)}.real();
  }
  return std::nullopt;
}

enum Flags : std::uint32_t { inside = 0, closes = 0x4000, opens = 0x8000 };

std::string record_header(std::string const& type, std::int64_t length, Flags flags) {
  constexpr std::uint32_t version = 1;
  std::string head(lime_magic);
  head.resize(type_at);
  put_number(put_number(&head[lime_magic.size()], version << 16 | flags, Endian::big), length, Endian::big);
  (head += type).resize(record_header_bytes);
  return head;
}

std::string xml_record(char const* type, Flags flags, std::string const& body) {
  std::string const xml = R"(<?xml version="1.0" encoding="UTF-8"?>)" + body;
  auto const length = static_cast<std::int64_t>(xml.size());
  return record_header(type, length, flags) + xml + std::string(padding_after(length), '\0');
}

}  // namespace

Header read_lime(InputFile const& file, std::optional<Site> const& bare_dims) {
  Records const records(file);
  if (!records.has(ildg_links) && !records.has(scidac_links)) {
    throw Failure(fmt::format("the LIME file has no {} or {} record", ildg_links, scidac_links));
  }
  Header header;
  header.format = records.has(ildg_links) ? Format::ildg : Format::scidac;
  Record const links = records[header.format == Format::ildg ? ildg_links : scidac_links];
  header.links_at = links.start;
  if (header.format == Format::ildg && records.has(ildg_format)) {
    describe_ildg(records, header);
  } else if (header.format == Format::scidac || records.has(scidac_file)) {
    describe_scidac(records, header);
  } else {
    describe_bare(links.length, bare_dims, header);
  }
  expect_link_bytes(header, links.length);

  if (records.has(scidac_checksum)) {
    header.checksums = Checksums{records.element(scidac_checksum, "suma").hexadecimal(),
                                 records.element(scidac_checksum, "sumb").hexadecimal()};
  }
  if (records.has(xlf_info)) header.plaquette = xlf_plaquette(records);
  return header;
}

/// ILDG is written as Chroma and MILC write it, with the SciDAC records around it.
Frame lime_frame(Header const& header) {
  auto const [x, y, z, t] = header.dims.along;
  char const precision = header.storage.precision == 32 ? 'F' : 'D';
  std::string const creator = "<info>locus-lattice</info>";
  Frame frame;
  frame.before = xml_record(scidac_file, opens,
                            fmt::format("<scidacFile><version>1.1</version><spacetime>4</spacetime>"
                                        "<dims>{} {} {} {}</dims><volfmt>0</volfmt></scidacFile>",
                                        x, y, z, t));
  frame.before += xml_record("scidac-file-xml", closes, creator);
  frame.before +=
      xml_record(scidac_record, opens,
                 fmt::format("<scidacRecord><version>1.1</version><date>unknown</date><recordtype>0"
                             "</recordtype><datatype>QDP_{0}3_ColorMatrix</datatype><precision>{0}"
                             "</precision><colors>3</colors><spins>1</spins><typesize>{1}</typesize>"
                             "<datacount>4</datacount></scidacRecord>",
                             precision, header.storage.link_bytes()));
  frame.before += xml_record("scidac-record-xml", inside, creator);
  if (header.format == Format::ildg) {
    frame.before +=
        xml_record(ildg_format, inside,
                   fmt::format(R"(<ildgFormat xmlns="http://www.lqcd.org/ildg"><version>1.0</version>)"
                               "<field>su3gauge</field><precision>{}</precision>"
                               "<lx>{}</lx><ly>{}</ly><lz>{}</lz><lt>{}</lt></ildgFormat>",
                               header.storage.precision, x, y, z, t));
  }
  frame.before += record_header(header.format == Format::ildg ? ildg_links : scidac_links,
                                link_bytes(header.dims, header.storage), header.checksums ? inside : closes);
  if (auto const& sums = header.checksums) {
    frame.after =
        xml_record(scidac_checksum, closes,
                   fmt::format("<scidacChecksum><version>1.0</version><suma>{:x}</suma><sumb>{:x}</sumb>"
                               "</scidacChecksum>",
                               sums->front(), sums->back()));
  }
  return frame;
}

}  // namespace locus::gauge
