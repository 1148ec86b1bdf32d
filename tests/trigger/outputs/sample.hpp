#pragma once

// A menu, its inputs, and what a plain run of them gives.

#include "trigger/outputs/run_test.hpp"

#include <set>

namespace locus::test {

inline trigger::Menu const& menu() {
  static trigger::Menu const menu = trigger::Menu::from_text(R"toml(
[input]
weight = "MET_phi"
[[line]]
name = "Muon"
for = "m in Muon"
cut = "m.pt > 24"
maximize = "m.pt"
[[line]]
name = "Z → μμ"
for = "a, b in combinations(Muon, 2)"
cut = "70 < mass(a, b) < 110"
minimize = "abs(mass(a, b) - 91)"
[[line]]
name = "Z/ee"
for = "a, b, c, d in combinations(Jet, 4)"
cut = "d.pt > 25"
[[line]]
name = "Z_ee"
when = "event % 1500 == 7"
[[stream]]
name = "Rare"
lines = ["Z → μμ", "Z_ee"]
)toml");
  return menu;
}

inline trigger::Input generated(std::int64_t events, std::uint64_t seed) {
  return {"events " + std::to_string(seed), trigger::generate_events_in_memory({events, seed, "", 1, {}})};
}

inline std::vector<trigger::Input> const& inputs() {
  static std::vector<trigger::Input> const inputs{generated(1700, 1), generated(0, 2), generated(1501, 3)};
  return inputs;
}

inline Table all_events() {
  Table all;
  for (trigger::Input const& input : inputs())
    for (auto const& [name, rows] : read_table(*input.file, all_columns(*input.file)))
      all[name].insert(all[name].end(), rows.begin(), rows.end());
  return all;
}

inline trigger::Result const& reference() {
  static trigger::Result const result = run(menu(), inputs(), {true});
  return result;
}

/// The rows of the events that pass one of `lines`.
inline Table chosen(Table const& table, std::vector<int> const& lines) {
  std::set<std::int64_t> positions;
  for (int const line : lines)
    for (trigger::BestCandidate const& row : reference().lines[line].best) positions.insert(row.position);
  Table kept;
  for (auto const& [name, rows] : table)
    for (std::int64_t const position : positions) kept[name].push_back(rows[position]);
  return kept;
}

}  // namespace locus::test
