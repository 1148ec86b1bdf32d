#include <locus/trigger/result.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <utility>

namespace locus::trigger {
namespace {

constexpr int format_version = 1;
constexpr std::size_t piece_bytes = std::size_t{1} << 16U;

void append_row(fmt::appender end, BestCandidate const& row, int objects) {
  fmt::format_to(end, FMT_COMPILE("[{},["), row.position);
  for (int k = 0; k < objects; ++k) fmt::format_to(end, FMT_COMPILE("{}{}"), k > 0 ? "," : "", row.index[k]);
  if (!std::isfinite(row.score))
    fmt::format_to(end, FMT_COMPILE("],null]"));
  else if (row.score == std::trunc(row.score) && std::fabs(row.score) < 1e15)
    fmt::format_to(end, FMT_COMPILE("],{}.0]"), row.score);
  else
    fmt::format_to(end, FMT_COMPILE("],{}]"), row.score);
}

}  // namespace

// Rows can be many millions, so they go out as they are formatted and never form a document in memory.
void write_json(Result const& result, std::function<void(std::string_view)> const& write) {
  fmt::memory_buffer text;
  auto const end = fmt::appender(text);
  fmt::format_to(end, R"({{"format_version":{},"events":{},"accepted":{},"lines":[)", format_version,
                 result.events, result.accepted);
  char const* separator = "\n";
  for (LineResult const& line : result.lines) {
    fmt::format_to(end, R"({}{{"name":{},"passed":{},"candidates":{}{})", std::exchange(separator, ",\n"),
                   nlohmann::json(line.name).dump(), line.passed, line.candidates,
                   result.has_best ? R"(,"best":[)" : "");
    for (BestCandidate const& row : line.best) {
      if (&row != line.best.data()) text.push_back(',');
      append_row(end, row, line.objects);
      if (text.size() < piece_bytes) continue;
      write({text.data(), text.size()});
      text.clear();
    }
    fmt::format_to(end, "{}}}", result.has_best ? "]" : "");
  }
  fmt::format_to(end, "]}}\n");
  write({text.data(), text.size()});
}

}  // namespace locus::trigger
