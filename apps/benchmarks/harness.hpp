#pragma once

// Races between locus and its peers, on Google Benchmark. Each race is one benchmark, and reports ratios.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace locus::bench {

/// One way of doing a race's job. `run` returns once the answer is on the host, or the device is done.
struct Runner {
  std::string name;
  std::function<void()> run;
};

struct Race {
  std::int64_t bytes;           ///< What the job must read and write.
  std::vector<Runner> runners;  ///< locus first, then its peers.
  /// For runners that are collective: turns this rank's wish for another run into that of all ranks.
  std::function<bool(bool)> agree = [](bool wish) { return wish; };
};

/// Registers a race. `prepare` makes its data, and is called only if the race is run.
void add_race(std::string const& name, std::function<Race()> const& prepare);

/// Takes Google Benchmark's command line, runs the races, and returns the exit status.
int run_races(int argc, char** argv);

/// Keeps the compiler from dropping the work behind `answer`.
template <class T>
void keep(T const& answer) {
  asm volatile("" : : "r"(&answer) : "memory");
}

}  // namespace locus::bench
