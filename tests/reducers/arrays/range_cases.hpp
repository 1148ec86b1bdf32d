#pragma once

#include <locus/range.hpp>

#include "reducers/arrays/common.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <random>

namespace locus {

inline std::ostream& operator<<(std::ostream& out, Range const& range) {
  return out << "[" << range.min << ", " << range.max << "]";
}

namespace test {

using Ranges = Vec<Range, 3>;

TEST(Range, SkipsNanInfinitiesAndMaskedElements) {
  Floats const values = to_device(floats({nan, 2, -inf, 7, -3, inf}));
  auto const mask = [](std::vector<char> const& kept) { return Mask(to_device(kept)); };
  EXPECT_EQ(range(Space(), values), (Range{-inf, inf}));
  EXPECT_EQ(range(Space(), values, finite_only), (Range{-3, 7}));
  EXPECT_EQ(range(Space(), values, mask({1, 2, 0, 0, 0, 1})), (Range{2, inf}));
  EXPECT_EQ(range(Space(), values, mask({}), finite_only), (Range{-3, 7}));
  EXPECT_EQ(range(Space(), values, mask({0, 0, 0, 0, 0, 1})), (Range{inf, inf}));
  EXPECT_EQ(range(Space(), values, mask({1, 0, 0, 0, 0, 0})), (Range{inf, -inf}));
  EXPECT_EQ(range(Space(), CountingArray(1.0F, 1.0F, 4), mask({0, 1, 1, 0})), (Range{2, 3}));
  EXPECT_TRUE(range(Space(), Floats()).empty());
  EXPECT_FALSE(std::signbit(range(Space(), to_device(floats({-0.0F}))).min));
  LOCUS_EXPECT_REFUSAL(range(Space(), values, mask({1, 1})), std::invalid_argument,
                       "6 elements, but its mask has 2")
}

TEST(Range, AgreesWithASerialLoop) {
  std::mt19937 random(11);
  Kokkos::View<Range> const later("later");
  for (int const size : {1, 63, 64, 1025, 200'003}) {
    std::vector<float> values(size);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    Range const expected{*std::min_element(values.begin(), values.end()),
                         *std::max_element(values.begin(), values.end())};
    Floats const stored = to_device(values);
    range(Space(), stored, later);
    EXPECT_EQ(range(Space(), stored), expected);
    EXPECT_EQ(to_host(later), expected);
  }
}

TEST(Range, OfVectorsIsByComponentOrByMagnitude) {
  Points const points = to_device(std::vector<Point>{{3, 4, 0}, {nan, 100, 1}, {1, inf, -9}, {2, -3, 6}});
  EXPECT_EQ(range(Space(), points), (Ranges{{{1, 3}, {-3, inf}, {-9, 6}}}));
  EXPECT_EQ(range(Space(), points, finite_only), (Ranges{{{1, 3}, {-3, 100}, {-9, 6}}}));
  EXPECT_EQ(magnitude_range(Space(), points), (Range{5, inf}));
  EXPECT_EQ(magnitude_range(Space(), points, finite_only), (Range{5, 7}));
  EXPECT_EQ(detail::Magnitude{}(Vec{0x3p1000, 0x4p1000}), 0x5p1000);
  EXPECT_EQ(detail::Magnitude{}(Vec{0x3p-1074, 0x4p-1074}), 0x5p-1074);
}

TEST(Range, ShortcutsEqualTheGeneralPath) {
  auto const check = [](auto const& array) {
    Kokkos::View<decltype(array(0))*> stored = locus::copy(Space(), array);
    EXPECT_EQ(range(Space(), array), range(Space(), stored));
    EXPECT_EQ(range(Space(), array, finite_only), range(Space(), stored, finite_only));
    return stored;
  };
  auto const check_both = [&](auto const& array) {
    EXPECT_EQ(magnitude_range(Space(), array, finite_only),
              magnitude_range(Space(), check(array), finite_only));
  };
  for (float const start : {-7.3F, 0.0F, 2.0F, 3e38F, inf, nan}) {
    for (int const size : {0, 1, 2, 50}) {
      check(ConstantArray(start, size));
      for (float const step : {-0.7F, 0.0F, 0.3F, 1e37F, -inf, nan}) {
        SCOPED_TRACE(testing::Message() << size << " from " << start << " by " << step);
        check_both(CountingArray(start, step, size));
        check_both(uniform_points<float, 3>({size, 3, 4}, {start, 1, -2}, {step, -0.75, 1.5}));
      }
    }
  }
  check(
      CartesianProduct(to_device(floats({3, nan, -1})), to_device(floats({inf, 2})), to_device(floats({5}))));
  check(CartesianProduct(to_device(floats({3})), Floats(), to_device(floats({5}))));
  EXPECT_EQ(range(Space(), CountingArray<std::uint8_t>(250, 2, 3)), (Range{250, 254}));
  EXPECT_EQ(range(Space(), CountingArray<std::uint8_t>(250, 2, 5)), (Range{0, 254})) << "it wraps around";
}

// No pass over this many elements would end.
TEST(Range, ShortcutsReadNoElements) {
  constexpr std::int64_t vast = std::int64_t{1} << 60;
  EXPECT_EQ(range(Space(), ConstantArray(2.0F, vast)), (Range{2, 2}));
  EXPECT_EQ(range(Space(), CountingArray(0.0F, -1.0F, vast)), (Range{-0x1p60, 0}));
  auto const grid = uniform_points<float, 3>({1 << 20, 1 << 20, 1 << 20}, {-5, 3, 4}, {1, 1, 1});
  EXPECT_EQ(range(Space(), grid)[0], (Range{-5, (1 << 20) - 6}));
  EXPECT_EQ(magnitude_range(Space(), grid).min, 5);
  Floats const axis = locus::copy(Space(), CountingArray(1.0F, 1.0F, 1 << 20));
  EXPECT_EQ(range(Space(), CartesianProduct(axis, axis, axis)), Ranges::filled({1, 1 << 20}));
}

}  // namespace test
}  // namespace locus
