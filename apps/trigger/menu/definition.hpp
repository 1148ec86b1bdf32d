#pragma once

#include "menu/source.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace locus::trigger {

using Constant = std::variant<bool, std::int64_t, double>;

struct AliasDefinition {
  std::string name;
  Text branch;
};

struct ObjectDefinition {
  Text name;
  Text loop;
  std::optional<Text> cut;
};

struct ScaleDefinition {
  double value = 1;
  Position position;
};

struct LineDefinition {
  Text name;
  std::optional<Text> when, loop, cut, score;
  bool maximize = false;
  ScaleDefinition prescale, postscale;
};

/// The tables of a menu file, with the expressions still as text.
struct MenuDefinition {
  Source source;
  std::string tree{};
  std::optional<Text> run{}, id{};
  std::vector<Text> massless{};
  std::vector<AliasDefinition> aliases{};
  std::map<std::string, Constant> constants{};
  std::vector<ObjectDefinition> objects{};
  std::vector<LineDefinition> lines{};
};

MenuDefinition read_definition(Source source);

/// Applies `NAME=VALUE` to one of the constants.
void set_constant(MenuDefinition& menu, std::string const& assignment);

}  // namespace locus::trigger
