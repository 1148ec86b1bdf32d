#pragma once

// Races between locus and its peers, on Google Benchmark. Each race is a row, and reports ratios.
//
// This header needs no Kokkos. To contribute rows to the ranking of scripts/bench, a program
// - links `locus_bench_harness`, and is a dependency of the target `benchmarks`;
// - calls `add_race`, or `add_row` for times that it takes itself, and then `run_races` from its `main`;
// - gets a line `contribute NAME PROGRAM ARGUMENT...` in scripts/bench.
//
// The rows travel as Google Benchmark's JSON (--benchmark_out=FILE). Beside `name` and `real_time`, in
// microseconds, a row has "bytes", "vs PEER" for each peer, and "target PEER" where there is one.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace locus::bench {

/// By the name of a peer: how many times its speed locus must reach. One that does not run is ignored.
using Targets = std::map<std::string, double>;

/// One way of doing a race's job. `run` returns once the answer is on the host, or the device is done.
struct Runner {
  std::string name;
  std::function<void()> run;
};

struct Race {
  std::int64_t bytes;           ///< What the job must read and write, or 0 if that says nothing.
  std::vector<Runner> runners;  ///< locus first, then its peers and the hardware's limits.
  Targets targets{};
  /// For runners that are collective: turns this rank's wish for another run into that of all ranks.
  std::function<bool(bool)> agree = [](bool wish) { return wish; };
};

struct Timing {
  std::string name;
  double seconds;
};

/// The outcome of a race.
struct Row {
  std::int64_t bytes;
  std::vector<Timing> timings;  ///< locus first.
  Targets targets{};
};

/// Each runner's median time. They take turns, so that a drifting clock rate favours none.
Row time_race(Race const& race);

/// Registers a row. `measure` is called only if the row is asked for.
void add_row(std::string const& name, std::function<Row()> const& measure);

/// Registers a race. `prepare` makes its data, and is called only if the race is run.
void add_race(std::string const& name, std::function<Race()> const& prepare);

/// Runs a program, found on the PATH unless it is named with a slash, and discards what it prints. Throws
/// `std::runtime_error` unless it exits with 0.
Runner command(std::string const& name, std::vector<std::string> const& arguments);

/// Takes Google Benchmark's command line, runs the races, and returns the exit status.
int run_races(int argc, char** argv);

/// Keeps the compiler from dropping the work behind `answer`.
template <class T>
void keep(T const& answer) {
  asm volatile("" : : "r"(&answer) : "memory");
}

}  // namespace locus::bench
