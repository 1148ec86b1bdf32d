// Times each of the gauge checker's kernels on a file, against its floor: the larger of one pass over the
// links and its arithmetic, at the rates that the same run measures. Kokkos waits around each kernel while it
// is watched.

#include <locus/core/kokkos_compat.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <vector>

#include "engine/gauge_field.hpp"

namespace {

using namespace locus::gauge;
using Space = Kokkos::DefaultExecutionSpace;
using Clock = std::chrono::steady_clock;

constexpr int repeats = 5;

/// Floating-point operations per site, with a fused multiply-add as two. A matrix product takes 198.
std::map<std::string, double> const operations{{"locus::gauge::clover", 6 * (8 * 198 + 2 * 165 + 36)},
                                               {"locus::gauge::links", 4 * 120},
                                               {"locus::gauge::polyakov", 198}};

/// Seconds by label, for each repeat.
std::map<std::string, std::vector<double>> seconds;
std::size_t repeat = 0;
std::string running;
Clock::time_point started;

void begin_kernel(char const* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  running = label;
  started = Clock::now();
}

void end_kernel(std::uint64_t /*id*/) {
  std::chrono::duration<double> const taken = Clock::now() - started;
  seconds[running].resize(repeats + 1);
  seconds[running][repeat] += taken.count();
}

/// The first round is a warm-up.
double median_seconds(std::string const& label) {
  std::vector<double> sorted(seconds[label].begin() + 1, seconds[label].end());
  std::sort(sorted.begin(), sorted.end());
  return sorted[sorted.size() / 2];
}

/// Independent chains of multiply-adds, as many as a GPU thread or a CPU's vector registers keep in flight.
struct Arithmetic {
  static constexpr int chains = locus::is_host_space<Space> ? 48 : 8;
  static constexpr int steps = 2048;
  static constexpr std::int64_t items = locus::is_host_space<Space> ? 1 << 13 : 1 << 21;
  double* out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    double values[chains];
    for (int k = 0; k < chains; ++k) values[k] = static_cast<double>(item + k);
    for (int step = 0; step < steps; ++step) {
      for (double& value : values) value = value * 0.5 + 0.25;
    }
    double sum = 0;
    for (double const value : values) sum += value;
    if (sum < 0) *out = sum;
  }
};

/// Reads every number once. A GPU's neighbouring threads read neighbouring pairs.
struct Pass {
  static constexpr int per_item = locus::is_host_space<Space> ? 1024 : 4;
  Pair<std::uint64_t>* pairs;
  std::int64_t items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    std::uint64_t bits = 0;
    for (int k = 0; k < per_item; ++k) {
      auto const pair = pairs[locus::is_host_space<Space> ? item * per_item + k : k * items + item];
      bits |= pair.first | pair.second;
    }
    if (bits != 0) pairs->first = 0;
  }
};

void run(std::string const& path) {
  locus::app::InputFile const file(path);
  Header const header = read_header(file, std::nullopt);
  std::int64_t const bytes = link_bytes(header.dims, Storage{});
  GaugeField field(header.dims, {});
  std::int64_t const items = bytes / 16 / Pass::per_item + 1;
  Kokkos::View<Pair<std::uint64_t>*> const zeros("zeros", items * Pass::per_item);
  Kokkos::View<double> const sink("sink");

  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(begin_kernel);
  Kokkos::Tools::Experimental::set_end_parallel_for_callback(end_kernel);
  Kokkos::Tools::Experimental::set_begin_parallel_reduce_callback(begin_kernel);
  Kokkos::Tools::Experimental::set_end_parallel_reduce_callback(end_kernel);
  for (repeat = 0; repeat <= repeats; ++repeat) {
    Kokkos::parallel_for("pass", locus::RangePolicy<Space>(0, items), Pass{zeros.data(), items});
    Kokkos::parallel_for("arithmetic", locus::RangePolicy<Space>(0, Arithmetic::items),
                         Arithmetic{sink.data()});
    field.load(header, links_of(file, header));
    field.observe();
  }

  double const pass = median_seconds("pass");
  double const rate =
      2.0 * Arithmetic::chains * Arithmetic::steps * Arithmetic::items / median_seconds("arithmetic");
  auto const volume = static_cast<double>(locus::Lattice<4>(header.dims).volume());
  std::printf("%s: %s, %s on %s: %.0f GB/s, %.0f GFLOP/s\n", path.c_str(), facts(header.format).name,
              dims_text(header.dims).c_str(), Space::name(), static_cast<double>(bytes) / pass / 1e9,
              rate / 1e9);
  std::printf("%-28s %10s %10s %8s\n", "All launches of", "ms", "floor, ms", "ratio");
  for (auto const& [label, times] : seconds) {
    if (label.rfind("locus::", 0) != 0) continue;
    double const taken = median_seconds(label);
    if (label == "locus::gauge::read") {
      std::printf("%-28s %10.3f   on the host: the file and its checksums\n", label.c_str(), 1e3 * taken);
      continue;
    }
    double const floor =
        std::max(pass, operations.count(label) > 0 ? operations.at(label) * volume / rate : 0);
    std::printf("%-28s %10.3f %10.3f %8.2f\n", label.c_str(), 1e3 * taken, 1e3 * floor, taken / floor);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  if (argc != 2) throw std::invalid_argument("Usage: locus-lattice-bench GAUGE_FILE");
  run(argv[1]);
  return 0;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
