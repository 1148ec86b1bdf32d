#pragma once

#include <locus/trigger/input.hpp>
#include <locus/trigger/menu.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace locus::trigger::test {

using Ints = std::vector<std::int64_t>;
using Floats = std::vector<double>;

/// What the engine gives for a menu.
struct Evaluated {
  /// For each expression, its value in each event; `ints` only if it is no float.
  std::vector<Floats> floats;
  std::vector<Ints> ints;
  /// For each line, 1 or 0 in each event.
  std::vector<Ints> passed;
  /// For each histogram: its bins, then below, above and NaN.
  std::vector<Ints> entries;
};

Evaluated evaluate(Menu const& menu, std::vector<std::string> const& expressions,
                   std::vector<Input> const& inputs, std::int64_t batch_size = 0);

inline Menu menu_of(std::string const& text) { return Menu::from_text(text, "menu.toml"); }

/// The message with which a menu is refused for an input, or "accepted".
std::string refusal(std::string const& menu, Input const& input);

/// A branch of a file, read without a menu: for each event its values, or its one value.
std::vector<Floats> read_branch(Input const& input, std::string const& name);

}  // namespace locus::trigger::test
