#pragma once

#include "menu/definition.hpp"
#include "menu/graph.hpp"

#include <locus/trigger/batch.hpp>

#include <string>
#include <vector>

namespace locus::trigger {

/// A collection of the file, or an `[[object]]`.
struct Collection {
  /// The file's collection that its objects come from: a place in ColumnRequest::collections.
  int source = 0;
  /// For an `[[object]]`, the collection that it narrows, and its cut on variable 0.
  int parent = -1;
  Expr cut = nullptr;
};

struct SelectedLine {
  Loop loop;
  /// Scalers, `when` and `cut` together: true for the candidates that count.
  Expr passes = nullptr;
  Expr score = nullptr;
  bool maximize = false;
};

/// A menu, type-checked and tied to the branches of a file.
struct Selection {
  Graph graph;
  ColumnRequest request;
  std::vector<Collection> collections;
  std::vector<SelectedLine> lines;
};

/// Throws an Error for the first fault in the menu's expressions.
Selection bind_menu(MenuDefinition const& menu, Schema const& schema, std::string const& file_name);

/// Checks what can be checked without a file, and returns the names that one must supply.
std::vector<std::string> check_unbound(MenuDefinition const& menu);

}  // namespace locus::trigger
