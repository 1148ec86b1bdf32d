#include "study/study.hpp"

#include "study/best_rows.hpp"

#include <utility>

namespace locus::trigger {

Study::Study(MenuDefinition menu, bool find_best, std::int64_t events)
    : events_(events), result_{0, 0, find_best, {}} {
  for (LineDefinition& line : menu.lines) {
    line.wants_winners = line.wants_winners || find_best;
    result_.lines.push_back({line.name.value});
  }
  menus_.push_back(std::move(menu));
}

void Study::add(std::vector<Outcome> const& round) {
  auto const lines = static_cast<int>(result_.lines.size());
  for (Outcome const& outcome : round) {
    result_.events += outcome.events();
    std::vector<std::uint64_t> accepted(outcome.words());
    for (int line = 0; line < lines; ++line) {
      LineResult& result = result_.lines[line];
      result.objects = outcome.objects(line);
      result.candidates += outcome.candidates(line);
      for (Row word = 0; word < outcome.words(); ++word) {
        accepted[word] |= outcome.passed(line)[word];
        result.passed += __builtin_popcountll(outcome.passed(line)[word]);
      }
    }
    for (std::uint64_t const word : accepted) result_.accepted += __builtin_popcountll(word);
  }
  if (result_.has_best)
    add_best_rows(round, static_cast<double>(result_.events) / static_cast<double>(events_), result_.lines);
}

Result Study::finish() && {
  sort_best_rows(result_.lines);
  return std::move(result_);
}

}  // namespace locus::trigger
