#pragma once

// A loop over a rank's sites in four-dimensional tiles, so that neighbours find each other's links in the
// cache.

#include <locus/core/kokkos_compat.hpp>
#include <locus/core/launch_shape.hpp>

#include <string>

#include "formats/encoding.hpp"

namespace locus::gauge {

/// Calls `body(site)` for each of the sites of `extents` whose x is a multiple of `lanes`. A team takes a
/// tile.
template <class Space, int lanes, class Body>
class TileLoop {
 public:
  TileLoop(Site const& extents, Body const& body) : body_(body) {
    for (int axis = 0; axis < 4; ++axis) {
      extents_[axis] = static_cast<int>(extents[axis]);
      tiles_[axis] = static_cast<int>(blocks_for(blocks_for(extents[axis], step(axis)), side(axis)));
    }
  }

  void run(std::string const& label, Space const& space) const {
    int const tiles = tiles_[0] * tiles_[1] * tiles_[2] * tiles_[3];
    if (tiles > 0) Kokkos::parallel_for(label, Policy(space, tiles, on_host ? 1 : tile_items), *this);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(
      typename Kokkos::TeamPolicy<Space>::member_type const& team) const {
    for (int item = team.team_rank(); item < tile_items; item += team.team_size()) {
      int site[4];
      int tile = team.league_rank();
      int within = item;
      bool is_inside = true;
      for (int axis = 0; axis < 4; ++axis) {
        site[axis] = (tile % tiles_[axis] * side(axis) + within % side(axis)) * step(axis);
        is_inside = is_inside && site[axis] < extents_[axis];
        tile /= tiles_[axis];
        within /= side(axis);
      }
      if (is_inside) body_(site);
    }
  }

 private:
  static constexpr bool on_host = is_host_space<Space>;
  static constexpr int tile_items = 8 * 4 * 4 * 2;
  // One team on each of a GPU's processors leaves a thread all the registers that it can have. With fewer,
  // the clover kernel spills, and takes two to six times as long.
  using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<tile_items, 1>>;

  LOCUS_HOST_DEVICE static constexpr int side(int axis) { return axis == 0 ? 8 : axis == time_axis ? 2 : 4; }
  LOCUS_HOST_DEVICE static constexpr int step(int axis) { return axis == 0 ? lanes : 1; }

  Body body_;
  int extents_[4]{};
  int tiles_[4]{};
};

}  // namespace locus::gauge
