#include "trigger/harness.hpp"

#include <locus/trigger/error.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace locus::trigger::test {

Result run_files(std::string const& menu, std::vector<std::string> const& files, std::int64_t batch_size) {
  struct Folder {
    std::filesystem::path path = testing::TempDir() + "locus-events-" + std::to_string(getpid());
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
  } const folder;
  std::filesystem::create_directories(folder.path);

  std::vector<Input> inputs;
  for (std::string const& text : files) {
    std::string const name = "events" + (files.size() > 1 ? std::to_string(inputs.size()) : "") + ".jsonl";
    std::ofstream(folder.path / name) << text;
    inputs.push_back({name, open_event_file(folder.path / name)});
  }
  return run(Menu::from_text(menu, "menu.toml"), inputs, {true, batch_size});
}

std::string json_text(Result const& result) {
  std::string text;
  write_json(result, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string best_text(LineResult const& line) {
  std::string const json = json_text({0, 0, true, {line}});
  std::size_t const first = json.find("\"best\":") + 7;
  return json.substr(first, json.rfind("}]}") - first);
}

std::string refusal(std::string const& menu, std::string const& events) {
  try {
    run_text(menu, events);
    return "accepted";
  } catch (Error const& error) {
    return error.what();
  }
}

}  // namespace locus::trigger::test
