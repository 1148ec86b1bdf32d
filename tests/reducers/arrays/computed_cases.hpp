#pragma once

#include "reducers/arrays/common.hpp"

#include <numeric>

namespace locus::test {

static_assert(is_writable<Floats> && !is_writable<Kokkos::View<float const*>> &&
              !is_writable<CountingArray<int>>);
static_assert(!is_writable<TransformArray<Floats, Scale>> &&
              is_writable<TransformArray<Floats, Scale, Scale>>);
static_assert(can_read<Kokkos::DefaultHostExecutionSpace, SoaArray<Floats, ConstantArray<float>>> ==
              is_host_space<Space>);

TEST(Arrays, Computed) {
  EXPECT_EQ(elements(ConstantArray(2.5F, 3)), floats({2.5, 2.5, 2.5}));
  EXPECT_EQ(elements(CountingArray(1.0F, -0.5F, 4)), floats({1, 0.5, 0, -0.5}));
  EXPECT_EQ(elements(ImplicitArray(Square{}, 4)), floats({0, 1, 4, 9}));
  EXPECT_EQ(elements(CountingArray(1.0F, 1.0F, 0)), floats({}));
  EXPECT_EQ(index_array(INT64_MAX)(INT64_MAX - 1), INT64_MAX - 1);
  EXPECT_EQ(CountingArray<std::int8_t>(120, 5, 10)(2), -126);
  EXPECT_EQ(CountingArray(-1.0, 0.1, 20)(10), 0x1p-54) << "one rounding, not two";
  LOCUS_EXPECT_REFUSAL(ConstantArray(1, -3), std::invalid_argument, "-3")
}

TEST(Arrays, ProductsRunFirstAxisFastest) {
  auto const uniform = uniform_points<float, 3>({3, 2, 2}, {1, 10, 100}, {0.5, -1, 2});
  CartesianProduct const product(to_device(floats({1, 1.5, 2})), to_device(floats({10, 9})),
                                 to_device(floats({100, 102})));
  std::vector<Point> expected;
  for (float const z : {100.0F, 102.0F}) {
    for (float const y : {10.0F, 9.0F}) {
      for (float const x : {1.0F, 1.5F, 2.0F}) expected.push_back({x, y, z});
    }
  }
  EXPECT_EQ(elements(uniform), expected);
  EXPECT_EQ(elements(product), expected);
  EXPECT_EQ(elements(ComponentArray(uniform, 2))[6], 102);

  auto const vast = uniform_points<float, 3>({1 << 20, 1 << 20, 1 << 20}, {}, {1, 1, 1});
  EXPECT_EQ(value_at(Space(), vast, (std::int64_t{7} << 40) + (5 << 20) + 3), (Point{3, 5, 7}));
  LOCUS_EXPECT_REFUSAL((uniform_points<float, 3>({1 << 30, 1 << 30, 8}, {}, {})), std::length_error,
                       "1073741824 8")
  LOCUS_EXPECT_REFUSAL(value_at(Space(), uniform, 12), std::out_of_range, "no element 12 of 12")
}

template <class Array>
std::vector<float> through_a_multiplexer(Array const& array) {
  Multiplexer<Floats, Array> any = Floats();
  any = array;
  return elements(any);
}

/// A lambda can be neither default-constructed nor assigned.
inline std::vector<float> scaled_through_a_multiplexer(Floats const& values, float factor) {
  auto const scale = KOKKOS_LAMBDA(float value) { return factor * value; };
  return through_a_multiplexer(TransformArray(values, scale));
}

TEST(Arrays, AdaptorsRead) {
  Floats const values = to_device(floats({1.5, -2.5, 3.5, 4.5}));
  EXPECT_EQ(elements(cast_array<int>(values)), (std::vector<int>{1, -2, 3, 4}));
  EXPECT_EQ(scaled_through_a_multiplexer(values, 2), floats({3, -5, 7, 9}));
  EXPECT_EQ(elements(PermutationArray(to_device(std::vector<int>{3, 0, 3}), values)),
            floats({4.5, 1.5, 4.5}));
  EXPECT_EQ(elements(reverse_array(values)), floats({4.5, 3.5, -2.5, 1.5}));
  EXPECT_EQ(elements(reverse_array(Floats())), floats({}));
  EXPECT_EQ(elements(slice_array(values, 1, 2, 2)), floats({-2.5, 4.5}));
  EXPECT_EQ(elements(ConcatenatedArray(ConstantArray(9.0F, 1), values)), floats({9, 1.5, -2.5, 3.5, 4.5}));
  LOCUS_EXPECT_REFUSAL(slice_array(values, 1, 3, 2), std::out_of_range,
                       "3 elements from 1 in steps of 2 do not lie within 4")
  LOCUS_EXPECT_REFUSAL(SoaArray(values, Floats("short", 3)), std::invalid_argument,
                       "4 elements, but another has 3")
  LOCUS_EXPECT_REFUSAL(ComponentArray(Points(), 3), std::out_of_range, "no component 3")
}

TEST(Arrays, AdaptorsWriteThrough) {
  Floats const first("first", 2);
  Floats const second("second", 2);
  locus::copy(Space(), CountingArray(2.0F, 2.0F, 4),
              TransformArray(reverse_array(ConcatenatedArray(first, second)), Scale{2}, Scale{0.5}));
  EXPECT_EQ(to_host(first), floats({4, 3}));
  EXPECT_EQ(to_host(second), floats({2, 1}));
  locus::copy(Space(), ZipArray(first, index_array(2)), ZipArray(second, cast_array<std::int64_t>(first)));
  EXPECT_EQ(to_host(first), floats({0, 1}));
  EXPECT_EQ(to_host(second), floats({4, 3}));

  Kokkos::View<float* [3]> const table("table", 2);
  Points const points("points", 2);
  locus::fill(Space(), ComponentArray(rows_array<3>(table), 2), 7);
  locus::copy(Space(), rows_array<3>(table), points);
  locus::copy(Space(), CountingArray(5.0F, 1.0F, 2), ComponentArray(points, 0));
  EXPECT_EQ(to_host(points), (std::vector<Point>{{5, 0, 7}, {6, 0, 7}}));
  LOCUS_EXPECT_REFUSAL(rows_array<2>(table), std::invalid_argument, "a row has 3")
}

TEST(Copy, ReachesEveryElementAndNoOther) {
  for (int const size : {1, 1023, 1024, 1025, 5000}) {
    Floats const target("target", size + 1);
    locus::copy(Space(), CountingArray(1.0F, 1.0F, size), Floats(target, std::pair(0, size)));
    std::vector<float> expected(target.size());
    std::iota(expected.begin(), expected.end() - 1, 1.0F);
    EXPECT_EQ(to_host(target), expected);
  }
  LOCUS_EXPECT_REFUSAL(locus::copy(Space(), ConstantArray(1.0F, 5), Floats("target", 4)),
                       std::invalid_argument, "the source has 5 elements, but the destination has 4")
}

}  // namespace locus::test
