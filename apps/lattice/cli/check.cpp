#include <fmt/core.h>

#include <locus/app/error.hpp>
#include <locus/app/output_file.hpp>
#include <locus/app/printable.hpp>
#include <locus/app/progress.hpp>
#include <locus/app/standard_output.hpp>

#include <cmath>
#include <filesystem>
#include <set>

#include "cli/commands.hpp"
#include "engine/gauge_field.hpp"
#include "report/report.hpp"

namespace locus::gauge {
namespace {

constexpr std::string_view name_marker = "{}";

/// Rank 0's output file. `--json cfg.*`, with the output's name forgotten, must not cost a configuration,
/// even a damaged one: so an existing file is replaced only if it is empty or starts like the output.
class Output {
 public:
  Output(std::string const& path, char const* kind, std::string_view start, Communicator const& ranks)
      : ranks_(ranks) {
    ranks.together([&] {
      if (ranks.rank() != 0) return;
      std::error_code absent;
      if (!app::is_standard_output(path) && std::filesystem::is_regular_file(path, absent) &&
          !starts_with(path, start)) {
        throw app::Error(
            fmt::format("{}: exists and is not a {} file, so it is not replaced; give the output a name "
                        "of its own",
                        path, kind));
      }
      file_.emplace(path);
    });
  }

  void write(std::function<std::string()> const& content) {
    ranks_.together([&] {
      if (!file_) return;
      file_->write(content());
      file_->commit();
    });
  }

 private:
  static bool starts_with(std::string const& path, std::string_view start) try {
    app::InputFile const file(path);
    return start.starts_with(file.read(0, std::min<std::int64_t>(file.size(), std::ssize(start))));
  } catch (app::Failure const&) {
    return false;
  }

  Communicator ranks_;
  std::optional<app::OutputFile> file_;
};

std::string picture_path(std::string pattern, FileReport const& file) {
  std::size_t const marker = pattern.find(name_marker);
  return marker == std::string::npos ? pattern : pattern.replace(marker, name_marker.size(), file.name());
}

void refuse_clashing_outputs(CheckArguments const& arguments, std::vector<FileReport> const& files) {
  if (arguments.picture.empty()) return;
  auto const plain = [](std::string const& path) {
    return app::is_standard_output(path) ? "-" : std::filesystem::absolute(path).lexically_normal().string();
  };
  std::set<std::string> paths;
  if (!arguments.json.empty()) paths.insert(plain(arguments.json));
  for (FileReport const& file : files) {
    std::string const path = picture_path(arguments.picture, file);
    if (paths.insert(plain(path)).second) continue;
    throw app::Error(path +
                     ": would be written twice; each output needs its own name, and in --picture {} stands "
                     "for the name of the file");
  }
}

[[noreturn]] void refuse_link(Measurement const& measurement) {
  Spot const& link = measurement.observables.unitarity;
  Verdict const verdict = judge(measurement);
  bool const checksum_fails = !verdict.failed.empty() && verdict.failed.front() == "checksum";
  throw RankFailure(0, fmt::format("link {} at site {} is not finite{}", direction_names[link.component],
                                   to_string(link.site), checksum_fails ? ", and the checksum fails" : ""));
}

/// With a disk for each node, one name may be several files. The ranks would then wait for different things.
void require_same_file(Header const& header, Communicator const& ranks) {
  Frame const frame = facts(header.format).frame(header);
  auto const all = ranks.gathered(std::hash<std::string>{}(frame.before + frame.after));
  for (int rank = 1; rank < ranks.size(); ++rank)
    if (all[rank] != all[0])
      throw RankFailure(rank, fmt::format("ranks 0 and {} find different files under this name", rank));
}

/// Keeps the field's memory from one file to the next.
class Checker {
 public:
  Checker(std::optional<Site> const& bare_dims, Communicator const& ranks)
      : bare_dims_(bare_dims), ranks_(ranks) {}

  /// Throws a RankFailure if the file cannot be read.
  Measurement measure(std::string const& path) {
    Measurement result;
    Header& header = result.header;
    std::optional<app::InputFile> file;
    ranks_.together([&] { header = read_header(file.emplace(path), bare_dims_); });
    require_same_file(header, ranks_);
    if (!field_ || field_->dims() != header.dims) field_.emplace(header.dims, ranks_);

    ReadLinks const read = links_of(*file, header);
    result.checksums = field_->load(header, read);
    if (header.endian_is_guess && header.checksums) {
      std::uint32_t const stored = header.checksums->front();
      if (result.checksums[0] != stored && result.checksums[1] == stored) {
        header.storage.endian = Endian::little;
        result.checksums = field_->load(header, read);
      }
    }
    result.observables = field_->observe();
    if (std::isnan(result.observables.unitarity.value)) refuse_link(result);
    return result;
  }

  /// Of the file that was measured last.
  Sections sections(Spot const& through) const {
    return field_->sections(through);
  }  // NOLINT(*-optional-access)

 private:
  std::optional<Site> bare_dims_;
  Communicator ranks_;
  std::optional<GaugeField> field_;
};

void check_files(std::vector<FileReport>& files, CheckArguments const& arguments, Communicator const& ranks) {
  Checker checker(arguments.bare_dims, ranks);
  app::Progress progress("files");
  for (std::int64_t done = 0; FileReport & file : files) {
    if (ranks.rank() == 0) progress(done++, std::ssize(files));
    std::optional<Output> png;
    if (!arguments.picture.empty())
      png.emplace(picture_path(arguments.picture, file), "PNG", "\x89PNG", ranks);
    try {
      file.measurement = checker.measure(file.path);
    } catch (RankFailure const& error) {
      file.error = error.what();
      continue;
    }
    file.verdict = judge(file.measurement);
    if (!png) continue;
    Sections const sections = checker.sections(file.measurement.observables.charge_peak());
    png->write([&] { return picture(file.name(), sections); });
  }
}

}  // namespace

Outcome check_command(CheckArguments const& arguments, Communicator const& ranks) {
  std::vector<FileReport> files;
  for (std::string const& path : arguments.files) files.emplace_back().path = path;
  ranks.together([&] { refuse_clashing_outputs(arguments, files); });
  std::optional<Output> json_file;
  if (!arguments.json.empty() && !app::is_standard_output(arguments.json))
    json_file.emplace(arguments.json, "JSON", "{", ranks);

  check_files(files, arguments, ranks);

  Outcome outcome;
  for (FileReport const& file : files) {
    if (!file.is_read()) outcome.err += fmt::format("{}: {}\n", app::printable(file.path), file.error);
    ExitStatus const status = !file.is_read()               ? wrong_usage_or_input
                              : file.verdict.failed.empty() ? fine
                                                            : check_failed;
    outcome.status = std::max(outcome.status, status);
  }
  bool const is_single = files.size() == 1;
  if (is_single && !files.front().is_read()) return outcome;

  Ensemble const ensemble = mark_outliers(files);
  auto const json = [&] { return is_single ? file_json(files.front()) : ensemble_json(files, ensemble); };
  if (json_file) json_file->write(json);
  if (app::is_standard_output(arguments.json)) {
    outcome.out = json();
  } else if (!app::is_standard_output(arguments.picture)) {
    outcome.out = is_single ? file_table(files.front()) : ensemble_table(files, ensemble);
  }
  return outcome;
}

}  // namespace locus::gauge
