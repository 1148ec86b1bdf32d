#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace locus::trigger {

/// The best candidate of one event that passed a line.
struct BestCandidate {
  /// The event's place in the run, from 0, across the files.
  std::int64_t position;
  /// Each object's index in the file's collection; only the first LineResult::objects count.
  std::int32_t index[4];
  /// NaN if the line has no score, or if no passing candidate has one.
  double score;
};

struct LineResult {
  std::string name;
  /// How many objects a candidate has.
  int objects = 0;
  std::int64_t passed = 0;
  /// The passing candidates in the events that passed.
  std::int64_t candidates = 0;
  /// By position, if RunOptions::find_best was set.
  std::vector<BestCandidate> best{};
};

struct Result {
  std::int64_t events = 0;
  /// The events that pass any line.
  std::int64_t accepted = 0;
  bool has_best = false;
  std::vector<LineResult> lines;
};

/// Gives `write` the result as JSON, piece by piece, in the form that docs/trigger.md describes.
void write_json(Result const& result, std::function<void(std::string_view)> const& write);

/// For people: the counts as a table, and the best candidates as a list.
void write_table(Result const& result, std::ostream& out);
void write_best(Result const& result, std::ostream& out);

}  // namespace locus::trigger
