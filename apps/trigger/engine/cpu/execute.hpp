#pragma once

#include "engine/workspace.hpp"

namespace locus::trigger::cpu {

/// Executes `step`, and the rest of its chain, with the best vector instructions that this processor has.
/// Returns false at the end of a loop.
bool execute(Workspace const& memory, Instruction const& step, Row n);

}  // namespace locus::trigger::cpu
