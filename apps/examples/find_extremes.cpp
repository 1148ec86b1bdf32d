// Finds the peak of a field on a 4-dimensional lattice, in three ways.

#include <locus/locus.hpp>

#include <iostream>

bool find_extremes() {
  Kokkos::DefaultExecutionSpace const space;
  locus::Lattice<4> const lattice({16, 16, 16, 32});
  locus::Field<float, 4> const density(lattice);
  locus::Coordinates<4> const centre{3, 9, 4, 20};
  Kokkos::parallel_for(
      lattice.volume(), KOKKOS_LAMBDA(std::int64_t index) {
        auto const site = lattice.site(index);
        std::int64_t squared = 0;
        for (int d = 0; d < 4; ++d) squared += (site[d] - centre[d]) * (site[d] - centre[d]);
        density(site) = 1 / static_cast<float>(1 + squared);
      });

  // The whole field.
  auto const peak = locus::maxloc(space, density);
  std::cout << peak.value << " at " << to_string(peak.site) << '\n';  // 1 at (3, 9, 4, 20)

  // The odd sites of a subview. Eight of them tie, and the one of lowest index wins.
  auto const late =
      Kokkos::subview(density.view(), Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, std::make_pair(15, 32));
  auto const beside = locus::maxloc(space, late, locus::origin(0, 0, 0, 15), locus::odd);
  std::cout << beside.value << " at " << to_string(beside.site) << '\n';  // 0.5 at (3, 9, 4, 19)

  // A derived value, with the reducer in a kernel of your own.
  locus::Minimum<float> nearest;
  Kokkos::parallel_reduce(
      lattice.volume(),
      KOKKOS_LAMBDA(std::int64_t index, locus::Minimum<float> & partial) {
        partial.update(1 / density(lattice.site(index)), index);
      },
      locus::MinLoc<float>(nearest));

  return peak.site == centre && beside.site == locus::Coordinates<4>{3, 9, 4, 19} &&
         nearest.index == peak.index;
}

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return find_extremes() ? 0 : 1;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
