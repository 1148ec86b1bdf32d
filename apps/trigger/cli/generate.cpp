#include "cli/commands.hpp"
#include "cli/progress.hpp"

#include <iostream>

namespace locus::trigger::cli {

void generate_command(std::string const& path, GenerateOptions options) {
  {
    Progress progress;
    options.progress = [&](std::int64_t done) { progress(done, options.events); };
    generate_events(path, options);
  }
  // Standard output may be the file itself.
  std::cerr << path << ": " << options.events << " events\n";
}

}  // namespace locus::trigger::cli
