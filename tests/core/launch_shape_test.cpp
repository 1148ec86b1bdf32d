#include <locus/core/launch_shape.hpp>

#include <gmock/gmock.h>

namespace locus::test {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(LaunchShape, CountsBlocksWithoutOverflow) {
  EXPECT_EQ(blocks_for(0, 256), 0);
  EXPECT_EQ(blocks_for(256, 256), 1);
  EXPECT_EQ(blocks_for(257, 256), 2);
  EXPECT_EQ(blocks_for(INT64_MAX, 2), std::int64_t{1} << 62);
}

TEST(LaunchShape, DealsEveryItemOnceInWholeBlocks) {
  for (std::int64_t const items :
       {0LL, 1LL, 255LL, 256LL, 100'001LL, (1LL << 31) + 1, (1LL << 39) - 255, 1LL << 62}) {
    for (int const max_teams : {1, 7, 1000}) {
      LaunchShape const shape = launch_shape(items, 256, max_teams);
      EXPECT_LE(shape.teams, max_teams);
      std::int64_t next = 0;
      for (int team = 0; team < shape.teams; ++team) {
        auto const [begin, end] = shape.share(team);
        ASSERT_TRUE(begin == next && begin % 256 == 0 && begin < end) << items << " items, team " << team;
        next = end;
      }
      EXPECT_EQ(next, items);
    }
  }
}

TEST(LaunchShape, KeepsTheLeagueWithinAnInt) {
  EXPECT_EQ(launch_shape(1000, 256).teams, 4);
  LaunchShape const shape = launch_shape(std::int64_t{1} << 40, 256);
  EXPECT_EQ(shape.items_per_team, 3 * 256);
  EXPECT_EQ(shape.share(shape.teams - 1).end, std::int64_t{1} << 40);
}

TEST(TileShape, IsWholeWarpsWithinTheLimit) {
  for (int const lanes : {32, 64}) {
    for (std::int64_t const columns : {0LL, 1LL, 5LL, 33LL, 1000LL, 1LL << 40}) {
      for (std::int64_t const rows : {0LL, 1LL, 7LL, 1LL << 40}) {
        auto const [across, down] = tile_shape(columns, rows, 200, lanes);
        EXPECT_TRUE(across * down % lanes == 0 && across * down > 0 && across * down <= 200)
            << across << " x " << down;
      }
    }
  }
}

TEST(TileShape, FitsTheLongerSide) {
  auto const sides = [](TileShape shape) { return std::pair(shape.columns, shape.rows); };
  EXPECT_EQ(sides(tile_shape(7, 5, 256, 32)), std::pair(8, 8));
  EXPECT_EQ(sides(tile_shape(3, 20, 256, 32)), std::pair(2, 32));
  EXPECT_EQ(sides(tile_shape(100'000, 4, 192, 64)), std::pair(192, 1));
}

TEST(LaunchShape, RefusesWithTheOffendingNumbers) {
  EXPECT_THAT([] { launch_shape(-5, 256); }, ThrowsMessage<std::invalid_argument>(HasSubstr("-5 items")));
  EXPECT_THAT([] { launch_shape(5, 0); }, ThrowsMessage<std::invalid_argument>(HasSubstr("blocks of 0")));
  EXPECT_THAT([] { tile_shape(5, 5, 16, 32); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("at most 16")));
}

}  // namespace locus::test
