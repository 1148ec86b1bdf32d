#include <fmt/core.h>

#include "report/report.hpp"

namespace locus::gauge {
namespace {

/// Rounding stays below this, even in a field that was evolved in single precision.
constexpr double unitarity_limit = 1e-4;

/// Some writers state the sum over colours, planes or sites in place of the mean.
std::optional<std::string> explain_normalisation(HeaderCheck const& check, Site const& dims) {
  auto const volume = static_cast<double>(Lattice<4>(dims).volume());
  for (double const sites : {1.0, volume}) {
    for (int const factor : {1, 3, 6, 18}) {
      if (!HeaderCheck{check.key, check.stored / (factor * sites), check.computed}.ok()) continue;
      return fmt::format(
          "The stored plaquette is {}{} times the computed one: its writer normalised it differently.",
          factor, sites == 1 ? "" : " x volume");
    }
  }
  return std::nullopt;
}

std::string explain_unitarity(Measurement const& measurement) {
  Observables const& found = measurement.observables;
  Spot const& worst = found.unitarity;
  std::int64_t const slices = measurement.header.dims[time_axis];
  if (found.bulk_unitarity > unitarity_limit || slices <= 2) {
    return fmt::format("Link {} at {} is far from unitary: the field is damaged there, or not in SU(3).",
                       direction_names[worst.component], to_string(worst.site));
  }
  bool const looks_open =
      worst.value == 1 && worst.component == time_axis && worst.site[time_axis] == slices - 1;
  return fmt::format(
      "Links are unitary to {:.1e} but in the first or last time slice. {} would do that, and so "
      "would damage there. All observables take the field as periodic.",
      found.bulk_unitarity, looks_open ? "Open boundaries" : "Schroedinger-functional boundaries");
}

}  // namespace

Verdict judge(Measurement const& measurement) {
  Header const& header = measurement.header;
  Observables const& found = measurement.observables;
  bool const is_unitary = found.unitarity.value <= unitarity_limit;
  Verdict verdict;

  for (int k = 0; k < 2; ++k) {
    char const* key = facts(header.format).checksum_keys[k];
    if (!header.checksums || key == nullptr) continue;
    verdict.checksums.push_back({key, (*header.checksums)[k], measurement.checksums[k]});
    if (!verdict.checksums.back().ok()) verdict.failed = {"checksum"};
  }
  if (!verdict.failed.empty() && is_unitary) {
    verdict.notes.emplace_back(
        "The checksum fails, yet the links are unitary: the stored checksum is wrong, or "
        "whole links or only low bits have changed.");
  }

  if (header.plaquette) verdict.header.push_back({"plaquette", *header.plaquette, found.plaquette});
  if (!verdict.header.empty() && !verdict.header.front().ok()) {
    if (auto const note = explain_normalisation(verdict.header.front(), header.dims))
      verdict.notes.push_back(*note);
  }
  if (header.link_trace) verdict.header.push_back({"link_trace", *header.link_trace, found.link_trace});
  for (HeaderCheck const& check : verdict.header) {
    if (!check.ok()) verdict.failed.emplace_back(check.key);
  }

  if (!is_unitary) verdict.notes.push_back(explain_unitarity(measurement));
  return verdict;
}

}  // namespace locus::gauge
