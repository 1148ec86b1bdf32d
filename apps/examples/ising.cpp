// The two-dimensional Ising model, updated by checkerboard, against Onsager's exact energy.
// It prints the same digits on any backend and any number of ranks.

#include <locus/field_sums.hpp>

#include <cmath>
#include <cstdint>
#include <cstdio>

using Site = locus::Coordinates<2>;
using Spins = locus::Field<int, 2>;
using Space = Kokkos::DefaultExecutionSpace;

/// 32 random bits that depend on the counter alone, and so not on who draws them.
KOKKOS_INLINE_FUNCTION std::uint32_t draw(std::uint64_t counter) {
  for (int round = 0; round < 3; ++round) counter = (counter ^ counter >> 32U) * 0xd6e8feb86659fd93U;
  return static_cast<std::uint32_t>(counter >> 32U);
}

KOKKOS_INLINE_FUNCTION int alignment(Spins const& spin, Site const& site) {
  auto const [x, y] = site.along;
  return spin(x, y) * (spin(x - 1, y) + spin(x + 1, y) + spin(x, y - 1) + spin(x, y + 1));
}

/// One Metropolis step at each site. Sites of one parity are not neighbours, so they can change together.
void sweep(Spins const& spin, double beta, std::int64_t number) {
  double const chance_of_4 = std::ldexp(std::exp(-4 * beta), 32);
  double const chance_of_8 = std::ldexp(std::exp(-8 * beta), 32);
  std::int64_t const first = number * spin.lattice().volume();
  for (locus::Parity const parity : {locus::even, locus::odd}) {
    locus::for_each_site(
        "update", Space(), spin.lattice(), parity, KOKKOS_LAMBDA(Site const& site) {
          int const cost = 2 * alignment(spin, site);
          if (cost <= 0 || draw(first + spin.lattice().index(site)) < (cost == 4 ? chance_of_4 : chance_of_8))
            spin(site) = -spin(site);
        });
    spin.exchange_halo(Space());
  }
}

/// Every bond has one even end.
double energy_per_site(Spins const& spin) {
  auto const bonds = locus::computed_field(
      spin.lattice(), KOKKOS_LAMBDA(Site const& site) { return alignment(spin, site); });
  return -static_cast<double>(locus::sum(Space(), bonds, locus::even)) /
         static_cast<double>(spin.lattice().volume());
}

double onsager_energy(double beta) {
  double const t = std::tanh(2 * beta);
  return -(1 + 2 / M_PI * (2 * t * t - 1) * std::comp_ellint_1(2 * t / std::cosh(2 * beta))) / t;
}

int main(int argc, char** argv) try {
  locus::MpiScope const mpi(argc, argv);
  Kokkos::ScopeGuard const kokkos(argc, argv);
  constexpr double beta = 0.35;  // Spins are correlated over 3 sites, so 64 are as good as infinitely many.
  constexpr int bins = 40;
  constexpr int sweeps_per_bin = 50;

  Spins const spin(locus::Lattice<2>({64, 64}, mpi.world()), 1);
  Kokkos::deep_copy(spin.view(), 1);
  std::int64_t sweeps = 0;
  while (sweeps < 200) sweep(spin, beta, ++sweeps);

  double mean = 0;
  double mean_square = 0;
  for (int bin = 0; bin < bins; ++bin) {
    double energy = 0;
    for (int step = 0; step < sweeps_per_bin; ++step) {
      sweep(spin, beta, ++sweeps);
      energy += energy_per_site(spin) / sweeps_per_bin;
    }
    mean += energy / bins;
    mean_square += energy * energy / bins;
  }
  double const error = std::sqrt((mean_square - mean * mean) / (bins - 1));
  double const exact = onsager_energy(beta);
  if (mpi.world().rank() == 0) std::printf("energy per site %.6f +- %.6f, exact %.6f\n", mean, error, exact);
  return std::abs(mean - exact) < 3 * error && error < 0.002 ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
