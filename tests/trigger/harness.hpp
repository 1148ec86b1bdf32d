#pragma once

#include <locus/trigger/run.hpp>

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace locus::trigger::test {

/// Runs a menu, finding best candidates, on files given as the text of JSON Lines.
Result run_files(std::string const& menu, std::vector<std::string> const& files, std::int64_t batch_size = 0);

inline Result run_text(std::string const& menu, std::string const& events, std::int64_t batch_size = 0) {
  return run_files(menu, {events}, batch_size);
}

/// Runs a menu of one line, which has these keys.
inline LineResult run_line(std::string const& keys, std::string const& events) {
  return run_text("[[line]]\nname = 'L'\n" + keys, events).lines.at(0);
}

/// The best candidates, as the JSON has them.
std::string best_text(LineResult const& line);

std::string json_text(Result const& result);

/// The message with which a menu is refused, or "accepted".
std::string refusal(std::string const& menu, std::string const& events);

}  // namespace locus::trigger::test
