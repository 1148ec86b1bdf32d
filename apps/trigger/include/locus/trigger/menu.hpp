#pragma once

#include <locus/trigger/compiled_line.hpp>
#include <locus/trigger/schema.hpp>

#include <memory>
#include <string>
#include <vector>

namespace locus::trigger {

struct MenuDefinition;

/// A trigger menu whose TOML is sound. Its expressions are checked against each file's branches.
/// Every fault is thrown as an Error with the menu's name, line and column.
class Menu {
 public:
  /// Without lines, for those of `add_line`.
  Menu() : Menu(from_text("")) {}
  static Menu from_file(std::string const& path);
  /// `name` stands for the file in messages.
  static Menu from_text(std::string text, std::string name = "menu");

  /// Overrides a constant: `assignment` is `NAME=VALUE`, the value a TOML number or bool.
  void set(std::string const& assignment);

  /// Adds a line written in C++ after the others: see <locus/trigger/functor_line.hpp>.
  void add_line(LineSettings const& settings, std::shared_ptr<CompiledLine const> line);

  /// The TTree or RNTuple that `[input]` names, or nothing.
  std::string const& tree() const;
  std::vector<std::string> line_names() const;

  /// Checks the expressions as far as that is possible without a file.
  /// Returns the names that a file must supply.
  std::vector<std::string> check() const;
  /// Checks the expressions against the file `file_name`. Returns the branches that a run reads.
  std::vector<std::string> check(Schema const& schema, std::string const& file_name) const;

  MenuDefinition const& definition() const { return *definition_; }

 private:
  explicit Menu(MenuDefinition definition);

  std::shared_ptr<MenuDefinition const> definition_;
};

}  // namespace locus::trigger
