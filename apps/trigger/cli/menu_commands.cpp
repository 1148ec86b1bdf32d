#include <locus/app/progress.hpp>
#include "cli/commands.hpp"
#include "engine/backend.hpp"
#include "report/printable.hpp"

#include <locus/trigger/error.hpp>
#include <locus/trigger/output_file.hpp>
#include <locus/trigger/run.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <utility>

namespace locus::trigger::cli {
namespace {

namespace fs = std::filesystem;

Menu load(MenuArguments const& arguments) {
  Menu menu = Menu::from_file(arguments.path);
  for (std::string const& setting : arguments.settings) menu.set(setting);
  return menu;
}

// `--json *.root`, with the output's name forgotten, must not cost a file of events.
void refuse_to_replace_input(RunArguments const& arguments) {
  std::error_code absent;
  if (!fs::is_regular_file(arguments.json, absent)) return;
  auto const is_output = [&](std::string const& path) {
    return fs::equivalent(path, arguments.json, absent);
  };
  std::set<fs::path> const input_extensions = {".root",    ".parquet", ".arrow", ".arrows",
                                               ".feather", ".jsonl",   ".toml"};
  if (is_output(arguments.menu.path) ||
      std::any_of(arguments.files.begin(), arguments.files.end(), is_output) ||
      input_extensions.count(fs::path(arguments.json).extension()) > 0)
    throw Error(arguments.json +
                ": --json would replace a menu or a file of events; give it a name such as result.json");
}

void print_names(std::vector<std::string> const& names) {
  constexpr std::size_t width = 100;
  std::string line;
  for (std::string const& name : names) {
    if (!line.empty() && line.size() + name.size() > width)
      std::cout << ' ' << std::exchange(line, {}) << '\n';
    line += ' ' + printable(name);
  }
  if (!line.empty()) std::cout << ' ' << line << '\n';
}

}  // namespace

void run_command(RunArguments const& arguments) {
  Menu const menu = load(arguments.menu);
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) {
    refuse_to_replace_input(arguments);
    json.emplace(arguments.json);
  }
  std::vector<Input> const inputs = open_inputs(menu, arguments.files);

  Result const result = [&] {
    backend::Scope const kokkos(arguments.threads);
    app::Progress progress("events");
    return run(menu, inputs, {arguments.best, arguments.batch_size, std::ref(progress)});
  }();

  if (json) {
    write_json(result, [&](std::string_view piece) { json->write(piece); });
    json->commit();
  }
  if (arguments.json == "-" || arguments.json == "/dev/stdout") return;
  write_table(result, std::cout);
  if (!json) write_best(result, std::cout);
}

void check_command(MenuArguments const& arguments, std::vector<std::string> const& files) {
  Menu const menu = load(arguments);
  std::size_t const count = menu.line_names().size();
  std::string const lines = fmt::format("{} line{}", count, count == 1 ? "" : "s");
  if (files.empty()) {
    std::vector<std::string> const names = menu.check();
    std::cout << fmt::format("{}: {}, and no fault that shows without a file of events.\n", arguments.path,
                             lines);
    if (!names.empty()) std::cout << "Name a file too, to check that it stores or can compute these:\n";
    print_names(names);
  }
  for (auto const& [name, file] : open_inputs(menu, files)) {
    std::vector<std::string> const branches = menu.check(file->schema(), name);
    std::cout << fmt::format("{}: {}, fit for {}. It reads {} of {} branches:\n", arguments.path, lines, name,
                             branches.size(), file->schema().size());
    print_names(branches);
  }
}

}  // namespace locus::trigger::cli
