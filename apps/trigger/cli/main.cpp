#include "cli/generate_options.hpp"
#include "cli/inspect_options.hpp"
#include "cli/run_options.hpp"

#include <locus/trigger/error.hpp>

#include <exception>
#include <iostream>
#include <new>

namespace {

using namespace locus::trigger::cli;

constexpr int failed_check = 1;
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

Exit status: 0 fine; 1 a wrong MDF checksum; 2 wrong usage, a wrong menu, or a file that cannot be
read or written.)help";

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
  } catch (locus::trigger::FailedCheck const& error) {
    std::cerr << error.what() << '\n';
    return failed_check;
  } catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
  }
  return wrong_usage_or_input;
}
