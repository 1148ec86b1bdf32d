#pragma once

#include "menu/definition.hpp"
#include "plan/instruction.hpp"

#include <locus/trigger/batch.hpp>

#include <string>
#include <vector>

namespace locus::trigger {

/// A menu compiled for files of one schema.
struct Program {
  ColumnRequest request;
  std::vector<Instruction> instructions;
  int tables = 0;
  int registers = 0;
  /// For each line, how many objects a candidate has.
  std::vector<int> objects;
  /// Whether it finds best candidates, or only counts.
  bool finds_best = false;
};

/// Throws an Error if the menu is wrong, or does not fit the file.
Program compile(MenuDefinition const& menu, Schema const& schema, std::string const& file_name,
                bool find_best);

}  // namespace locus::trigger
