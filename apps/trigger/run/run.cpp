#include <locus/trigger/run.hpp>

#include "engine/select.hpp"
#include "study/study.hpp"

#include <utility>

namespace locus::trigger {

std::vector<Input> open_inputs(Menu const& menu, std::vector<std::string> const& paths) {
  std::vector<Input> inputs;
  inputs.reserve(paths.size());
  for (std::string const& path : paths) inputs.push_back({path, open_event_file(path, menu.tree())});
  return inputs;
}

Result run(Menu const& menu, std::vector<Input> const& inputs, RunOptions const& options) {
  std::int64_t events = 0;
  for (Input const& input : inputs) events += input.file->events();
  SelectOptions const select{options.batch_size};
  Study study(menu.definition(), inputs, select, options.find_best, options.studies);
  auto const histograms =
      select_events(study.menus(), inputs, select, [&](std::vector<Outcome> const& round) {
        study.add(round);
        if (options.progress) options.progress(study.events(), events);
      });
  return std::move(study).finish(histograms);
}

}  // namespace locus::trigger
