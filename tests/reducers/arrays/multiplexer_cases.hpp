#pragma once

#include <locus/minloc.hpp>
#include <locus/range.hpp>
#include <locus/reduce.hpp>
#include <locus/sum.hpp>

#include "reducers/arrays/common.hpp"

namespace locus::test {

using AnyFloats = Multiplexer<ConstantArray<float>, CountingArray<float>, ImplicitArray<Square>, Floats>;

/// Hides the multiplexer from `visit_array`, so that the kernel itself must branch.
struct ReadInKernel {
  AnyFloats values;

  KOKKOS_FUNCTION float operator()(std::int64_t i) const {
    return values(i) + static_cast<float>(values.size() - 10);
  }
};

TEST(Multiplexer, SwitchesBetweenArrays) {
  AnyFloats values;
  auto const check = [&](int index, std::vector<float> const& expected) {
    EXPECT_EQ(values.index(), index);
    EXPECT_EQ(elements(values), expected);
    EXPECT_EQ(elements(ImplicitArray(ReadInKernel{values}, 10)), expected);
    EXPECT_EQ(value_at(Space(), values, 9), expected[9]);
    if (can_read<Kokkos::DefaultHostExecutionSpace, Floats> || index != 3) {
      EXPECT_EQ(values(9), expected[9]);
    }
  };
  values = ConstantArray(7.0F, 10);
  check(0, std::vector<float>(10, 7));
  values = CountingArray(1.0F, 1.0F, 10);
  check(1, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
  values = ImplicitArray(Square{}, 10);
  check(2, {0, 1, 4, 9, 16, 25, 36, 49, 64, 81});
  values = Floats("stored", 10);
  locus::fill(Space(), values, 3);
  check(3, std::vector<float>(10, 3));
}

TEST(Multiplexer, OwnsAViewLikeAnyCopy) {
  Floats const stored("stored", 4);
  AnyFloats values = stored;
  {
    AnyFloats other = values;
    other = *other.get_if<Floats>();
    EXPECT_EQ(stored.use_count(), 3);
  }
  EXPECT_EQ(stored.use_count(), 2);
  EXPECT_EQ(values.get_if<ConstantArray<float>>(), nullptr);
  values = ConstantArray(1.0F, 4);
  EXPECT_EQ(stored.use_count(), 1);
  LOCUS_EXPECT_REFUSAL(locus::fill(Space(), values, 0), std::invalid_argument, "read-only")
  LOCUS_EXPECT_REFUSAL(values.set(0, 0), std::logic_error, "read-only")
}

TEST(Multiplexer, IsAnErrorWhenEmpty) {
  AnyFloats values = ConstantArray(1.0F, 4);
  values.reset();
  EXPECT_FALSE(AnyFloats(values).valid());
  EXPECT_THROW(values.size(), EmptyMultiplexer);
  EXPECT_THROW(values(0), EmptyMultiplexer);
  EXPECT_THROW(elements(values), EmptyMultiplexer);
  EXPECT_THROW(minmaxloc(Space(), values), EmptyMultiplexer);
}

TEST(Multiplexer, IsResolvedBeforeTheKernelEvenInsideAdaptors) {
  AnyFloats const values = CountingArray(1.0F, 1.0F, 10);
  EXPECT_TRUE(visit_array(TransformArray(reverse_array(values), Scale{2}), [](auto const& held) {
    return std::is_same_v<decltype(held), TransformArray<SliceArray<CountingArray<float>>, Scale> const&>;
  }));
}

TEST(Multiplexer, IsSearchedLikeTheArrayItHolds) {
  auto const places = [](AnyFloats const& values) {
    auto const found = minmaxloc(Space(), values);
    return std::pair<int, int>(found.min.index, found.max.index);
  };
  EXPECT_EQ(places(ConstantArray(1.0F, 100'000)), std::pair(0, 0));
  EXPECT_EQ(places(CountingArray(5.0F, -1.0F, 100'000)), std::pair(99'999, 0));
  EXPECT_EQ(places(ImplicitArray(Square{}, 3000)), std::pair(0, 2999));
  EXPECT_EQ(places(to_device(floats({2, nan, 1, nan}))), std::pair(1, 1));
  EXPECT_EQ(places(CountingArray(1.0F, 1.0F, 0)), std::pair(-1, -1));

  auto const reversed = reverse_array(to_device(floats({1, 3, nan, 1, 3})));
  EXPECT_EQ(minloc(Space(), reversed, skip_nan).index, 1);
}

// The case of VTK-m's UnitTestArrayHandleMultiplexer.
TEST(Multiplexer, ReducesVectorsCountingFrom1To10) {
  Multiplexer<ConstantArray<Point>, CountingArray<Point>, Points, UniformPoints<float>,
              CartesianProduct<Floats, Floats, Floats>>
      points = CountingArray(Point{1, 1, 1}, Point{1, 1, 1}, 10);
  EXPECT_EQ(locus::reduce(Space(), points, Point{}), (Point{55, 55, 55}));
  EXPECT_EQ(range(Space(), points), (Vec<Range, 3>::filled({1, 10})));

  auto const counting = *points.get_if<CountingArray<Point>>();
  auto const both = locus::reduce(Space(), counting, MinMax<Point>(Point{5, 5, 5}), MinAndMax{});
  EXPECT_EQ(both.min, (Point{1, 1, 1}));
  EXPECT_EQ(both.max, (Point{10, 10, 10}));
  EXPECT_EQ(sum(Space(), counting), (Point{55, 55, 55}));

  points = uniform_points<float, 3>({2, 2, 2}, {1, 2, 3}, {1, 1, -1});
  EXPECT_EQ(locus::reduce(Space(), points, Point{}), (Point{12, 20, 20}));
}

}  // namespace locus::test
