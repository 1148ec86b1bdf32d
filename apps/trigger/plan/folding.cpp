#include "plan/folding.hpp"

#include <algorithm>

namespace locus::trigger {
namespace {

class Folder {
 public:
  Folder(std::vector<Instruction>& instructions, std::size_t columns)
      : uses_(count_uses(instructions, columns)), copies_(columns), holds_element_rows_(columns) {
    std::vector<bool> is_changed_later(columns);
    for (Instruction const& instruction : instructions)
      if (instruction.opcode == Opcode::accumulate) is_changed_later[instruction.in[2].number] = true;

    for (Instruction& instruction : instructions) {
      if (instruction.opcode == Opcode::next_block) loops_.push_back(instruction.other);
      if (instruction.opcode == Opcode::jump) loops_.pop_back();
      if (!is_row_wise(instruction.opcode)) continue;
      bool const needs_guard = note_element_rows(instruction);
      if (!needs_guard) instruction.other = event_table;
      for (Argument& operand : instruction.in) {
        for (int level = operand.levels(); level-- > 0;) fold_level(operand, level);
        fold_values(instruction, operand);
      }
      if ((instruction.opcode == Opcode::copy || instruction.opcode == Opcode::copy_rows) && !needs_guard &&
          !is_changed_later[instruction.out[0]])
        copies_[instruction.out[0]] = {&instruction, loops_.back()};
    }
  }

 private:
  struct Copy {
    Instruction const* instruction = nullptr;
    int loop = 0;
  };

  // Returns whether the instruction reads at an element's rows.
  bool note_element_rows(Instruction const& instruction) {
    Argument const& first = instruction.in[0];
    holds_element_rows_[instruction.out[0]] =
        instruction.opcode == Opcode::element_row ||
        (instruction.opcode == Opcode::copy_rows && first.is_register() && holds_element_rows_[first.number]);
    return first.levels() > 0 && holds_element_rows_[first.via[0]];
  }

  // A copy that looks rows up is worth keeping if it is read twice, or for the more rows of a loop.
  Instruction const* spared_copy(int column) const {
    Copy const& copy = copies_[column];
    if (copy.instruction == nullptr) return nullptr;
    bool const is_spared =
        copy.instruction->in[0].levels() == 0 || (uses_[column] == 1 && copy.loop == loops_.back());
    return is_spared ? copy.instruction : nullptr;
  }

  // Puts `rows` in the place of `replaced` levels from `level` on, if there is room.
  static bool splice(Argument& operand, int level, int replaced, std::vector<int> rows) {
    rows.insert(rows.begin(), operand.via, operand.via + level);
    rows.insert(rows.end(), operand.via + level + replaced, operand.via + operand.levels());
    if (rows.size() > Argument::most_levels) return false;
    rows.resize(Argument::most_levels, no_register);
    std::copy(rows.begin(), rows.end(), operand.via);
    return true;
  }

  void fold_level(Argument& operand, int level) const {
    Instruction const* const copy = spared_copy(operand.via[level]);
    if (copy == nullptr) return;
    Argument const& from = copy->in[0];
    std::vector<int> rows(from.via, from.via + from.levels());
    if (from.origin == Origin::rows) rows.insert(rows.begin(), from.number);
    splice(operand, level, 1, rows);
  }

  void fold_values(Instruction& instruction, Argument& operand) const {
    if (operand.origin != Origin::words && operand.origin != Origin::rows) return;
    Instruction const* const copy = spared_copy(operand.number);
    if (copy == nullptr || instruction.opcode == Opcode::test_change) return;
    Argument const& from = copy->in[0];
    if (from.origin == Origin::constant) {
      auto const is_constant = [](Argument const& each) { return each.origin == Origin::constant; };
      auto const taken =
          static_cast<int>(std::count_if(std::begin(instruction.in), std::end(instruction.in), is_constant));
      if (taken == 2 || instruction.opcode == Opcode::test) return;
      instruction.constants[taken] = copy->constants[from.number];
      operand = {Origin::constant, taken};
    } else if (splice(operand, 0, 0, {from.via, from.via + from.levels()})) {
      operand.origin = from.origin;
      operand.number = from.number;
    }
  }

  std::vector<int> uses_;
  std::vector<Copy> copies_;
  std::vector<bool> holds_element_rows_;
  std::vector<int> loops_{event_table};
};

void drop_unused(std::vector<Instruction>& instructions, std::size_t columns) {
  std::vector<bool> is_read(columns), is_kept(instructions.size());
  for (std::size_t at = instructions.size(); at-- > 0;) {
    Instruction& instruction = instructions[at];
    is_kept[at] = !is_row_wise(instruction.opcode) || is_read[instruction.out[0]] ||
                  (instruction.out[1] != no_register && is_read[instruction.out[1]]);
    if (is_kept[at])
      visit_inputs(instruction, [&](int column, bool) { return is_read[column] = true, column; });
  }
  std::vector<int> new_place;
  std::vector<Instruction> kept;
  for (std::size_t at = 0; at <= instructions.size(); ++at) {
    new_place.push_back(static_cast<int>(kept.size()));
    if (at < instructions.size() && is_kept[at]) kept.push_back(instructions[at]);
  }
  for (Instruction& instruction : kept)
    if (instruction.opcode == Opcode::jump || instruction.opcode == Opcode::next_block)
      instruction.target = new_place[instruction.target];
  instructions = std::move(kept);
}

}  // namespace

std::vector<int> count_uses(std::vector<Instruction>& instructions, std::size_t columns) {
  std::vector<int> uses(columns);
  for (Instruction& instruction : instructions)
    visit_inputs(instruction, [&](int column, bool) { return ++uses[column], column; });
  return uses;
}

void fold_copies(std::vector<Instruction>& instructions, std::size_t columns) {
  Folder const folder(instructions, columns);
  drop_unused(instructions, columns);
}

}  // namespace locus::trigger
