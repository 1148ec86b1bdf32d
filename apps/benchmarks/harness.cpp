#include "harness.hpp"

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace locus::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int most_rounds = 11;
constexpr int fewest_rounds = 3;
constexpr std::chrono::milliseconds turn{2};
constexpr std::chrono::milliseconds patience{
    400};  ///< After this, a race starts no more rounds than it must.

void report(benchmark::State& state, std::function<Row()> const& measure) {
  Row row{};
  while (state.KeepRunning()) {
    row = measure();
    state.SetIterationTime(row.timings[0].seconds);
  }
  if (row.timings.empty()) return;
  double const own = row.timings[0].seconds;
  state.counters["bytes"] = static_cast<double>(row.bytes);
  std::ostringstream line;
  line << std::fixed << std::setprecision(1) << std::setw(10) << own * 1e6 << " us";
  if (row.bytes > 0) line << std::setw(8) << static_cast<double>(row.bytes) / own * 1e-9 << " GB/s";
  line << std::setprecision(2);
  for (auto peer = row.timings.begin() + 1; peer != row.timings.end(); ++peer) {
    state.counters["vs " + peer->name] = peer->seconds / own;
    if (row.targets.count(peer->name) > 0) state.counters["target " + peer->name] = row.targets[peer->name];
    line << std::setw(8) << peer->seconds / own << "x " << peer->name;
  }
  state.SetLabel(line.str());
}

class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(Context const& /*context*/) override {
    GetOutputStream() << "Median times of locus. A ratio above 1 means locus is faster than that peer.\n";
    return true;
  }

  void ReportRuns(std::vector<Run> const& runs) override {
    for (Run const& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      GetOutputStream() << std::left << std::setw(48) << run.run_name.function_name << run.report_label
                        << '\n'
                        << std::flush;
    }
  }
};

}  // namespace

Row time_race(Race const& race) {
  std::vector<Runner> const& runners = race.runners;
  std::vector<std::vector<double>> samples(runners.size());
  auto const deadline = Clock::now() + patience;
  for (int round = 0; round < (race.agree(Clock::now() < deadline) ? most_rounds : fewest_rounds); ++round) {
    for (std::size_t r = 0; r < runners.size(); ++r) {
      // A turn starts by warming the caches, unless a run is too long for that to matter.
      if (race.agree(round == 0 || samples[r].back() < 0.02)) runners[r].run();
      auto const end_of_turn = Clock::now() + turn;
      Clock::time_point end;
      do {
        auto const start = Clock::now();
        runners[r].run();
        end = Clock::now();
        samples[r].push_back(std::chrono::duration<double>(end - start).count());
      } while (race.agree(end < end_of_turn));
    }
  }
  Row row{race.bytes, {}, race.targets};
  for (std::size_t r = 0; r < runners.size(); ++r) {
    std::sort(samples[r].begin(), samples[r].end());
    row.timings.push_back({runners[r].name, samples[r][samples[r].size() / 2]});
  }
  return row;
}

void add_row(std::string const& name, std::function<Row()> const& measure) {
  benchmark::RegisterBenchmark(name.c_str(), [measure](benchmark::State& state) { report(state, measure); })
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

void add_race(std::string const& name, std::function<Race()> const& prepare) {
  add_row(name, [prepare] { return time_race(prepare()); });
}

Runner command(std::string const& name, std::vector<std::string> const& arguments) {
  return {name, [words = arguments]() mutable {
            std::vector<char*> pointers(words.size() + 1);
            std::transform(words.begin(), words.end(), pointers.begin(),
                           [](std::string& word) { return word.data(); });
            posix_spawn_file_actions_t quiet;
            posix_spawn_file_actions_init(&quiet);
            for (int const stream : {STDOUT_FILENO, STDERR_FILENO})
              posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_WRONLY, 0);
            pid_t child = 0;
            int status = posix_spawnp(&child, pointers[0], &quiet, nullptr, pointers.data(), environ);
            posix_spawn_file_actions_destroy(&quiet);
            if (status == 0 && waitpid(child, &status, 0) == child && status == 0) return;
            std::string line;
            for (std::string const& word : words) line += ' ' + word;
            throw std::runtime_error("this command failed:" + line);
          }};
}

int run_races(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  RatioReporter reporter;
  return benchmark::RunSpecifiedBenchmarks(&reporter) > 0 ? 0 : 2;
}

}  // namespace locus::bench
