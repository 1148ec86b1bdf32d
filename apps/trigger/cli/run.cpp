#include <locus/app/progress.hpp>
#include "cli/commands.hpp"
#include "program/backend.hpp"

#include <locus/trigger/error.hpp>
#include <locus/trigger/output_file.hpp>
#include <locus/trigger/run.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>

namespace locus::trigger::cli {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

void run_command(RunArguments const& arguments) {
  Menu const menu = arguments.menu.load();
  std::optional<OutputFile> json;
  if (!arguments.json.empty()) {
    refuse_to_replace_input(arguments);
    json.emplace(arguments.json);
  }
  std::vector<Input> const inputs = open_inputs(menu, arguments.files);

  Result const result = [&] {
    app::Backend const kokkos(arguments.threads);
    app::Progress progress("events");
    return run(menu, inputs, {arguments.best, arguments.batch_size, std::ref(progress), arguments.studies});
  }();

  if (json) {
    write_json(result, [&](std::string_view piece) { json->write(piece); });
    json->commit();
  }
  if (arguments.json == "-" || arguments.json == "/dev/stdout") return;
  write_table(result, std::cout);
  if (!json) write_best(result, std::cout);
}

}  // namespace locus::trigger::cli
