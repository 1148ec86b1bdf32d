#pragma once

#include "menu/definition.hpp"
#include "menu/lexer.hpp"

#include <set>

namespace locus::trigger {

/// The `wanted` lines, and those whose decisions they may ask for with `passes`. The menu must be sound.
inline std::vector<bool> with_seeds(MenuDefinition const& menu, std::vector<bool> wanted) {
  std::set<std::string> named;
  auto const note = [&](std::optional<Text> const& text) {
    if (!text) return;
    for (Token const& token : tokenize(text->value))
      if (token.kind == Token::Kind::string) named.insert(unquoted(token));
  };
  for (NamedExpression const& definition : menu.definitions) note(definition.body);
  for (FieldDefinition const& field : menu.fields) note(field.value);
  for (std::size_t number = menu.lines.size(); number-- > 0;) {
    LineDefinition const& line = menu.lines[number];
    wanted[number] = wanted[number] || named.count(line.name.value) > 0;
    if (wanted[number])
      for (auto const* text : {&line.when, &line.cut, &line.score}) note(*text);
  }
  return wanted;
}

}  // namespace locus::trigger
