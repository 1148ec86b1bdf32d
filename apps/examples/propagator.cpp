// The propagator of a free scalar field, by conjugate gradients, against the exact sum over momenta.

#include <locus/algebra.hpp>
#include <locus/minloc.hpp>
#include <locus/neighbourhood.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

using Site = locus::Coordinates<4>;
using Scalar = locus::Field<double, 4>;
using Operator = locus::SparseOperator<double, 4>;
using Space = Kokkos::DefaultExecutionSpace;

constexpr double mass = 0.5;

/// The mass squared, less the Laplacian.
Operator klein_gordon(Scalar const& model) {
  std::vector<Site> offsets{Site{}};
  for (int axis = 0; axis < 4; ++axis) {
    for (int const step : {-1, 1}) offsets.push_back(locus::shifted(Site{}, axis, step));
  }
  return {Space(), model, offsets,
          KOKKOS_LAMBDA(Site const&, int point){return point == 0 ? 8 + mass * mass : -1.0;
}
}
;
}

Scalar point_source(locus::Lattice<4> const& lattice) {
  Scalar source(lattice, 1);
  locus::for_each_site(
      "source", Space(), lattice, KOKKOS_LAMBDA(Site const& site) { source(site) = site == Site{} ? 1 : 0; });
  return source;
}

/// Solves `matrix` x = `source`, from x = 0, and returns the number of steps.
int solve(Operator const& matrix, Scalar const& source, Scalar const& x) {
  Space const space;
  Scalar const residual(x.lattice(), 1), direction(x.lattice(), 1), image(x.lattice(), 1);
  locus::axpby(space, 1, source, 0, residual);
  locus::axpby(space, 1, source, 0, direction);
  int steps = 0;
  for (double size = locus::norm2(space, residual); size > 1e-26 && steps < 1000; ++steps) {
    matrix.apply(space, direction, image);
    double const length = size / locus::dot(space, direction, image);
    locus::axpby(space, length, direction, 1, x);
    locus::axpby(space, -length, image, 1, residual);
    double const previous = size;
    size = locus::norm2(space, residual);
    locus::axpby(space, 1, residual, size / previous, direction);
  }
  return steps;
}

double momentum_sum(locus::Lattice<4> const& lattice, Site const& site) {
  double total = 0;
  for (std::int64_t mode = 0; mode < lattice.volume(); ++mode) {
    double phase = 0;
    double eigenvalue = mass * mass;
    for (int axis = 0; axis < 4; ++axis) {
      double const p = 2 * M_PI * static_cast<double>(lattice.site(mode)[axis]) /
                       static_cast<double>(lattice.extent(axis));
      phase += p * static_cast<double>(site[axis]);
      eigenvalue += 2 - 2 * std::cos(p);
    }
    total += std::cos(phase) / eigenvalue;
  }
  return total / static_cast<double>(lattice.volume());
}

int main(int argc, char** argv) try {
  locus::MpiScope const mpi(argc, argv);
  Kokkos::ScopeGuard const kokkos(argc, argv);
  bool const prints = mpi.world().rank() == 0;
  locus::Lattice<4> const lattice({8, 6, 5, 16}, mpi.world());
  Scalar const source = point_source(lattice);
  Scalar const propagator(lattice, 1);
  Operator const matrix = klein_gordon(propagator);
  int const steps = solve(matrix, source, propagator);

  matrix.apply(Space(), propagator, source, -1, 1);  // The source becomes the true residual.
  auto const [lowest, highest] = locus::minmaxloc(Space(), source);
  auto const worst = -lowest.value > highest.value ? lowest : highest;
  if (prints)
    std::printf("%d steps; the residual is largest at %s: %.2e\n", steps, to_string(worst.site).c_str(),
                worst.value);

  bool agrees = std::abs(worst.value) < 1e-12;
  auto const line = locus::gather_region(Space(), propagator, locus::Region<4>{{1, 2, 0, 0}, {1, 1, 1, 16}});
  for (Site site = line.region.origin; site[3] < 16; site[3] += 3) {
    double const exact = momentum_sum(lattice, site);
    if (prints) std::printf("G%s = %.12f, exact %.12f\n", to_string(site).c_str(), line(site), exact);
    agrees = agrees && std::abs(line(site) - exact) < 1e-12;
  }
  return agrees ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
