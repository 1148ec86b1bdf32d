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

#include <cmath>
#include <string>

namespace locus::bench {

/// Fills every mantissa, and scales by powers of two from a span of `binades`.
template <class T>
struct Noise {
  int binades;

  KOKKOS_FUNCTION T operator()(std::int64_t i) const {
    double const uniform = static_cast<double>(static_cast<std::int64_t>(random_bits(i))) * 0x1p-63;
    return static_cast<T>(std::ldexp(uniform, static_cast<int>(random_bits(~i) % binades) - binades / 2));
  }
};

template <class T>
Kokkos::View<T*> make_noise(std::int64_t size, int binades = 1) {
  return locus::copy(Space(), ImplicitArray(Noise<T>{binades}, size));
}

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
  auto const bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
  return {bytes,
          {{"locus", [=] { keep(run(values)); }},
           {"Kokkos sum", [=] { stock_sum(values); }},
           memory_limit(values.data(), bytes)}};
}

template <class T>
Race sum_race(Kokkos::View<T*> const& values) {
  return against_stock_sum(values, [](auto const& array) { return sum(Space(), array); });
}

Race statistics_race(Kokkos::View<double*> const& values) {
  return against_stock_sum(values, [](auto const& array) { return statistics(Space(), array).variance(); });
}

void stock_histogram(Kokkos::View<float*> const& values, Kokkos::View<std::int64_t*> const& counts,
                     int bins) {
  Kokkos::deep_copy(Space(), counts, 0);
  Kokkos::parallel_for(
      "stock_histogram", RangePolicy<Space>(0, array_size(values)), KOKKOS_LAMBDA(std::int64_t i) {
        Kokkos::atomic_add(&counts(static_cast<int>((values(i) + 1) * 0.5F * static_cast<float>(bins))),
                           std::int64_t{1});
      });
  Space().fence();
}

Race histogram_race(std::int64_t size, int bins) {
  auto const values = make_noise<float>(size);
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
           {"direct", [=] { keep(minmaxloc(Space(), array)); }}}};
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
  auto const values = make_noise<float>(size);
  SquaresByHand const by_hand{values.data(), size};
  return {4 * size,
          {{"locus", [=] { keep(sum(Space(), TransformArray(values, Square{}))); }},
           {"by hand", [=] { keep(sum(Space(), by_hand)); }},
           {"stored", [=] { keep(sum(Space(), values)); }},
           {"Kokkos sum", [=] { stock_sum(by_hand); }}}};
}

[[maybe_unused]] bool const toolbox_races = [] {
  constexpr std::int64_t large = 1 << (on_gpu ? 28 : 25);
  for (std::int64_t const size :
       {std::int64_t{1} << 12, std::int64_t{100'003}, std::int64_t{1} << 20, std::int64_t{1} << 24, large}) {
    std::string const sized = "/" + name_of(size);
    add_race("sum/double" + sized, [=] { return sum_race(make_noise<double>(size)); });
    add_race("sum/float" + sized, [=] { return sum_race(make_noise<float>(size)); });
    add_race("statistics/double" + sized, [=] { return statistics_race(make_noise<double>(size)); });
    add_race("reduce/float" + sized, [=] {
      return against_stock_sum(make_noise<float>(size),
                               [](auto const& values) { return reduce(Space(), values, 0.0F); });
    });
    add_race("range/float" + sized, [=] {
      return against_stock_sum(make_noise<float>(size),
                               [](auto const& values) { return range(Space(), values); });
    });
    add_race("multiplexer/view" + sized, [=] { return multiplexer_race(make_noise<float>(size)); });
    add_race("multiplexer/counting" + sized,
             [=] { return multiplexer_race(CountingArray(1.0F, 0.5F, size)); });
    add_race("computed/squares" + sized, [=] { return transform_race(size); });
  }
  for (int const binades : {30, 100, 2000}) {
    add_race("sum/double/" + name_of(large) + "/" + std::to_string(binades) + "-binades",
             [=] { return sum_race(make_noise<double>(large, binades)); });
  }
  add_race("statistics/double/" + name_of(large) + "/30-binades",
           [=] { return statistics_race(make_noise<double>(large, 30)); });
  for (Order const order : {Order::sorted, Order::reversed, Order::constant}) {
    add_race("sum/double/" + name_of(large) + "/" + name_of(order),
             [=] { return sum_race(make_values<double>(large, order)); });
  }
  for (int const bins : {1, 256, 100'000}) {
    add_race("histogram/float/" + name_of(large / 4) + "/" + std::to_string(bins) + "-bins",
             [=] { return histogram_race(large / 4, bins); });
  }
  return true;
}();

}  // namespace locus::bench
