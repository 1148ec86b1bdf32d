#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <sstream>

namespace locus::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int rounds = 5;
constexpr std::chrono::milliseconds turn{4};

/// Each runner's median time in seconds. They take turns, so that a drifting clock rate favours none.
std::vector<double> median_times(Race const& race) {
  std::vector<Runner> const& runners = race.runners;
  std::vector<std::vector<double>> samples(runners.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t r = 0; r < runners.size(); ++r) {
      runners[r].run();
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
  std::vector<double> medians;
  for (auto& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

void run_race(benchmark::State& state, Race const& race) {
  std::vector<double> times;
  while (state.KeepRunning()) {
    times = median_times(race);
    state.SetIterationTime(times[0]);
  }
  if (times.empty()) return;
  double const gigabytes_per_second = static_cast<double>(race.bytes) / times[0] * 1e-9;
  state.counters["GB/s"] = gigabytes_per_second;
  std::ostringstream line;
  line << std::fixed << std::setprecision(1) << std::setw(10) << times[0] * 1e6 << " us" << std::setw(8)
       << gigabytes_per_second << " GB/s" << std::setprecision(2);
  for (std::size_t peer = 1; peer < times.size(); ++peer) {
    state.counters["vs " + race.runners[peer].name] = times[peer] / times[0];
    line << std::setw(8) << times[peer] / times[0] << "x " << race.runners[peer].name;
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
      GetOutputStream() << std::left << std::setw(44) << run.run_name.function_name << run.report_label
                        << '\n'
                        << std::flush;
    }
  }
};

}  // namespace

void add_race(std::string const& name, std::function<Race()> const& prepare) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [prepare](benchmark::State& state) { run_race(state, prepare()); })
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

int run_races(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  RatioReporter reporter;
  return benchmark::RunSpecifiedBenchmarks(&reporter) > 0 ? 0 : 2;
}

}  // namespace locus::bench
