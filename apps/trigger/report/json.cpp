#include <locus/trigger/result.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <ostream>

namespace locus::trigger {
namespace {

constexpr int format_version = 1;

// Rows can be many millions, so they go out as they are formatted and never form a document in memory.
void write_rows(LineResult const& line, std::ostream& out) {
  fmt::memory_buffer text;
  auto const flush = [&] {
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
    text.clear();
  };
  auto const end = fmt::appender(text);
  char const* separator = "";
  for (BestCandidate const& row : line.best) {
    fmt::format_to(end, FMT_COMPILE("{}[{},["), std::exchange(separator, ","), row.position);
    for (int k = 0; k < line.objects; ++k)
      fmt::format_to(end, FMT_COMPILE("{}{}"), k > 0 ? "," : "", row.index[k]);
    if (!std::isfinite(row.score))
      fmt::format_to(end, FMT_COMPILE("],null]"));
    else if (row.score == std::trunc(row.score) && std::fabs(row.score) < 1e15)
      fmt::format_to(end, FMT_COMPILE("],{}.0]"), row.score);
    else
      fmt::format_to(end, FMT_COMPILE("],{}]"), row.score);
    if (text.size() > 1U << 16U) flush();
  }
  flush();
}

}  // namespace

void write_json(Result const& result, std::ostream& out) {
  out << fmt::format(R"({{"format_version":{},"events":{},"accepted":{},"lines":[)", format_version,
                     result.events, result.accepted);
  char const* separator = "\n";
  for (LineResult const& line : result.lines) {
    out << fmt::format(R"({}{{"name":{},"passed":{},"candidates":{})", std::exchange(separator, ",\n"),
                       nlohmann::json(line.name).dump(), line.passed, line.candidates);
    if (result.has_best) {
      out << R"(,"best":[)";
      write_rows(line, out);
      out << ']';
    }
    out << '}';
  }
  out << "]}\n";
}

}  // namespace locus::trigger
