// Times the trigger's selection alone, without the reading.

#include "engine/backend.hpp"
#include "engine/batch_queue.hpp"
#include "engine/selector.hpp"
#include "program/backend.hpp"
#include "study/study.hpp"

#include <locus/trigger/menu.hpp>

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
        inputs_(options.copies, {options.file, open_event_file(options.file, menu_.tree())}),
        find_best_(find_best),
        program_(compile(study().menus(), inputs_[0].file->schema(), options.file)) {}

  // Around each round of batches, as they come from the reader: what a run spends on selection.
  void time_on_cpu() const {
    Selector selector(program_);
    std::vector<Batch> batches;
    report("as read", [&](Study& study) {
      BatchQueue queue = read();
      double seconds = 0;
      for (auto round = queue.read_round(batches); !round.empty(); round = queue.read_round(batches))
        seconds += seconds_of([&] {
          selector.load(round);
          selector.start();
          study.add(selector.collect());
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

    Study* observed = nullptr;
    SelectorRing ring(program_, [&](std::vector<Outcome> const& round) { observed->add(round); });
    report("from host memory", [&](Study& study) {
      observed = &study;
      return seconds_of([&] {
        for (auto const& round : rounds) {
          ring.make_room();
          ring.start(round);
        }
        std::vector<HistogramSlots> histograms;
        ring.finish(histograms);
      });
    });
    // In parts, so that one's results come back while the next is selected.
    constexpr std::size_t parts = 4;
    std::deque<Selector> selectors;
    for (std::size_t part = 0; part < std::min(parts, all.size()); ++part) {
      auto const border = [&](std::size_t k) {
        return all.begin() + static_cast<std::ptrdiff_t>(all.size() * k / std::min(parts, all.size()));
      };
      selectors.emplace_back(program_).load({border(part), border(part + 1)});
    }
    report("resident", [&](Study& study) {
      return seconds_of([&] {
        for (Selector& selector : selectors) selector.start();
        for (Selector& selector : selectors) study.add(selector.collect());
      });
    });
  }

 private:
  Study study() const { return {menu_.definition(), inputs_, {}, find_best_, {}}; }

  BatchQueue read() const {
    std::vector<Piece> pieces;
    for (std::size_t copy = 0; copy < inputs_.size(); ++copy) {
      EventFile const& file = *inputs_[copy].file;
      for (EntryRange const entries : file.pieces(options_.batch_size))
        pieces.push_back(
            {&file, entries, static_cast<std::int64_t>(copy) * file.events() + entries.begin, copy});
    }
    return {pieces, program_.sources.request, options_.batch_size};
  }

  template <class Work>
  void report(std::string_view what, Work const& work) const {
    std::vector<double> seconds;
    Result result;
    for (int repeat = 0; repeat <= options_.repeats; ++repeat) {
      Study observer = study();
      double const taken = work(observer);
      result = std::move(observer).finish({});
      if (repeat > 0) seconds.push_back(taken);
    }
    std::sort(seconds.begin(), seconds.end());
    double const per_event = seconds[seconds.size() / 2] / static_cast<double>(result.events);
    fmt::print("{:<16} {:<17} {:9.2f} ns/event {:9.2f} M events/s  ({} of {} accepted)\n",
               find_best_ ? "best candidates" : "counts", what, 1e9 * per_event, 1e-6 / per_event,
               result.accepted, result.events);
  }

  Options const& options_;
  Menu menu_;
  std::vector<Input> inputs_;
  bool find_best_;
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

  locus::app::Backend const kokkos(0);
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
