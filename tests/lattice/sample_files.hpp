#pragma once

// A small field as a file of each format.

#include "lattice/harness.hpp"

namespace locus::test {

using Records = std::vector<std::pair<std::string, std::string>>;

/// Without leading zeros.
inline std::string hex(std::uint32_t number) {
  std::ostringstream text;
  text << std::hex << number;
  return text.str();
}

inline std::string element(std::string const& name, std::string const& text) {
  return "<" + name + ">" + text + "</" + name + ">";
}

/// Every record opens a message and none closes one, as in real files.
inline std::string lime_file(Records const& records) {
  std::string file;
  for (auto [type, data] : records) {
    type.resize(128);
    file.append(number_bytes(0x456789ab00018000, 8, true))
        .append(number_bytes(data.size(), 8, true))
        .append(type);
    file.append(data).append((8 - data.size() % 8) % 8, '\0');
  }
  return file;
}

class GaugeFormats : public GaugeTest {
 protected:
  DirectField const field{{6, 4, 2, 4}, 1};

  void expect_field(Json const& got, int precision, int rows = 3) const {
    expect_match(expected_of(field.as_stored(precision, rows)), got);
  }

  Records ildg(int precision) const {
    std::string const format = "<ildgFormat a=\"><lt>4</lt><lx> 6 </lx><ly>4</ly>\n<lz>2</lz>";
    return {{"ildg-format", "\n" + format + element("precision", std::to_string(precision)) + '\0'},
            {"ildg-binary-data", field.bytes(precision, true)}};
  }

  Records scidac(int precision) const {
    std::string const links = field.bytes(precision, true);
    auto const sum = [&](int period) {
      return hex(scidac_checksum(links, std::size_t{9} * precision, period));
    };
    return {{"scidac-private-file-xml", element("dims", "6 4  2 4 ") + '\0'},
            {"scidac-private-record-xml", element("precision", precision == 32 ? "F" : "D")},
            {"scidac-checksum", element("suma", sum(29)) + element("sumb", sum(31))},
            {"scidac-binary-data", links}};
  }

  std::vector<std::string> one_file_of_each() const {
    return {plain_nersc_file(field), lime_file(ildg(32)), lime_file(scidac(64)), field.milc(true),
            field.openqcd(0)};
  }
};

}  // namespace locus::test
