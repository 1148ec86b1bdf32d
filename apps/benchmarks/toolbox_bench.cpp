// Sums, statistics, histograms, and the algorithms on computed arrays and multiplexers.

#include "harness.hpp"
#include "inputs.hpp"

#include <locus/arrays.hpp>
#include <locus/copy.hpp>
#include <locus/histogram.hpp>
#include <locus/minloc.hpp>
#include <locus/range.hpp>
#include <locus/reduce.hpp>
#include <locus/statistics.hpp>
#include <locus/sum.hpp>

#include <string>
#include <type_traits>

namespace locus::bench {

template <class Array>
void stock_sum(Array const& values) {
  using T = array_value_t<Array>;
  T total = 0;
  Kokkos::parallel_reduce(
      "stock_sum", RangePolicy<Space>(0, array_size(values)),
      KOKKOS_LAMBDA(std::int64_t i, T & partial) { partial += values(i); }, total);
  keep(total);
}

/// A race of `run(values)` against a plain Kokkos sum, the cheapest reduction that reads them all.
template <class T, class Run>
Race against_stock_sum(Kokkos::View<T*> const& values, Run const& run) {
  std::int64_t const bytes = bytes_of(values);
  return {bytes,
          {{"locus", [=] { keep(run(values)); }},
           {"Kokkos sum", [=] { stock_sum(values); }},
           memory_limit(values.data(), bytes)}};
}

template <class T>
Race sum_race(std::int64_t size, Data data, int binades = 1) {
  Race race = against_stock_sum(make_values<T>(size, data, binades),
                                [](auto const& array) { return sum(Space(), array); });
  if (on_gpu && size == large && binades == 1 && std::is_same_v<T, double>)
    race.targets = {{"Kokkos sum", 0.8}};
  return race;
}

Race statistics_race(std::int64_t size, Data data, int binades = 1) {
  return against_stock_sum(make_values<double>(size, data, binades), [data](auto const& array) {
    return statistics(Space(), array, rule_for(data)).variance();
  });
}

Race copy_race(std::int64_t size, Data data) {
  auto const from = make_values<float>(size, data);
  Kokkos::View<float*> const to("to", size);
  return {2 * bytes_of(from),
          {{"locus",
            [=] {
              locus::copy(Space(), from, to);
              Space().fence();
            }},
           {"deep_copy", [=] {
              Kokkos::deep_copy(Space(), to, from);
              Space().fence();
            }}}};
}

void stock_histogram(Kokkos::View<float*> const& values, Kokkos::View<std::int64_t*> const& counts,
                     int bins) {
  Kokkos::deep_copy(Space(), counts, 0);
  Kokkos::parallel_for(
      "stock_histogram", RangePolicy<Space>(0, array_size(values)), KOKKOS_LAMBDA(std::int64_t i) {
        float const place = (values(i) + 1) * 0.5F * static_cast<float>(bins);
        Kokkos::atomic_add(&counts(is_nan(place) ? bins + 2 : static_cast<int>(place)), std::int64_t{1});
      });
  Space().fence();
}

Race histogram_race(std::int64_t size, Data data, int bins) {
  auto const values = make_values<float>(size, data);
  Kokkos::View<std::int64_t*> const counts("counts", bins + 3);
  auto const run = [=] {
    histogram(Space(), values, UniformBins(bins, -1, 1), counts);
    Space().fence();
  };
  return {4 * size,
          {{"locus", run},
           {"atomics", [=] { stock_histogram(values, counts, bins); }},
           memory_limit(values.data(), 4 * size)}};
}

using Floats = Kokkos::View<float*>;

/// `minmaxloc` through a multiplexer, against the same array given directly.
template <class Array>
Race multiplexer_race(Array const& array) {
  Multiplexer<CountingArray<float>, Floats> const any = array;
  return {4 * array_size(array),
          {{"locus", [=] { keep(minmaxloc(Space(), any)); }},
           {"direct", [=] { keep(minmaxloc(Space(), array)); }}},
          {{"direct", 0.95}}};
}

struct Square {
  KOKKOS_FUNCTION float operator()(float value) const { return value * value; }
};

/// What `TransformArray(values, Square{})` stands for, written by hand.
struct SquaresByHand {
  float const* data;
  std::int64_t count;

  KOKKOS_FUNCTION std::int64_t size() const { return count; }
  KOKKOS_FUNCTION float operator()(std::int64_t i) const { return data[i] * data[i]; }
};

Race transform_race(std::int64_t size) {
  auto const values = make_values<float>(size);
  SquaresByHand const by_hand{values.data(), size};
  return {4 * size,
          {{"locus", [=] { keep(sum(Space(), TransformArray(values, Square{}))); }},
           {"by hand", [=] { keep(sum(Space(), by_hand)); }},
           {"stored", [=] { keep(sum(Space(), values)); }},
           {"Kokkos sum", [=] { stock_sum(by_hand); }}},
          {{"by hand", 0.95}}};
}

[[maybe_unused]] bool const toolbox_races = [] {
  constexpr std::int64_t largest = on_gpu ? large : large / 2;
  auto const add = [](std::string const& name, Data last, auto const& prepare) {
    add_sweep(name, last, prepare, largest);
  };
  add("sum/double", Data::nan, [](std::int64_t size, Data data) { return sum_race<double>(size, data); });
  add("sum/float", Data::nan, [](std::int64_t size, Data data) { return sum_race<float>(size, data); });
  add("sum/int64", Data::random, [](std::int64_t size, Data data) {
    // Unsigned, so that the peer's sum may wrap around.
    auto const stored = make_values<std::int64_t>(size, data);
    return against_stock_sum(
        Kokkos::View<std::uint64_t*>(reinterpret_cast<std::uint64_t*>(stored.data()), size),
        [stored](auto const& array) { return sum(Space(), array); });
  });
  add("statistics/double", Data::skipped_nan,
      [](std::int64_t size, Data data) { return statistics_race(size, data); });
  add("reduce/float", Data::random, [](std::int64_t size, Data data) {
    return against_stock_sum(make_values<float>(size, data),
                             [](auto const& values) { return reduce(Space(), values, 0.0F); });
  });
  add("range/float", Data::nan, [](std::int64_t size, Data data) {
    return against_stock_sum(make_values<float>(size, data),
                             [](auto const& values) { return range(Space(), values); });
  });
  add("copy/float", Data::random, copy_race);
  add("multiplexer/view", Data::random,
      [](std::int64_t size, Data data) { return multiplexer_race(make_values<float>(size, data)); });
  add("multiplexer/counting", Data::random,
      [](std::int64_t size, Data) { return multiplexer_race(CountingArray(1.0F, 0.5F, size)); });
  add("computed/squares", Data::random, [](std::int64_t size, Data) { return transform_race(size); });
  for (int const binades : {30, 100, 2000}) {
    std::string const rest = "/double/" + name_of(largest / 4) + "/" + std::to_string(binades) + "-binades";
    add_race("sum" + rest, [=] { return sum_race<double>(largest / 4, Data::random, binades); });
    if (binades == 30)
      add_race("statistics" + rest, [=] { return statistics_race(largest / 4, Data::random, binades); });
  }
  for (int const bins : {1, 256, 100'000}) {
    add_sweep(
        "histogram/" + std::to_string(bins) + "-bins", bins == 256 ? Data::nan : Data::random,
        [=](std::int64_t size, Data data) { return histogram_race(size, data, bins); }, largest / 4);
  }
  return true;
}();

}  // namespace locus::bench
