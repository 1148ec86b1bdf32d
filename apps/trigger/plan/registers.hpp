#pragma once

#include "plan/instruction.hpp"

#include <vector>

namespace locus::trigger {

/// Replaces column ids by registers, reusing each as soon as it is free so that the working set stays in
/// cache. `widths` says how many registers each column needs. Returns how many there are.
int assign_registers(std::vector<Instruction>& instructions, std::vector<int> const& widths);

}  // namespace locus::trigger
