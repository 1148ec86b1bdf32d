// Each of ALICE O2's GPU utilities in its Kokkos or locus form, in a small tracklet finder: upload hits, list
// the pairs that lie close together, and compare with a serial loop. docs/portability.md has the table.

#include <locus/core/gpu_error.hpp>
#include <locus/subgroup.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

using Space = Kokkos::DefaultExecutionSpace;

constexpr int hits = 300;
constexpr int pairs = hits * hits;
constexpr int capacity = 5000;

KOKKOS_INLINE_FUNCTION bool is_tracklet(float inner, float outer) {
  return inner < outer && outer - inner < 5;
}

/// The pairs that make a tracklet, in no fixed order. `per_hit` counts them by inner hit.
std::vector<int> find_tracklets(Space const& space, Kokkos::View<float*, locus::PinnedSpace> const& pinned,
                                Kokkos::View<int*> const& per_hit) {
  // Allocation. A View frees its memory when its last copy goes.
  Kokkos::View<float*> const angles(Kokkos::view_alloc(Kokkos::WithoutInitializing, "angles"), hits);
  Kokkos::View<int*> const tracklets(Kokkos::view_alloc(Kokkos::WithoutInitializing, "tracklets"), capacity);
  Kokkos::View<int> const count(Kokkos::view_alloc(Kokkos::WithoutInitializing, "count"));

  // A fill and a copy from pinned memory, both queued on the instance: neither waits.
  Kokkos::deep_copy(space, count, 0);
  Kokkos::deep_copy(space, angles, pinned);

  // A two-dimensional launch, and atomic addition.
  auto const [columns, rows] = locus::tile_shape(hits, hits, 192, locus::default_subgroup_width);
  Kokkos::parallel_for(
      "count", Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>>(space, {0, 0}, {hits, hits}, {columns, rows}),
      KOKKOS_LAMBDA(int inner, int outer) {
        if (is_tracklet(angles(inner), angles(outer))) Kokkos::atomic_add(&per_hit(inner), 1);
      });

  // A list that takes one atomic per sub-group.
  locus::for_each_subgroup(
      "list", space, pairs, KOKKOS_LAMBDA(locus::Subgroup<> const& group, std::int64_t first) {
        auto const pair = [&](int lane) { return static_cast<int>(first) + lane; };
        locus::append(
            group, count.data(),
            [&](int lane) {
              return pair(lane) < pairs && is_tracklet(angles(pair(lane) / hits), angles(pair(lane) % hits));
            },
            [&](int lane, int slot) {
              if (slot < capacity) tracklets(slot) = pair(lane);
            });
      });
  locus::check_last_gpu_error();

  // Blocking copies.
  int found = 0;
  Kokkos::deep_copy(found, count);
  auto const list = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), tracklets);
  return {list.data(), list.data() + std::min(found, capacity)};
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Kokkos::View<float*, locus::PinnedSpace> const angles("pinned angles", hits);
  for (int hit = 0; hit < hits; ++hit) angles(hit) = static_cast<float>(hit * 37 % 360);

  Kokkos::View<int*> const per_hit("tracklets per hit", hits);
  std::vector<int> tracklets = find_tracklets(Space(), angles, per_hit);
  std::sort(tracklets.begin(), tracklets.end());
  auto const counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), per_hit);

  std::vector<int> expected;
  for (int pair = 0; pair < pairs; ++pair) {
    if (!is_tracklet(angles(pair / hits), angles(pair % hits))) continue;
    expected.push_back(pair);
    --counts(pair / hits);
  }
  bool const agree = tracklets == expected && std::count(counts.data(), counts.data() + hits, 0) == hits;
  std::printf("%s: %zu tracklets, which %s with the serial loop\n", Space::name(), tracklets.size(),
              agree ? "agree" : "DISAGREE");
  return agree ? 0 : 1;
}
