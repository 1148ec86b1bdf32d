#pragma once

#include <locus/reduce.hpp>

#include "reducers/affine.hpp"
#include "reducers/arrays/common.hpp"

#include <random>

namespace locus::test {

struct AffineAt {
  KOKKOS_FUNCTION Affine operator()(std::int64_t i) const { return Affine::of(static_cast<int>(i % 1009)); }
};

TEST(Reduce, KeepsTheOrderOfAnOperatorThatDoesNotCommute) {
  Kokkos::View<Affine> const later("later");
  for (int const size : {0, 1, 2, 63, 64, 65, 256, 1023, 1025, 70'001, 5'000'003}) {
    ImplicitArray const maps(AffineAt{}, size);
    Affine expected{3, 5};
    for (int i = 0; i < size; ++i) expected = Compose{}(expected, maps(i));
    locus::reduce(Space(), maps, Affine{3, 5}, Compose{}, later);
    EXPECT_EQ(locus::reduce(Space(), maps, Affine{3, 5}, Compose{}), expected) << size;
    EXPECT_EQ(to_host(later), expected) << size;
  }
}

TEST(Reduce, WorksInTheTypeOfTheInitialValue) {
  EXPECT_EQ(locus::reduce(Space(), ConstantArray<std::int8_t>(100, 100'001), std::int64_t{7}), 10'000'107);
}

TEST(Reduce, CountsPast2To32) {
  EXPECT_EQ(
      locus::reduce(Space(), ConstantArray<std::int8_t>(1, (std::int64_t{1} << 32) + 5), std::int64_t{0}),
      (std::int64_t{1} << 32) + 5);
}

/// The sums, from left to right, of each `length` neighbours.
inline std::vector<float> fold_each(std::size_t length, std::vector<float> const& values) {
  std::vector<float> sums((values.size() + length - 1) / length);
  for (std::size_t i = 0; i < values.size(); ++i) sums[i / length] += values[i];
  return sums;
}

// Whatever runs it, the grouping is: runs of 4, a tree over 32 runs, 16 such tiles in turn; and then again.
TEST(Reduce, RoundsAlikeOnEveryBackendAndThreadCount) {
  std::mt19937 random(5);
  std::vector<float> values(300'007);
  for (float& value : values) value = std::normal_distribution<float>()(random);
  std::vector<float> expected = values;
  for (std::size_t const length : {4, 2, 2, 2, 2, 2, 16, 4, 2, 2, 2, 2, 2, 16})
    expected = fold_each(length, expected);
  EXPECT_EQ(locus::reduce(Space(), to_device(values), 0.0F), expected.at(0));
}

TEST(Operators, TakeNanAndTheFirstOfEqualValues) {
  EXPECT_TRUE(std::isnan(Min{}(1.0F, nan)) && std::isnan(Max{}(nan, 1.0F)));
  EXPECT_TRUE(std::signbit(Max{}(-0.0F, 0.0F)) && !std::signbit(Min{}(0.0F, -0.0F)));
  EXPECT_EQ(Times{}(Point{1, 2, 3}, 2.0F * Point{1, 2, 3} - 1.0F), (Point{1, 6, 15}));
}

}  // namespace locus::test
