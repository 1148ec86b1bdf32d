#include <locus/app/progress.hpp>
#include "cli/commands.hpp"
#include "lhcb/mdf_output.hpp"
#include "output/clashes.hpp"
#include "program/backend.hpp"
#include "run/ranks.hpp"

#include <locus/trigger/error.hpp>
#include <locus/trigger/output_file.hpp>

#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <sstream>

namespace locus::trigger::cli {
namespace {

namespace fs = std::filesystem;

bool names_list(std::string const& word) {
  std::error_code absent;
  return word.size() > 1 && word[0] == '@' && !fs::exists(word, absent);
}

/// Rank 0 reads the lists, as it alone has the standard input.
std::vector<std::string> shared_paths(FileArguments const& files, Ranks& ranks) {
  std::string joined;
  ranks.together([&] {
    if (!ranks.is_first()) return;
    for (std::string const& path : files.paths()) joined += path + '\0';
  });
  std::istringstream text(ranks.broadcast(joined));
  std::vector<std::string> paths;
  for (std::string path; std::getline(text, path, '\0');) paths.push_back(path);
  return paths;
}

// `--json *.root`, with the output's name forgotten, must not cost a file of events.
void refuse_to_replace_events(std::string const& report) {
  std::set<fs::path> const input_extensions = {".root",    ".parquet", ".arrow", ".arrows",
                                               ".feather", ".jsonl",   ".mdf",   ".toml"};
  std::error_code absent;
  if (fs::is_regular_file(report, absent) && input_extensions.count(fs::path(report).extension()) > 0)
    throw Error(report + ": would replace a menu or a file of events; give it a name such as result.json");
}

// Nor must `--skim *.root`. An MDF file has its record in the table beside it.
void refuse_to_replace_sibling(std::string const& output, Input const& input, Menu const& menu) {
  fs::path const extension = fs::path(output).extension();
  std::error_code absent;
  if (extension != fs::path(input.name).extension() || fs::exists(decision_table_of(output), absent)) return;
  std::unique_ptr<EventFile> older;
  try {
    older = open_event_file(output, menu.tree());
  } catch (Error const&) {
    return;
  }
  if (older->events() > 0 && older->record().empty() && older->schema() == input.file->schema())
    throw Error(output + ": would replace a file of events like " + input.name +
                " that no run wrote; name another file, or remove it first");
}

void protect_files(RunArguments const& arguments, Menu const& menu, std::vector<Input> const& inputs) {
  std::vector<std::string> read = paths_read(menu.definition(), inputs);
  for (std::string const& list : arguments.files.all_lists()) read.push_back(list);
  std::vector<std::string> const of_events = paths_written(arguments.options);
  std::vector<std::string> written = of_events;
  if (!arguments.json.empty()) written.push_back(arguments.json);
  refuse_clashes(written, read);
  refuse_to_replace_events(arguments.json);
  for (std::string const& path : of_events) refuse_to_replace_sibling(path, inputs.front(), menu);
}

}  // namespace

std::vector<std::string> FileArguments::all_lists() const {
  std::vector<std::string> all = lists;
  for (std::string const& word : words)
    if (names_list(word)) all.push_back(word.substr(1));
  return all;
}

std::vector<std::string> FileArguments::paths() const {
  std::vector<std::string> paths;
  auto const add_list = [&](std::string const& list) {
    for (std::string& path : read_file_list(list)) paths.push_back(std::move(path));
  };
  for (std::string const& word : words) names_list(word) ? add_list(word.substr(1)) : paths.push_back(word);
  for (std::string const& list : lists) add_list(list);
  return paths;
}

void run_command(RunArguments const& arguments) {
  RunOptions options = arguments.options;
  for (Skim& skim : options.skims) skim = {skim.path, skim.of, arguments.keep, arguments.drop};
  Ranks ranks(options.ranks);
  std::unique_ptr<Menu const> menu;
  ranks.together([&] { menu = std::make_unique<Menu>(arguments.menu.load()); });
  std::vector<std::string> const paths = shared_paths(arguments.files, ranks);

  app::Backend const kokkos(arguments.threads, options.ranks);
  std::vector<Input> inputs;
  std::optional<OutputFile> json;
  ranks.together([&] {
    if (ranks.is_first() && !arguments.json.empty()) json.emplace(arguments.json);
    inputs = open_inputs(*menu, paths);
    if (ranks.is_first()) protect_files(arguments, *menu, inputs);
  });
  options.before_commit = [&](Result const& result) {
    if (!json) return;
    write_json(result, [&](std::string_view piece) { json->write(piece); });
    json->finish();
  };
  Result const result = [&] {
    app::Progress progress("events");
    if (ranks.is_first()) options.progress = std::ref(progress);
    return run(*menu, inputs, options);
  }();
  ranks.together([&] {
    if (json) json->commit();
  });

  if (!ranks.is_first() || arguments.json == "-" || arguments.json == "/dev/stdout") return;
  write_table(result, std::cout);
  if (!json) write_best(result, std::cout);
}

}  // namespace locus::trigger::cli
