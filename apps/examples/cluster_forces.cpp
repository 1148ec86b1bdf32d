// Sums 3-component forces over clusters of 8 lanes as GROMACS's non-bonded kernel does, in 6 shifts instead
// of 9, and checks the totals against a serial sum. The same kernel runs on the GPU and on the host.

#include <locus/subgroup.hpp>

#include <cstdint>
#include <cstdio>
#include <random>

constexpr int cluster_size = 8;
constexpr int atoms = 101;
constexpr std::int64_t pairs = std::int64_t{cluster_size} * 12'345;

/// The atom on which a pair's force acts: the same for all the pairs of a cluster.
KOKKOS_INLINE_FUNCTION std::int64_t atom_of(std::int64_t pair) { return pair / cluster_size % atoms; }

template <int Width, class Forces>
struct SumClusterForces {
  Forces pair_forces;
  Forces atom_forces;

  KOKKOS_FUNCTION void operator()(locus::Subgroup<Width> const& group, std::int64_t first) const {
    auto const load = [&](int axis) {
      return group.map(
          [&](int lane) { return first + lane < pairs ? pair_forces(first + lane, axis) : 0.0F; });
    };
    auto carried = load(0);
    auto y = load(1);
    auto z = load(2);

    // Sums of 2 lanes. From here on, even lanes carry x and odd lanes y.
    carried += shift_left(group, carried, 1);
    y += shift_right(group, y, 1);
    z += shift_left(group, z, 1);
    group.for_each([&](locus::Lane lane) {
      if ((lane & 1) != 0) carried[lane] = y[lane];
    });

    // Sums of 4 lanes. From here on, the third lane of the four carries z.
    carried += shift_left(group, carried, 2);
    z += shift_right(group, z, 2);
    group.for_each([&](locus::Lane lane) {
      if ((lane & 2) != 0) carried[lane] = z[lane];
    });

    // Sums of 8 lanes: x, y and z end on the cluster's lanes 0, 1 and 2.
    carried += shift_left(group, carried, 4);
    group.for_each([&](locus::Lane lane) {
      int const axis = lane % cluster_size;
      if (axis < 3 && first + lane < pairs) {
        Kokkos::atomic_add(&atom_forces(atom_of(first + lane), axis), carried[lane]);
      }
    });
  }
};

/// The number of force components that differ from the serial sum.
template <int Width, class ExecutionSpace>
int count_mismatches(ExecutionSpace const& space) {
  using Forces = Kokkos::View<float* [3], ExecutionSpace>;
  Forces const pair_forces("pair forces", pairs);
  Forces const atom_forces("atom forces", atoms);

  // Multiples of 1/16 add without rounding, so the order of the atomics cannot matter.
  auto const on_host = Kokkos::create_mirror_view(pair_forces);
  std::mt19937 random(2021);
  float expected[atoms][3] = {};
  for (std::int64_t pair = 0; pair < pairs; ++pair) {
    for (int axis = 0; axis < 3; ++axis) {
      on_host(pair, axis) = static_cast<float>(random() % 2001) / 16 - 62.5F;
      expected[atom_of(pair)][axis] += on_host(pair, axis);
    }
  }
  Kokkos::deep_copy(pair_forces, on_host);

  locus::for_each_subgroup<Width>("cluster forces", space, pairs,
                                  SumClusterForces<Width, Forces>{pair_forces, atom_forces});

  auto const totals = Kokkos::create_mirror_view(atom_forces);
  Kokkos::deep_copy(totals, atom_forces);
  int mismatches = 0;
  for (int atom = 0; atom < atoms; ++atom) {
    for (int axis = 0; axis < 3; ++axis) mismatches += totals(atom, axis) == expected[atom][axis] ? 0 : 1;
  }
  std::printf("%s, %d lanes: %d of %d force components differ from the serial sum\n", ExecutionSpace::name(),
              Width, mismatches, 3 * atoms);
  return mismatches;
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  Kokkos::ScopeGuard const kokkos(argc, argv);
  int mismatches = count_mismatches<locus::default_subgroup_width>(Kokkos::DefaultExecutionSpace());
  mismatches += count_mismatches<64>(Kokkos::DefaultHostExecutionSpace());
  return mismatches == 0 ? 0 : 1;
}
