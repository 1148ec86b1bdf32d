#pragma once

#include "plan/instruction.hpp"

#include <vector>

namespace locus::trigger {

/// Lets row-wise instructions read what a copy would have read, where that spares the copy, and drops the
/// copies that are then unused. Registers are still columns, of which there are `columns`.
void fold_copies(std::vector<Instruction>& instructions, std::size_t columns);

/// For each column, how often it is read.
std::vector<int> count_uses(std::vector<Instruction>& instructions, std::size_t columns);

}  // namespace locus::trigger
