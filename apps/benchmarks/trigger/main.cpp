// Times the trigger's selection alone, on events that are in memory already.

#include "engine/backend.hpp"
#include "engine/batch_queue.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <chrono>
#include <deque>
#include <iostream>

namespace {

using namespace locus::trigger;

struct Options {
  std::string menu, file;
  int repeats = 9;
  int copies = 1;
  std::int64_t batch_size = 32768;
};

template <class Work>
void report(Options const& options, std::string const& what, std::size_t lines, Work const& work) {
  std::vector<double> seconds;
  Result result;
  result.lines.resize(lines);
  for (int repeat = 0; repeat <= options.repeats; ++repeat) {
    result.events = result.accepted = 0;
    for (LineResult& line : result.lines) line.best.clear();
    auto const start = std::chrono::steady_clock::now();
    work(result);
    if (repeat > 0)
      seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  double const per_event = seconds[seconds.size() / 2] / static_cast<double>(result.events);
  fmt::print("{:<34} {:9.2f} ns/event {:9.2f} M events/s   ({} of {} accepted)\n", what, 1e9 * per_event,
             1e-6 / per_event, result.accepted, result.events);
}

void time_selection(Options const& options, bool find_best) {
  Menu const menu = Menu::from_file(options.menu);
  auto const file = open_event_file(options.file, menu.tree());
  Program const program = compile(menu.definition(), file->schema(), options.file, find_best);

  std::vector<Piece> pieces;
  for (int copy = 0; copy < options.copies; ++copy)
    for (EntryRange const entries : file->pieces(options.batch_size))
      pieces.push_back({file.get(), entries, copy * file->events() + entries.begin});
  BatchQueue queue(pieces, program.request, options.batch_size);
  std::deque<std::vector<Batch>> batches;
  std::vector<std::vector<PlacedBatch>> rounds;
  std::vector<PlacedBatch> all;
  for (auto round = queue.read_round(batches.emplace_back()); !round.empty();
       round = queue.read_round(batches.emplace_back())) {
    all.insert(all.end(), round.begin(), round.end());
    rounds.push_back(std::move(round));
  }

  std::string const what = find_best ? "best candidates" : "counts";
  SelectorRing ring(program);
  report(options, what + ", from host memory", program.objects.size(), [&](Result& result) {
    for (auto const& round : rounds) {
      ring.make_room(result);
      ring.start(round);
    }
    ring.finish(result);
  });
  if (!backend::is_gpu()) return;
  Selector selector(program);
  selector.load(all);
  report(options, what + ", resident", program.objects.size(), [&](Result& result) {
    selector.start();
    selector.collect(result);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app(
      "Times the trigger's selection alone: the median of repeats, until the result is on the host.");
  app.add_option("MENU", options.menu)->required();
  app.add_option("FILE", options.file)->required();
  app.add_option("--repeats", options.repeats)->check(CLI::PositiveNumber);
  app.add_option("--copies", options.copies, "Hold the file's events this many times")
      ->check(CLI::PositiveNumber);
  app.add_option("--batch-size", options.batch_size)->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  backend::Scope const kokkos(0);
  fmt::print("{} on {}, {} host threads\n", options.menu, backend::name(), backend::host_threads());
  for (bool const find_best : {false, true}) time_selection(options, find_best);
  return 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
