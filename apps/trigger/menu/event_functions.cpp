// What an expression can ask about the event as a whole: its ODIN bank, its numbers, and other lines'
// decisions.

#include "menu/checker.hpp"
#include "menu/identity.hpp"
#include "menu/odin.hpp"
#include "menu/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace locus::trigger {

std::optional<Value> Checker::from_odin(std::string const& field, std::size_t offset) {
  static std::vector<std::string> const names = odin_field_names();
  bool const is_known = std::count(names.begin(), names.end(), field) > 0;
  if (branches_.is_open()) {
    if (!is_known) return std::nullopt;
    Value words = fields_.event_value(menu_.odin ? menu_.odin->words.value : odin_words_branch, offset);
    words.type = Type::integer;
    return words;
  }
  if (find_odin(menu_, branches_)) {
    if (is_known) return odin_field(field, offset, menu_, branches_, selection_);
    throw ExpressionError(offset,
                          fmt::format("the ODIN bank has no field '{}'{}", field, suggestion(field, names)));
  }
  if (!is_known) return std::nullopt;
  throw ExpressionError(offset, fmt::format("{} has no ODIN bank of a known version; {}",
                                            branches_.file_name(), odin_version_advice(odin_words_branch)));
}

Value Checker::event_number(Token const& function) {
  IdentitySources const sources = identity_sources(menu_, branches_);
  bool const is_run = function.text == "run_number";
  bool const is_event = function.text == "event_number";
  if (sources.has_odin && (is_run || is_event))
    if (auto const value = from_odin(std::string(function.text), function.offset)) return *value;
  if (is_event && sources.is_by_position)
    return operators_.always(Type::integer, graph_.make({Node::Kind::event_position}));
  std::string const& branch = is_run ? sources.run : is_event ? sources.event : sources.lumi;
  if (!branches_.is_open() && !branches_.has_integer(branch))
    return {Type::integer, graph_.integer(0), graph_.integer(0)};
  return operators_.always(Type::integer, fields_.event_value(branch, function.offset).expr);
}

void Checker::define_line(std::string const& name, Candidates const& line) {
  if (line.loop.collections.empty())
    decisions_.emplace(name, line.passes);
  else
    decisions_.emplace(name, graph_.reduce(Reduction::any, line.loop, 0, line.passes, graph_.integer(1)));
}

Value Checker::decision(Syntax const& argument) {
  Token const& token = argument.token;
  if (argument.kind != Syntax::Kind::literal || token.kind != Token::Kind::string)
    throw ExpressionError(token.offset, "passes takes a line's name in quotes, as in passes('SingleMuon')");
  std::string const name = unquoted(token);
  if (auto const found = decisions_.find(name); found != decisions_.end())
    return operators_.always(Type::boolean, found->second);

  std::vector<std::string> known;
  known.reserve(menu_.lines.size());
  for (LineDefinition const& line : menu_.lines) known.push_back(line.name.value);
  if (std::count(known.begin(), known.end(), name) == 0)
    throw ExpressionError(token.offset,
                          fmt::format("there is no line '{}'{}", name, suggestion(name, known)));
  throw ExpressionError(
      token.offset, fmt::format("line '{}' is not decided yet: a line can use only earlier lines, so never "
                                "itself, and an [[object]] none",
                                name));
}

}  // namespace locus::trigger
