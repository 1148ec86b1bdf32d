#pragma once

// What each command of locus-trigger does. Faults are thrown.

#include <locus/trigger/generate.hpp>
#include <locus/trigger/menu.hpp>
#include <locus/trigger/study.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace locus::trigger::cli {

struct MenuArguments {
  std::string path;
  std::vector<std::string> settings;

  Menu load() const {
    Menu menu = Menu::from_file(path);
    for (std::string const& setting : settings) menu.set(setting);
    return menu;
  }
};

struct RunArguments {
  MenuArguments menu;
  std::vector<std::string> files;
  std::string json;
  bool best = false;
  int threads = 0;
  std::int64_t batch_size = 0;
  StudyOptions studies;
};

void run_command(RunArguments const& arguments);
void check_command(MenuArguments const& menu, std::vector<std::string> const& files);
void describe_command(std::string const& path, std::string const& tree);
void generate_command(std::string const& path, GenerateOptions options);

/// The version, the backend and the formats of this build.
std::string build_description();

}  // namespace locus::trigger::cli
