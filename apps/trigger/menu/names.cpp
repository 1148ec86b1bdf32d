// What a name means: a loop variable, constant, [[object]], branch or prefix, in that order.

#include "menu/checker.hpp"
#include "menu/suggest.hpp"

#include <fmt/format.h>

namespace locus::trigger {

using Kind = Syntax::Kind;

int Checker::variable(std::string const& name) const {
  int place = static_cast<int>(variables_.size()) - 1;
  while (place >= 0 && variables_[place].name != name) --place;
  return place;
}

void Checker::define_object(std::string const& name, int parent, Expr cut) {
  objects_[name] = selection_.add({selection_.collections[parent].source, parent, cut});
}

void Checker::wrong_kind(Token const& name, std::string const& wanted) const {
  std::string const text(name.text);
  auto const refuse = [&](std::string const& what) {
    return ExpressionError(name.offset, fmt::format("expected {}, but '{}' is {}", wanted, text, what));
  };
  std::string const collection_uses =
      fmt::format("a collection: loop over it with 'for', or write len({0}) or {0}[0].pt", text);
  if (variable(text) >= 0) throw refuse(fmt::format("an object, with fields such as {}.index", text));
  if (constants_.count(text) > 0) throw refuse("a constant");
  if (objects_.count(text) > 0 || branches_.is_shapeless(text)) throw refuse(collection_uses);
  if (Branch const* branch = branches_.find(text))
    throw refuse(branch->is_list ? "a branch; its collection is named by what precedes the '_'"
                                 : "an event value");
  if (branches_.list_of(text) != nullptr) throw refuse(collection_uses);
  if (branches_.has_prefix(text))
    throw refuse(
        fmt::format("a single object, with fields such as {}.{}", text, branches_.fields(text).front()));
  if (announced_.count(text) > 0) throw refuse("not yet defined: an [[object]] can use only earlier ones");

  std::vector<std::string> known;
  for (Variable const& bound : variables_) known.push_back(bound.name);
  for (auto const& entry : constants_) known.push_back(entry.first);
  for (auto const& entry : objects_) known.push_back(entry.first);
  known.insert(known.end(), {"True", "False", "and", "or", "not"});
  for (std::string& branch : branches_.names()) known.push_back(std::move(branch));
  throw ExpressionError(name.offset, fmt::format("unknown name '{}', in neither the menu nor {}{}", text,
                                                 branches_.file_name(), suggestion(text, known)));
}

Value Checker::named_value(Token const& name) {
  std::string const text(name.text);
  if (variable(text) < 0) {
    if (auto const constant = constants_.find(text); constant != constants_.end()) return constant->second;
    if (objects_.count(text) == 0 && !branches_.is_shapeless(text) &&
        (branches_.is_open() || branches_.find(text) != nullptr))
      return fields_.event_value(text, name.offset);
  }
  wrong_kind(name, "a number");
}

int Checker::collection(Syntax const& syntax) {
  if (syntax.kind != Kind::name) throw ExpressionError(syntax.token.offset, "expected a collection's name");
  std::string const name(syntax.token.text);
  if (variable(name) >= 0 || constants_.count(name) > 0) wrong_kind(syntax.token, "a collection");
  if (auto const defined = objects_.find(name); defined != objects_.end()) return defined->second;
  if (!branches_.is_open() && branches_.list_of(name) == nullptr) wrong_kind(syntax.token, "a collection");
  return selection_.add({branches_.use_collection(name)});
}

Object Checker::member_of(int collection, std::size_t offset) const {
  int const source = selection_.collections[collection].source;
  return {selection_.used.prefixes[source], source, 0, collection, nullptr, graph_.integer(1), offset};
}

Object Checker::object(Syntax const& syntax) {
  if (syntax.kind == Kind::subscript) return element(syntax);
  Token const& token = syntax.token;
  if (syntax.kind != Kind::name)
    throw ExpressionError(token.offset, "expected an object: a loop variable, Jet[0], or one such as MET");
  std::string const name(token.text);
  if (int const place = variable(name); place >= 0) {
    Object bound = member_of(variables_[place].collection, token.offset);
    bound.variable = place;
    return bound;
  }
  bool const is_taken =
      constants_.count(name) > 0 || objects_.count(name) > 0 || branches_.is_shapeless(name);
  if (is_taken || (!branches_.is_open() && !branches_.has_prefix(name) && name != "ODIN"))
    wrong_kind(token, "an object");
  return {name, -1, 0, -1, nullptr, graph_.integer(1), token.offset};
}

Object Checker::element(Syntax const& syntax) {
  Object picked = member_of(collection(syntax.children[0]), syntax.children[0].token.offset);
  Syntax const& written = syntax.children[1];
  Value const index = value(written);
  if (index.type == Type::floating)
    throw ExpressionError(written.token.offset, "an index must be an int, not a float");
  if (written.kind == Kind::unary && written.children[0].kind == Kind::literal && index.expr->value.bits < 0)
    throw ExpressionError(
        written.token.offset,
        fmt::format("negative indices do not count from the end: the last is {0}[len({0}) - 1]",
                    syntax.children[0].token.text));
  Expr const length = graph_.make({Node::Kind::length, {}, picked.collection});
  Expr const in_range = graph_.both(graph_.apply(Op::int_less_equal, graph_.integer(0), index.expr),
                                    graph_.apply(Op::int_less, index.expr, length));
  picked.index = index.expr;
  picked.defined = graph_.both(index.defined, in_range);
  return picked;
}

}  // namespace locus::trigger
