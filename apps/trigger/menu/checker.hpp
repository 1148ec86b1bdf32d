#pragma once

#include "menu/fields.hpp"
#include "menu/selection.hpp"
#include "menu/syntax.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace locus::trigger {

/// Turns syntax into typed expressions. Faults are thrown as ExpressionError, which ends its use.
/// Its parts are in checker.cpp (operators), names.cpp, functions.cpp and generators.cpp.
class Checker {
 public:
  Checker(Selection& selection, Branches& branches, MenuDefinition const& menu);

  Fields& fields() { return fields_; }
  Operators const& operators() const { return operators_; }

  Value value(Syntax const& syntax);
  /// True where `syntax` is defined and true, as a conjunction whose terms may go in any order.
  Expr condition(Syntax const& syntax);

  /// Binds a loop's variables until `leave`.
  Loop enter(Syntax const& loop);
  void leave(Loop const& loop);

  void define_object(std::string const& name, int parent, Expr cut);
  /// Names that a later `[[object]]` defines, for a better message than "unknown".
  void announce_object(std::string const& name) { announced_.insert(name); }
  /// Lets `passes` name the line.
  void define_line(std::string const& name, Candidates const& line);

  /// A field of the ODIN bank, or nothing if the name can only be a branch's.
  std::optional<Value> from_odin(std::string const& field, std::size_t offset);

 private:
  struct Variable {
    std::string name;
    int collection;
  };

  // checker.cpp
  Value literal(Token const& token, bool negated);
  Value comparison(Syntax const& chain);
  Value logical(Syntax const& syntax, std::size_t first, std::size_t last);
  Value conditional(Syntax const& syntax);
  template <class Check>
  Value only_needed_if(Expr guard, Check const& check);

  // names.cpp
  Value named_value(Token const& name);
  Object object(Syntax const& syntax);
  Object element(Syntax const& syntax);
  Object member_of(int collection, std::size_t offset) const;
  int collection(Syntax const& syntax);
  int variable(std::string const& name) const;
  [[noreturn]] void wrong_kind(Token const& name, std::string const& wanted) const;

  // functions.cpp
  Value call(Syntax const& syntax);
  Value numeric(Syntax const& call, Op op);
  Value physics(Syntax const& call);

  // event_functions.cpp
  Value event_number(Token const& function);
  Value decision(Syntax const& argument);

  // generators.cpp
  Value generator(std::string_view function, Syntax const& syntax);
  std::vector<int> looped_collections(Syntax const& domain);

  MenuDefinition const& menu_;
  Selection& selection_;
  Graph& graph_;
  Branches& branches_;
  Operators operators_;
  Fields fields_;
  std::map<std::string, Value> constants_;
  std::map<std::string, int> objects_;
  std::set<std::string> announced_;
  std::map<std::string, Expr> decisions_;
  std::vector<Variable> variables_;
  /// Unless all these hold, the value being checked is not used.
  std::vector<Expr> guards_;
};

}  // namespace locus::trigger
