#pragma once

// The options that both programs have.

#include <CLI/CLI.hpp>

#include <string>

namespace locus::app {

inline void add_json(CLI::App& command, std::string& path) {
  command.add_option("--json", path, "Write the result as JSON; with -, to standard output alone")
      ->type_name("OUT");
}

inline void add_threads(CLI::App& command, int& threads) {
  command
      .add_option("--threads", threads,
                  "Host threads of each rank (default: OMP_NUM_THREADS, or its share of the cores)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
}

}  // namespace locus::app
