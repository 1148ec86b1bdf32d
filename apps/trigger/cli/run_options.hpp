#pragma once

#include "cli/options.hpp"
#include "cli/study_options.hpp"

namespace locus::trigger::cli {

inline void add_run(CLI::App& app) {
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
  add_study_options(command, arguments->studies);
  command.callback([=] { run_command(*arguments); });
}

}  // namespace locus::trigger::cli
