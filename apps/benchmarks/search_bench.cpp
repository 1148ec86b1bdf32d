// minloc and minmaxloc, of arrays and of fields.

#include "cub_peers.hpp"
#include "harness.hpp"
#include "inputs.hpp"

#include <locus/minloc.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace locus::bench {

template <class T>
using StockExtrema = Kokkos::MinMaxLocScalar<T, int>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void stock_update(StockExtrema<T>& partial, T value, int index) {
  if (value < partial.min_val) {
    partial.min_val = value;
    partial.min_loc = index;
  }
  if (value > partial.max_val) {
    partial.max_val = value;
    partial.max_loc = index;
  }
}

template <class T>
void stock_minloc(Kokkos::View<T*> const& values) {
  Kokkos::ValLocScalar<T, int> answer;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Space>(0, values.size()),
      KOKKOS_LAMBDA(int i, Kokkos::ValLocScalar<T, int>& partial) {
        if (values(i) < partial.val) {
          partial.val = values(i);
          partial.loc = i;
        }
      },
      Kokkos::MinLoc<T, int>(answer));
  keep(answer);
}

template <class T>
void stock_minmaxloc(Kokkos::View<T*> const& values) {
  StockExtrema<T> answer;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Space>(0, values.size()),
      KOKKOS_LAMBDA(int i, StockExtrema<T>& partial) { stock_update(partial, values(i), i); },
      Kokkos::MinMaxLoc<T, int>(answer));
  keep(answer);
}

template <class T, bool both>
Race array_race(std::int64_t size, Order order) {
  auto const values = make_values<T>(size, order);
  T const* const begin = values.data();
  Race race{size * static_cast<std::int64_t>(sizeof(T)), {}};
  if constexpr (both) {
    race.runners = {{"locus", [=] { keep(minmaxloc(Space(), values)); }},
                    {"Kokkos", [=] { stock_minmaxloc(values); }}};
    if (!on_gpu) race.runners.push_back({"std", [=] { keep(std::minmax_element(begin, begin + size)); }});
  } else {
    race.runners = {{"locus", [=] { keep(minloc(Space(), values)); }},
                    {"Kokkos", [=] { stock_minloc(values); }}};
    if (!on_gpu) race.runners.push_back({"std", [=] { keep(std::min_element(begin, begin + size)); }});
  }
  if constexpr (std::is_floating_point_v<T>) add_cub_search<T>(race, {values}, both);
  race.runners.push_back(memory_limit(begin, race.bytes));
  return race;
}

template <class T>
using Block = Kokkos::View<T****, Kokkos::LayoutLeft>;

/// Odd sites are picked by a test at each site, or with `step` 2 by looping over half of each row.
template <class T>
void stock_interior(Block<T> const& block, int side, int ghosts, Parity parity, int step) {
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<4, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
  StockExtrema<T> answer;
  Kokkos::parallel_reduce(
      Policy({0, 0, 0, 0}, {side / step, side, side, side}),
      KOKKOS_LAMBDA(int k, int y, int z, int t, StockExtrema<T>& partial) {
        int const x = step == 1 ? k : 2 * k + ((y + z + t + 1) & 1);
        if (parity == odd && ((x + y + z + t) & 1) == 0) return;
        stock_update(partial, block(x + ghosts, y + ghosts, z + ghosts, t + ghosts),
                     x + side * (y + side * (z + side * t)));
      },
      Kokkos::MinMaxLoc<T, int>(answer));
  keep(answer);
}

template <class T>
Race field_race(int side, int ghosts, Parity parity) {
  std::int64_t const padded = side + 2 * ghosts;
  auto const memory = make_values<T>(padded * padded * padded * padded);
  Block<T> const block(memory.data(), padded, padded, padded, padded);
  auto const inside = std::make_pair(ghosts, ghosts + side);
  auto const interior = Kokkos::subview(block, inside, inside, inside, inside);
  auto const bytes = static_cast<std::int64_t>(interior.size() * sizeof(T));
  Race race{bytes,
            {{"locus", [interior, parity, memory] { keep(minmaxloc(Space(), interior, parity)); }},
             {"MDRange", [=] { stock_interior(block, side, ghosts, parity, 1); }}}};
  if (parity == odd)
    race.runners.push_back({"half rows", [=] { stock_interior(block, side, ghosts, parity, 2); }});
  race.runners.push_back(memory_limit(memory.data(), bytes));
  return race;
}

template <class T, bool both>
void add_array_races(std::string const& type) {
  auto const add = [&](std::int64_t size, Order order) {
    add_race((both ? "minmaxloc/" : "minloc/") + type + "/" + name_of(size) + "/" + name_of(order),
             [=] { return array_race<T, both>(size, order); });
  };
  for (std::int64_t const size :
       {1 << 12, 1 << 16, 100'003, 1 << 20, 1 << 22, 1 << 24, 1 << (on_gpu ? 28 : 26)}) {
    add(size, Order::random);
  }
  if (type != "float") return;
  for (Order const order : {Order::sorted, Order::reversed, Order::constant}) add(1 << 20, order);
}

template <class T>
void add_field_races(std::string const& type) {
  for (int const side : {8, 16, 30, 64}) {
    std::string const name = "field/" + type + "/" + std::to_string(side) + "^4/";
    add_race(name + "ghosts", [=] { return field_race<T>(side, 1, all); });
    add_race(name + "odd", [=] { return field_race<T>(side, 0, odd); });
    add_race(name + "ghosts+odd", [=] { return field_race<T>(side, 1, odd); });
  }
}

[[maybe_unused]] bool const search_races = [] {
  add_array_races<float, false>("float");
  add_array_races<double, false>("double");
  add_array_races<float, true>("float");
  add_array_races<double, true>("double");
  add_array_races<std::int32_t, true>("int32");
  add_array_races<std::int64_t, true>("int64");
  add_field_races<float>("float");
  add_field_races<double>("double");
  return true;
}();

}  // namespace locus::bench
