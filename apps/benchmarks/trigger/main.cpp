// Times the trigger's selection alone, without the reading.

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
double seconds_of(Work const& work) {
  auto const start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class SelectionTimer {
 public:
  SelectionTimer(Options const& options, bool find_best)
      : options_(options),
        menu_(Menu::from_file(options.menu)),
        file_(open_event_file(options.file, menu_.tree())),
        program_(compile(menu_.definition(), file_->schema(), options.file, find_best)) {}

  // Around each round of batches, as they come from the reader: what a run spends on selection.
  void time_on_cpu() const {
    Selector selector(program_);
    std::vector<Batch> batches;
    report("as read", [&](Result& result) {
      BatchQueue queue = read();
      double seconds = 0;
      for (auto round = queue.read_round(batches); !round.empty(); round = queue.read_round(batches))
        seconds += seconds_of([&] {
          selector.load(round);
          selector.start();
          selector.collect(result);
        });
      return seconds;
    });
  }

  void time_on_gpu() const {
    BatchQueue queue = read();
    std::deque<std::vector<Batch>> batches;
    std::vector<std::vector<PlacedBatch>> rounds;
    std::vector<PlacedBatch> all;
    do {
      rounds.push_back(queue.read_round(batches.emplace_back()));
      all.insert(all.end(), rounds.back().begin(), rounds.back().end());
    } while (!rounds.back().empty());
    rounds.pop_back();

    SelectorRing ring(program_);
    report("from host memory", [&](Result& result) {
      return seconds_of([&] {
        for (auto const& round : rounds) {
          ring.make_room(result);
          ring.start(round);
        }
        ring.finish(result);
      });
    });
    Selector selector(program_);
    selector.load(all);
    report("resident", [&](Result& result) {
      return seconds_of([&] {
        selector.start();
        selector.collect(result);
      });
    });
  }

 private:
  BatchQueue read() const {
    std::vector<Piece> pieces;
    for (int copy = 0; copy < options_.copies; ++copy)
      for (EntryRange const entries : file_->pieces(options_.batch_size))
        pieces.push_back({file_.get(), entries, copy * file_->events() + entries.begin});
    return {pieces, program_.request, options_.batch_size};
  }

  template <class Work>
  void report(std::string_view what, Work const& work) const {
    std::vector<double> seconds;
    Result result;
    result.lines.resize(program_.objects.size());
    for (int repeat = 0; repeat <= options_.repeats; ++repeat) {
      result.events = result.accepted = 0;
      for (LineResult& line : result.lines) line.best.clear();
      double const taken = work(result);
      if (repeat > 0) seconds.push_back(taken);
    }
    std::sort(seconds.begin(), seconds.end());
    double const per_event = seconds[seconds.size() / 2] / static_cast<double>(result.events);
    fmt::print("{:<16} {:<17} {:9.2f} ns/event {:9.2f} M events/s  ({} of {} accepted)\n",
               program_.finds_best ? "best candidates" : "counts", what, 1e9 * per_event, 1e-6 / per_event,
               result.accepted, result.events);
  }

  Options const& options_;
  Menu menu_;
  std::unique_ptr<EventFile> file_;
  Program program_;
};

}  // namespace

int main(int argc, char** argv) try {
  Options options;
  CLI::App app("Times the trigger's selection until its result is on the host: the median of repeats.");
  app.add_option("MENU", options.menu)->required();
  app.add_option("FILE", options.file)->required();
  app.add_option("--repeats", options.repeats)->check(CLI::PositiveNumber);
  app.add_option("--copies", options.copies, "Take the file's events this many times")
      ->check(CLI::PositiveNumber);
  app.add_option("--batch-size", options.batch_size)->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  backend::Scope const kokkos(0);
  fmt::print("{} on {}, {} host threads\n", options.menu, backend::name(), backend::host_threads());
  for (bool const find_best : {false, true}) {
    SelectionTimer const timer(options, find_best);
    backend::is_gpu() ? timer.time_on_gpu() : timer.time_on_cpu();
  }
  return 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
