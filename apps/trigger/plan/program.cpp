#include "plan/program.hpp"

#include "plan/chains.hpp"
#include "plan/folding.hpp"
#include "plan/lowering.hpp"
#include "plan/registers.hpp"

#include <locus/trigger/error.hpp>

#include <stdexcept>
#include <utility>

namespace locus::trigger {
namespace {

void add_sources_of(Selection const& selection, int number, std::vector<int>& sources) {
  Collection const& collection = selection.collections[number];
  if (collection.parent >= 0) return add_sources_of(selection, collection.parent, sources);
  if (!collection.is_merged()) sources.push_back(collection.source);
  for (int const part : collection.parts) add_sources_of(selection, part, sources);
}

Sources sources_of(Selection const& selection, std::map<std::string, CompiledBranch> const& compiled) {
  Sources sources;
  auto const source_of = [&](std::string const& branch, std::size_t next_requested) -> Sources::Source {
    auto const found = compiled.find(branch);
    return {static_cast<int>(next_requested), found != compiled.end() ? found->second : CompiledBranch{}};
  };
  ColumnRequest& request = sources.request;
  for (std::string const& branch : selection.used.request.collections) {
    sources.collections.push_back(source_of(branch, request.collections.size()));
    if (sources.collections.back().compiled.line == nullptr) request.collections.push_back(branch);
  }
  for (auto const& [branch, collection] : selection.used.request.columns) {
    sources.columns.push_back(source_of(branch, request.columns.size()));
    sources.columns.back().collection = collection;
    if (sources.columns.back().compiled.line == nullptr)
      request.columns.push_back({branch, collection >= 0 ? sources.collections[collection].requested : -1});
  }
  for (std::size_t number = 0; number < selection.collections.size(); ++number)
    if (selection.collections[number].parent < 0)
      add_sources_of(selection, static_cast<int>(number), sources.tabled_together.emplace_back());
  return sources;
}

// Gives each line its decision, and returns for each decision the first line that has it.
std::vector<std::size_t> share_decisions(std::vector<SelectedLine> const& lines, Program& program) {
  std::vector<std::size_t> firsts;
  std::map<std::tuple<Expr, std::vector<int>, bool, Expr, bool>, int> known;
  program.lines.resize(lines.size());
  for (bool const with_winners : {true, false}) {
    program.decisions_with_winners = static_cast<int>(firsts.size());
    for (std::size_t number = 0; number < lines.size(); ++number) {
      SelectedLine const& line = lines[number];
      if (line.wants_winners != with_winners) continue;
      auto const [entry, is_new] = known.emplace(
          std::tuple(line.passes, line.loop.collections, line.loop.combinations, line.score, line.maximize),
          firsts.size());
      if (is_new) firsts.push_back(number);
      program.lines[number] = {entry->second, static_cast<int>(line.loop.collections.size())};
    }
  }
  program.decisions = static_cast<int>(firsts.size());
  return firsts;
}

[[noreturn]] void refuse_line(std::vector<MenuDefinition> const& menus, std::size_t line, char const* cause) {
  for (MenuDefinition const& menu : menus) {
    if (line < menu.lines.size())
      menu.source.fail(menu.lines[line].name.position,
                       "line '" + menu.lines[line].name.value + "': " + cause);
    line -= menu.lines.size();
  }
  throw Error(menus.front().source.name() + ": a histogram or value: " + cause);
}

// `selection` holds the menus' lines from `first_line` on.
Program lower(Selection& selection, std::vector<MenuDefinition> const& menus, std::size_t first_line,
              bool counts_tries) {
  Program program;
  program.sources = sources_of(selection, compiled_branches(menus));
  program.sorted_ints = selection.sorted_ints;
  std::vector<std::size_t> const deciding = share_decisions(selection.lines, program);
  for (SelectedHistogram const& histogram : selection.histograms)
    program.histograms.push_back({histogram.edges, histogram.weight != nullptr});
  for (Value const& value : selection.values) program.values.push_back(value.type);

  Tables tables(selection);
  auto const add_outputs = [&](Lowering& lowering) {
    std::size_t line = 0;
    try {
      for (int decision = 0; decision < program.decisions; ++decision)
        lowering.add(selection.lines[line = deciding[decision]], decision);
      line = selection.lines.size();
      for (std::size_t i = 0; i < selection.histograms.size(); ++i)
        lowering.add(selection.histograms[i], static_cast<int>(i));
      for (std::size_t i = 0; i < selection.values.size(); ++i)
        lowering.add(selection.values[i], static_cast<int>(i));
    } catch (std::length_error const& error) {
      refuse_line(menus, first_line + line, error.what());
    }
  };
  // A rehearsal shows what later lines will need, so that sharing does not depend on the lines' order.
  Lowering rehearsal(selection, tables, {}, counts_tries);
  add_outputs(rehearsal);
  Lowering lowering(selection, tables, rehearsal.demand(), counts_tries);
  add_outputs(lowering);

  program.instructions = lowering.dataflow().in_order();
  program.tables = tables.count();
  std::vector<Origin> const& kinds = lowering.dataflow().kinds();
  fold_copies(program.instructions, kinds.size(), tables.which_are_winners());
  link_chains(program.instructions, kinds);
  program.registers = assign_registers(program.instructions, kinds);
  return program;
}

}  // namespace

Program compile(std::vector<MenuDefinition> const& menus, Schema const& schema,
                std::string const& file_name) {
  Selection selection = bind_menus(menus, schema, file_name);
  return lower(selection, menus, 0, false);
}

std::vector<Program> compile_each_line(MenuDefinition const& menu, Schema const& schema,
                                       std::string const& file_name) {
  std::vector<MenuDefinition> const menus{menu};
  Selection selection = bind_menus(menus, schema, file_name);
  selection.histograms.clear();
  selection.values.clear();
  std::vector<Program> programs;
  for (SelectedLine const& line : std::exchange(selection.lines, {})) {
    selection.lines = {line};
    programs.push_back(lower(selection, menus, programs.size(), true));
  }
  return programs;
}

}  // namespace locus::trigger
