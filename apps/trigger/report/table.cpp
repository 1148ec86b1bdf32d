#include <locus/trigger/result.hpp>

#include "report/printable.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace locus::trigger {
namespace {

void write_rows(LineResult const& line, std::ostream& out) {
  if (!line.best.empty()) out << fmt::format("\nBest candidates of {}\n", printable(line.name));
  for (BestCandidate const& row : line.best) {
    out << fmt::format("  event {}", row.position);
    if (line.objects > 0) out << fmt::format(": [{}]", fmt::join(row.index, row.index + line.objects, ", "));
    out << (std::isnan(row.score) ? "\n" : fmt::format(", score {:g}\n", row.score));
  }
}

}  // namespace

void write_table(Result const& result, std::ostream& out) {
  std::string const any_line = "Any line";
  std::size_t width = any_line.size();
  for (LineResult const& line : result.lines) width = std::max(width, line.name.size());

  auto const row = [&](std::string const& name, auto const& passed, auto const& share,
                       auto const& candidates) {
    std::string text =
        fmt::format("{:<{}} {:>12} {:>10} {:>14}", printable(name), width, passed, share, candidates);
    out << text.erase(text.find_last_not_of(' ') + 1) << '\n';
  };
  auto const share = [&](std::int64_t passed) -> std::string {
    if (result.events == 0) return "-";
    double const percent = 100 * static_cast<double>(passed) / static_cast<double>(result.events);
    return percent > 0 && percent < 0.001 ? fmt::format("{:.1e}%", percent) : fmt::format("{:.3f}%", percent);
  };

  row("Line", "Passed", "Share", "Candidates");
  for (LineResult const& line : result.lines)
    row(line.name, line.passed, share(line.passed), line.candidates);
  out << '\n';
  row(any_line, result.accepted, share(result.accepted), "");
  row("Events", result.events, "", "");
}

void write_best(Result const& result, std::ostream& out) {
  for (LineResult const& line : result.lines) write_rows(line, out);
}

}  // namespace locus::trigger
