// LHCb's SingleCaloCluster as a line in C++ over this program's own Views, checked against its TOML form.

#include <locus/trigger/functor_line.hpp>
#include <locus/trigger/run.hpp>

#include <cmath>
#include <iostream>
#include <random>

namespace trigger = locus::trigger;

template <class T>
Kokkos::View<T const*> on_device(std::vector<T> const& values) {
  Kokkos::View<T*> const view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<T const*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

struct TransverseEnergy {
  Kokkos::View<float const*> energy, x, y;

  KOKKOS_FUNCTION double operator()(std::int64_t /*event*/, std::int64_t cluster) const {
    double const r2 = double{x(cluster)} * x(cluster) + double{y(cluster)} * y(cluster);
    return energy(cluster) * std::sqrt(r2 / (r2 + 12650.0 * 12650.0));
  }
};

constexpr char const* toml_form = R"toml(
  [[line]]
  name = "Hlt1SingleCaloCluster"
  for = "c in Cluster"
  cut = "200 < c.energy * sqrt((c.x*c.x + c.y*c.y) / (c.x*c.x + c.y*c.y + 12650**2)) < 10000"
  maximize = "c.energy * sqrt((c.x*c.x + c.y*c.y) / (c.x*c.x + c.y*c.y + 12650**2))"
  prescale = 0.5
  postscale = 0.8
)toml";

bool agree(trigger::LineResult const& a, trigger::LineResult const& b) {
  auto const same = [](trigger::BestCandidate const& p, trigger::BestCandidate const& q) {
    return p.position == q.position && p.index[0] == q.index[0] && p.score == q.score;
  };
  return a.passed > 0 && a.passed == b.passed && a.candidates == b.candidates &&
         std::equal(a.best.begin(), a.best.end(), b.best.begin(), b.best.end(), same);
}

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);

  constexpr int events = 100'000;
  std::mt19937 random(1);
  std::exponential_distribution<float> spectrum(1e-3F);
  std::uniform_real_distribution<float> place(-3000, 3000);
  std::vector<int> offsets{0};
  std::vector<float> energy, x, y;
  for (int event = 0; event < events; ++event) {
    for (auto clusters = random() % 8; clusters > 0; --clusters) {
      energy.push_back(spectrum(random));
      x.push_back(place(random));
      y.push_back(place(random));
    }
    offsets.push_back(static_cast<int>(energy.size()));
  }

  // The line in C++. Its input needs only the numbers that the scalers hash.
  TransverseEnergy const et{on_device(energy), on_device(x), on_device(y)};
  auto const in_window = KOKKOS_LAMBDA(std::int64_t event, std::int64_t cluster) {
    double const value = et(event, cluster);
    return 200 < value && value < 10000;
  };
  trigger::Menu menu;
  menu.add_line({"Hlt1SingleCaloCluster", /*prescale=*/0.5, /*postscale=*/0.8},
                trigger::make_line(on_device(offsets), offsets.back(), in_window, et));
  trigger::RunOptions options;
  options.find_best = true;
  trigger::Input const numbers = trigger::MemoryEvents(events).add_numbers(/*run=*/300'000, 1).finish();
  trigger::Result const compiled = trigger::run(menu, {numbers}, options);
  trigger::write_table(compiled, std::cout);

  // The same in TOML, which reads the clusters as branches.
  trigger::MemoryEvents branches(events);
  branches.add_numbers(300'000, 1).add("Cluster_energy", energy, offsets);
  branches.add("Cluster_x", x, offsets).add("Cluster_y", y, offsets);
  trigger::Result const read =
      trigger::run(trigger::Menu::from_text(toml_form), {branches.finish()}, options);
  return agree(compiled.lines[0], read.lines[0]) ? 0 : 1;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
