#include <locus/trigger/run.hpp>

#include "engine/backend.hpp"
#include "engine/batch_queue.hpp"

#include <algorithm>
#include <tuple>

namespace locus::trigger {
namespace {

constexpr std::int64_t usual_batch_size = 32768;
// A round reserves room for every line to pass every event.
constexpr std::int64_t most_best_rows = std::int64_t{1} << 25U;

// Consecutive files with the same branches, which share a program.
struct Stretch {
  Program program;
  std::vector<Piece> pieces;
};

bool have_same_branches(EventFile const& a, EventFile const& b) {
  auto const key = [](Branch const& x) {
    return std::tie(x.name, x.type, x.is_list, x.unusable, x.is_untyped);
  };
  return std::equal(a.schema().begin(), a.schema().end(), b.schema().begin(), b.schema().end(),
                    [&](Branch const& x, Branch const& y) { return key(x) == key(y); });
}

std::int64_t batch_size_for(Menu const& menu, RunOptions const& options) {
  std::int64_t const wanted = options.batch_size > 0 ? options.batch_size : usual_batch_size;
  auto const lines = static_cast<std::int64_t>(options.find_best ? menu.definition().lines.size() : 1);
  return std::clamp<std::int64_t>(most_best_rows / lines / backend::host_threads(), 1, wanted);
}

void select(Stretch& stretch, std::int64_t batch_size, Result& result,
            std::function<void()> const& on_round) {
  std::vector<std::vector<Batch>> batches;  // Outlives the selectors, which may still be reading it.
  SelectorRing ring(stretch.program);
  batches.resize(ring.size());
  BatchQueue queue(std::move(stretch.pieces), stretch.program.request, batch_size);
  while (true) {
    std::vector<PlacedBatch> const round = queue.read_round(batches[ring.make_room(result)]);
    if (round.empty()) break;
    on_round();
    ring.start(round);
  }
  ring.finish(result);
  on_round();
}

// Threads that read different pieces deliver their rows in turns.
void sort_best(Result& result) {
  backend::on_host_threads(static_cast<int>(result.lines.size()), [&](int line) {
    auto const earlier = [](BestCandidate const& a, BestCandidate const& b) {
      return a.position < b.position;
    };
    auto& best = result.lines[line].best;
    if (!std::is_sorted(best.begin(), best.end(), earlier))
      std::stable_sort(best.begin(), best.end(), earlier);
  });
}

}  // namespace

std::vector<Input> open_inputs(Menu const& menu, std::vector<std::string> const& paths) {
  std::vector<Input> inputs;
  inputs.reserve(paths.size());
  for (std::string const& path : paths) inputs.push_back({path, open_event_file(path, menu.tree())});
  return inputs;
}

Result run(Menu const& menu, std::vector<Input> const& inputs, RunOptions const& options) {
  std::int64_t const batch_size = batch_size_for(menu, options);
  std::vector<Stretch> stretches;
  std::int64_t events = 0;
  EventFile const* previous = nullptr;
  for (auto const& [name, file] : inputs) {
    // JSON Lines without events cannot tell its branches.
    if (file->events() == 0 && file->schema().empty()) continue;
    if (previous == nullptr || !have_same_branches(*previous, *file))
      stretches.push_back({compile(menu.definition(), file->schema(), name, options.find_best), {}});
    for (EntryRange const entries : file->pieces(batch_size))
      stretches.back().pieces.push_back({file.get(), entries, events + entries.begin});
    events += file->events();
    previous = file.get();
  }
  if (stretches.empty()) menu.check();

  Result result{0, 0, options.find_best, {}};
  for (std::string& name : menu.line_names()) result.lines.push_back({std::move(name)});
  for (Stretch& stretch : stretches) {
    for (std::size_t line = 0; line < result.lines.size(); ++line)
      result.lines[line].objects = stretch.program.objects[line];
    select(stretch, batch_size, result, [&] {
      if (options.progress) options.progress(result.events, events);
    });
  }
  sort_best(result);
  return result;
}

}  // namespace locus::trigger
