#pragma once

// How many teams to launch, and of what shape.

#include <locus/core/host_device.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

namespace locus {

/// The number of blocks of `block_size` that `items` fill: 0 for 0 items, and free of overflow.
LOCUS_HOST_DEVICE constexpr std::int64_t blocks_for(std::int64_t items, std::int64_t block_size) {
  return items / block_size + (items % block_size > 0 ? 1 : 0);
}

/// The items from `begin` up to, but not including, `end`.
struct ItemRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Items dealt to teams in consecutive shares. `teams` fits a `TeamPolicy`'s league size, which is an `int`.
struct LaunchShape {
  std::int64_t items = 0;
  std::int64_t items_per_team = 0;
  int teams = 0;

  /// The share of the team whose league rank is `team`. None is empty.
  LOCUS_HOST_DEVICE constexpr ItemRange share(int team) const {
    std::int64_t const begin = team * items_per_team;
    return {begin, items - begin < items_per_team ? items : begin + items_per_team};
  }
};

/// Deals `items` to at most `max_teams` teams, in shares that are the smallest multiple of `block_size` that
/// will do. No items need no teams.
///
/// Throws `std::invalid_argument` if `items` is negative or above 2^62, or another argument is not positive.
inline LaunchShape launch_shape(std::int64_t items, int block_size,
                                int max_teams = std::numeric_limits<int>::max()) {
  if (items < 0 || items > (std::int64_t{1} << 62) || block_size < 1 || max_teams < 1) {
    throw std::invalid_argument("locus::launch_shape: cannot deal " + std::to_string(items) +
                                " items in blocks of " + std::to_string(block_size) + " to at most " +
                                std::to_string(max_teams) + " teams");
  }
  std::int64_t const blocks = blocks_for(items, block_size);
  std::int64_t const items_per_team = std::max<std::int64_t>(blocks_for(blocks, max_teams), 1) * block_size;
  return {items, items_per_team, static_cast<int>(blocks_for(items, items_per_team))};
}

/// The sides of a two-dimensional block of threads, such as an `MDRangePolicy`'s tile.
struct TileShape {
  int columns = 0;
  int rows = 0;
};

/// A tile for a grid of `columns` by `rows` items: whole warps of `lanes` threads, as many as the grid fills
/// but never more than `max_threads`. The grid's longer side gets the smallest divisor of that total that
/// covers it, or else all of it. An empty grid gets one warp.
///
/// Throws `std::invalid_argument` if a side is negative or `max_threads` is less than one warp.
inline TileShape tile_shape(std::int64_t columns, std::int64_t rows, int max_threads, int lanes) {
  if (columns < 0 || rows < 0 || lanes < 1 || max_threads < lanes) {
    throw std::invalid_argument("locus::tile_shape: cannot tile " + std::to_string(columns) + " x " +
                                std::to_string(rows) + " items with at most " + std::to_string(max_threads) +
                                " threads in warps of " + std::to_string(lanes));
  }
  std::int64_t const limit = max_threads - max_threads % lanes;
  std::int64_t const items = std::min(columns, limit) * std::min(rows, limit);
  auto const threads = static_cast<int>(blocks_for(std::clamp<std::int64_t>(items, 1, limit), lanes) * lanes);
  auto longer = static_cast<int>(std::clamp<std::int64_t>(std::max(columns, rows), 1, threads));
  while (threads % longer != 0) ++longer;
  return columns >= rows ? TileShape{longer, threads / longer} : TileShape{threads / longer, longer};
}

}  // namespace locus
