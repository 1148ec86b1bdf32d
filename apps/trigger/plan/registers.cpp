#include "plan/registers.hpp"

#include <algorithm>
#include <map>

namespace locus::trigger {
namespace {

// For each instruction, the columns that are dead after it. A column read in a loop that began after it was
// written lives until that loop ends.
std::vector<std::vector<int>> deaths(std::vector<Instruction> const& instructions, std::size_t columns) {
  std::vector<int> written(columns), last_use(columns), open_loops;
  for (int at = 0; at < static_cast<int>(instructions.size()); ++at) {
    Instruction const& instruction = instructions[at];
    if (instruction.opcode == Opcode::next_block) open_loops.push_back(at);
    if (instruction.opcode == Opcode::jump) open_loops.pop_back();
    for (int const column : instruction.in) {
      if (column == no_register) continue;
      auto const loop = std::upper_bound(open_loops.begin(), open_loops.end(), written[column]);
      last_use[column] = loop != open_loops.end() ? instructions[*loop].target - 1 : at;
    }
    for (int const column : instruction.out)
      if (column != no_register) written[column] = last_use[column] = at;
  }
  std::vector<std::vector<int>> dead(instructions.size());
  for (std::size_t column = 0; column < columns; ++column)
    dead[last_use[column]].push_back(static_cast<int>(column));
  return dead;
}

// Row i of the result depends on row i of the inputs alone, and all are words.
bool works_in_place(Instruction const& instruction) {
  return instruction.opcode == Opcode::operation || instruction.opcode == Opcode::choice;
}

}  // namespace

int assign_registers(std::vector<Instruction>& instructions, std::vector<int> const& widths) {
  auto const dead = deaths(instructions, widths.size());
  std::vector<int> register_of(widths.size(), no_register);
  std::map<int, std::vector<int>> free_by_width;
  int registers = 0;

  auto const allocate = [&](int column) {
    std::vector<int>& free = free_by_width[widths[column]];
    if (free.empty()) {
      free.push_back(registers);
      registers += widths[column];
    }
    register_of[column] = free.back();
    free.pop_back();
  };

  for (std::size_t at = 0; at < instructions.size(); ++at) {
    Instruction& instruction = instructions[at];
    auto const release = [&](bool allocated_before) {
      for (int const column : dead[at])
        if (allocated_before == (column != instruction.out[0] && works_in_place(instruction)))
          free_by_width[widths[column]].push_back(register_of[column]);
    };
    release(true);
    for (int const column : instruction.out)
      if (column != no_register) allocate(column);
    release(false);
    for (int& column : instruction.in) column = column != no_register ? register_of[column] : column;
    for (int& column : instruction.out) column = column != no_register ? register_of[column] : column;
  }
  return registers;
}

}  // namespace locus::trigger
