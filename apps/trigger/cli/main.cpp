#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <new>

namespace {

using namespace locus::trigger::cli;

constexpr int wrong_usage_or_input = 2;

constexpr char const* examples = R"help(Examples:
  locus-trigger generate events.parquet --events 1000000
  locus-trigger describe events.parquet
  locus-trigger check menu.toml events.parquet
  locus-trigger run menu.toml events.parquet --set MUON_PT=25 --json result.json --best

A menu:
  [[line]]
  name = "ZMuMu"
  for = "a, b in combinations(Muon, 2)"
  cut = "a.charge != b.charge and 60 < mass(a, b) < 120"
  minimize = "abs(mass(a, b) - 91.19)"

Exit status: 0 fine; 2 wrong usage, a wrong menu, or a file that cannot be read or written.)help";

constexpr char const* files_help = "ROOT (TTree or RNTuple), Parquet, Arrow IPC or JSON Lines";

void add_menu(CLI::App& command, MenuArguments& menu) {
  command.add_option("MENU", menu.path, "The menu, a TOML file")->required()->type_name("");
  command.add_option("--set", menu.settings, "Override one of the menu's constants; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_run(CLI::App& app) {
  auto const arguments = std::make_shared<RunArguments>();
  CLI::App& command = *app.add_subcommand("run", "Apply a menu to events and count what each line passes");
  add_menu(command, arguments->menu);
  command.add_option("FILE", arguments->files, files_help)->required()->type_name("");
  command.add_option("--json", arguments->json, "Write the result as JSON; with -, to standard output alone")
      ->type_name("OUT");
  command.add_flag("--best", arguments->best, "Also give each passing event's best candidate");
  command
      .add_option("--threads", arguments->threads, "Host threads (default: OMP_NUM_THREADS, or all cores)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  command.add_option("--batch-size", arguments->batch_size, "The most events that a thread reads at a time")
      ->check(CLI::Range(1, 1 << 24).description(""))
      ->type_name("N");
  command.callback([=] { run_command(*arguments); });
}

void add_check(CLI::App& app) {
  auto const arguments = std::make_shared<RunArguments>();
  CLI::App& command =
      *app.add_subcommand("check", "Check a menu, against files if any are given, without running it");
  add_menu(command, arguments->menu);
  command.add_option("FILE", arguments->files, files_help)->type_name("");
  command.callback([=] { check_command(arguments->menu, arguments->files); });
}

void add_describe(CLI::App& app) {
  auto const path = std::make_shared<std::string>();
  auto const tree = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("describe", "List a file's collections and event values");
  command.add_option("FILE", *path, files_help)->required()->type_name("");
  command.add_option("--tree", *tree, "The TTree or RNTuple (default: Events, or the only one)")
      ->type_name("NAME");
  command.callback([=] { describe_command(*path, *tree); });
}

void add_generate(CLI::App& app) {
  auto const path = std::make_shared<std::string>();
  auto const options = std::make_shared<locus::trigger::GenerateOptions>();
  CLI::App& command =
      *app.add_subcommand("generate", "Write made-up collisions with known signal, as NanoAOD has them");
  command.add_option("FILE,-o,--output", *path, "Ends in .root, .rntuple.root, .parquet, .arrow or .jsonl")
      ->required()
      ->type_name("");
  command.add_option("--events", options->events, "How many")->capture_default_str()->type_name("N");
  command.add_option("--seed", options->seed, "The same seed gives the same events")
      ->capture_default_str()
      ->type_name("N");
  command
      .add_option("--busyness", options->busyness, "Scales the number of other objects: 3 gives about 8 jets")
      ->capture_default_str()
      ->type_name("X");
  command
      .add_option("--format", options->format, "In place of the name's ending; --version lists the formats")
      ->type_name("NAME");
  command.callback([=] { generate_command(*path, *options); });
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("Selects collision events with a menu of trigger lines.", "locus-trigger");
  app.set_version_flag("--version", build_description());
  app.require_subcommand(0, 1);
  add_run(app);
  add_check(app);
  add_describe(app);
  add_generate(app);
  app.footer(examples);
  try {
    app.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    return app.exit(error) == 0 ? 0 : wrong_usage_or_input;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return wrong_usage_or_input;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    int const status = parse_and_run(argc, argv);
    if (std::cout.flush()) return status;
    std::cerr << "locus-trigger: cannot write to standard output\n";
  } catch (std::bad_alloc const&) {
    std::cerr << "locus-trigger: out of memory\n";
  } catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
  }
  return wrong_usage_or_input;
}
