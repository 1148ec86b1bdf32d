#pragma once

#include "trigger/io/event_rows.hpp"
#include "trigger/lhcb/functor_lines.hpp"

#include <locus/trigger/memory_events.hpp>
#include <locus/trigger/run.hpp>

#include <numeric>
#include <random>

namespace locus::test {

using trigger::MemoryEvents;
using trigger::Menu;

inline trigger::Result run_best(Menu const& menu, std::vector<trigger::Input> const& inputs,
                                std::int64_t batch_size = 0) {
  trigger::RunOptions options;
  options.find_best = true;
  options.batch_size = batch_size;
  return trigger::run(menu, inputs, options);
}

inline std::string best_text(trigger::LineResult const& line) {
  std::string text;
  for (auto const& best : line.best) {
    text += std::to_string(best.position) + ' ' + std::to_string(line.objects > 0 ? best.index[0] : -1) +
            ' ' + std::to_string(best.score) + '\n';
  }
  return text;
}

TEST(FunctorLine, EqualsItsTomlFormOverTwoInputsInAnyBatches) {
  constexpr int events = 3000, split = 1234;
  // Three values belong to no event, most events are empty, one fills several tiles, and scores tie.
  std::mt19937 random(3);
  std::vector<int> offsets{3};
  for (int event = 0; event < events; ++event)
    offsets.push_back(offsets.back() + (event == 77      ? 5000
                                        : event % 3 == 1 ? static_cast<int>(random() % 9)
                                                         : 0));
  std::vector<double> values(offsets.back() + 2);
  for (double& value : values) value = static_cast<double>(random() % 6);
  std::vector<std::uint32_t> words(std::size_t{10} * (events - split), 9);
  for (int event = split; event < events; ++event) words[10 * (event - split) + 8] = event;

  auto const input = [&](int begin, int end) {
    std::vector<int> position(end - begin);
    std::iota(position.begin(), position.end(), begin);
    MemoryEvents branches(end - begin);
    branches.add("at", position).add("P_x", values, std::vector(&offsets[begin], &offsets[end] + 1));
    if (begin == 0) return branches.add_numbers(1, 50).finish();
    return branches.add_odin(words, 7).add("Record_checksum", position).finish();  // As a skim of MDF.
  };
  std::vector<trigger::Input> const inputs{input(0, split), input(split, events)};

  std::string const first = "[[line]]\nname = 'Toml'\nwhen = 'at < 2000'\n";
  Menu compiled = Menu::from_text(first);
  Line const line = value_line(offsets, values);
  compiled.add_line({"High", 0.7, 0.9}, line);
  compiled.add_line({"Low", 1, 2, "passes('Toml')", false}, line);
  compiled.add_line({"Third", 0.5}, third_event_line(events));
  std::string const loop = "\nfor = 'p in P'\ncut = 'p.x >= at % 5'\n";
  auto const expected = run_best(
      Menu::from_text(first + "[[line]]\nname = 'High'\nprescale = 0.7\npostscale = 0.9\nmaximize = 'p.x'" +
                      loop + "[[line]]\nname = 'Low'\npostscale = 2\nwhen = 'at < 2000'\nminimize = 'p.x'" +
                      loop + "[[line]]\nname = 'Third'\nprescale = 0.5\nwhen = 'at % 3 == 0'"),
      inputs);
  for (int const batch_size : {0, 1, 100}) {
    auto const result = run_best(compiled, inputs, batch_size);
    EXPECT_EQ(result.accepted, expected.accepted);
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_GT(expected.lines[i].passed, 100);
      EXPECT_EQ(result.lines.at(i).candidates, expected.lines[i].candidates);
      EXPECT_EQ(best_text(result.lines[i]), best_text(expected.lines[i])) << i;
    }
  }
  EXPECT_EQ(trigger::run(compiled, inputs).lines.at(1).candidates, expected.lines[1].candidates);
  EXPECT_EQ(compiled.check(), (std::vector<std::string>{"at", "event"}));
}

TEST(FunctorLine, RunsWithoutBranchesCandidatesOrEvents) {
  for (int const events : {0, 10}) {
    Menu menu;
    menu.add_line({"Empty"}, value_line(std::vector(events + 1, 0), {}));
    menu.add_line({"Third"}, third_event_line(events));
    auto const result = run_best(menu, {MemoryEvents(events).finish()});
    EXPECT_EQ(result.events, events);
    EXPECT_EQ(result.lines.at(0).passed, 0);
    EXPECT_EQ(result.lines.at(1).passed, events == 0 ? 0 : 4);
  }
}

TEST(FunctorLine, WrongSizesAreRefusedWithTheNumbers) {
  std::vector<double> const four(4);
  EXPECT_ERROR(value_line({}, four), "make_line: there are no offsets");
  EXPECT_ERROR(value_line({-1, 2}, four), "offset 0 is -1, which is negative");
  EXPECT_ERROR(value_line({0, 3, 2, 4}, four), "offset 2 is 2, less than the 3 before it");
  EXPECT_ERROR(value_line({0, 4, 5}, four), "offset 2 is 5, but there are only 4 objects");
  EXPECT_THROW(third_event_line(-1), std::invalid_argument);

  Menu menu;
  menu.add_line({"L"}, value_line({0, 1, 4}, four));
  EXPECT_ERROR(menu.add_line({"L"}, third_event_line(2)), "'L' has the name of another line");
  EXPECT_ERROR(menu.add_line({"M"}, nullptr), "'M' is null");
  EXPECT_ERROR(run_best(menu, {MemoryEvents(3).finish()}), "has data for 2 events, but the inputs hold 3");

  EXPECT_ERROR(MemoryEvents(3).add("x", four), "branch 'x' has 4 values for 3 events");
  EXPECT_ERROR(MemoryEvents(4).add("x", four).add("x", four), "branch 'x' is given twice");
  EXPECT_ERROR(MemoryEvents(2).add("P_x", four, std::vector{0, 4}), "has 2 offsets");
  EXPECT_ERROR(MemoryEvents(1).add("P_x", four, std::vector{0, 5}), "'P_x': offset 1 is 5");
  EXPECT_ERROR(MemoryEvents(2).add_odin(std::vector(10, 0U), 7), "10 ODIN words are not ten for each of 2");
  EXPECT_ERROR(MemoryEvents(1).add_odin(std::vector(10, 0U), 5), "must be 6 or 7, not 5");
}

}  // namespace locus::test
