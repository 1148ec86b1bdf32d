#pragma once

#include "menu/branches.hpp"
#include "menu/values.hpp"

#include <set>
#include <string>
#include <vector>

namespace locus::trigger {

/// A loop variable, an element `C[i]`, or a single object such as MET.
struct Object {
  /// What the names of its branches begin with.
  std::string prefix;
  /// The file's collection, or -1 for a single object.
  int source = -1;
  int variable = 0;
  /// For an element: the collection, and the index in it.
  int collection = -1;
  Expr index = nullptr;
  Expr defined = nullptr;
  /// Where the expression names it.
  std::size_t offset = 0;
};

/// The values of branches: stored fields, and those computed from them.
class Fields {
 public:
  Fields(Graph& graph, Branches& branches) : graph_(graph), branches_(branches), operators_(graph) {}

  void take_as_massless(std::string const& prefix) { massless_.insert(prefix); }

  Value event_value(std::string const& name, std::size_t offset);
  Value field(Object const& object, std::string const& name);
  Expr number(Object const& object, std::string const& name) {
    return operators_.as_float(field(object, name));
  }
  Expr four_vector(Object const& object);

  /// Without a file: the names that one must supply.
  std::set<std::string> const& assumed() const { return assumed_; }

 private:
  Value own_field(Object const& object, std::string const& name);
  Expr own_number(Object const& object, std::string const& name);
  Expr own_four_vector(Object const& object);
  Expr derive(Object const& object, std::string const& name);
  Value column(std::string const& name, Object const& object);
  Expr of_element(Object const& object, Expr function);
  bool stores(Object const& object, std::string const& name) const;
  [[noreturn]] void missing(Object const& object, std::string const& name) const;

  Graph& graph_;
  Branches& branches_;
  Operators operators_;
  std::set<std::string> massless_, assumed_;
  /// The computed fields under way, outermost first.
  std::vector<std::string> deriving_;
};

}  // namespace locus::trigger
