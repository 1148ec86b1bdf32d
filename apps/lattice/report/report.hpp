#pragma once

// Verdicts on measurements, and the forms in which they are shown.

#include <optional>
#include <string>
#include <vector>

#include "measurement.hpp"

namespace locus::gauge {

struct ChecksumCheck {
  char const* key;
  std::uint32_t stored;
  std::uint32_t computed;

  bool ok() const { return stored == computed; }
};

struct HeaderCheck {
  char const* key;
  double stored;
  double computed;

  /// Writers that worked in single precision are right to about 1e-7.
  static constexpr double tolerance = 1e-6;
  bool ok() const { return stored - computed <= tolerance && computed - stored <= tolerance; }
};

struct Verdict {
  std::vector<ChecksumCheck> checksums;
  std::vector<HeaderCheck> header;
  std::vector<std::string> failed;  ///< The names of the checks that failed.
  std::vector<std::string> notes;   ///< Likely explanations of whatever is amiss.
};

Verdict judge(Measurement const& measurement);

struct FileReport {
  std::string path;
  std::string error;  ///< Why the file cannot be read. If so, the rest is empty.
  Measurement measurement;
  Verdict verdict;
  std::vector<std::string>
      outlying;  ///< The keys of the quantities in which it stands out from the ensemble.

  bool is_read() const { return error.empty(); }
  std::string name() const { return path.substr(path.rfind('/') + 1); }
};

/// A number by which the files of an ensemble are compared.
struct Quantity {
  char const* key;
  char const* heading;
  char const* format;
  double (*of)(Observables const&);
  bool is_logarithmic = false;  ///< Compared by its order of magnitude.
};

std::vector<Quantity> const& ensemble_quantities();

inline constexpr std::size_t fewest_files_for_outliers = 5;
inline constexpr char const* other_extents = "dims";
inline constexpr char const* repeated_field = "duplicate";

struct Ensemble {
  Site dims{};                  ///< The commonest extents. Only files that have them are compared.
  std::size_t members = 0;      ///< How many different fields have them.
  std::vector<double> medians;  ///< By quantity; empty without members.
};

/// Compares the files that were read, and fills in their `outlying`.
Ensemble mark_outliers(std::vector<FileReport>& files);

/// Everything about one file that was read.
std::string file_table(FileReport const& file);
/// A row for each file.
std::string ensemble_table(std::vector<FileReport> const& files, Ensemble const& ensemble);

std::string file_json(FileReport const& file);
std::string ensemble_json(std::vector<FileReport> const& files, Ensemble const& ensemble);

/// A PNG file.
std::string picture(std::string const& title, Sections const& sections);

}  // namespace locus::gauge
