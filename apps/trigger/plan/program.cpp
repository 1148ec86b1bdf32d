#include "plan/program.hpp"

#include "plan/lowering.hpp"
#include "plan/registers.hpp"

#include <stdexcept>

namespace locus::trigger {

Program compile(MenuDefinition const& menu, Schema const& schema, std::string const& file_name,
                bool find_best) {
  Selection selection = bind_menu(menu, schema, file_name);
  Tables tables(selection);
  auto const add_lines = [&](Lowering& lowering) {
    for (std::size_t line = 0; line < selection.lines.size(); ++line) {
      try {
        lowering.add_line(static_cast<int>(line), find_best);
      } catch (std::length_error const& error) {
        Text const& name = menu.lines[line].name;
        menu.source.fail(name.position, "line '" + name.value + "': " + error.what());
      }
    }
  };
  // A rehearsal shows what later lines will need, so that sharing does not depend on the lines' order.
  Lowering rehearsal(selection, tables, {});
  add_lines(rehearsal);
  Lowering lowering(selection, tables, rehearsal.demand());
  add_lines(lowering);

  Program program{selection.request, lowering.dataflow().in_order(), tables.count(), 0, {}, find_best};
  program.registers = assign_registers(program.instructions, lowering.dataflow().widths());
  for (SelectedLine const& line : selection.lines)
    program.objects.push_back(static_cast<int>(line.loop.collections.size()));
  return program;
}

}  // namespace locus::trigger
