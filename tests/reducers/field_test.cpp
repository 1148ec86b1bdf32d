// Lattices, fields, and searches of Views of any rank.

#include <locus/minloc.hpp>

#include "reducers/support.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace locus::test {

TEST(Lattice, NumbersSitesWithTheFirstCoordinateFastest) {
  Lattice<3> const lattice({4, 3, 5});
  EXPECT_EQ(lattice.volume(), 60);
  EXPECT_EQ(lattice.index({1, 2, 3}), 45);
  EXPECT_EQ(to_string(lattice.site(45)), "(1, 2, 3)");
  EXPECT_EQ(parity_of(Coordinates<3>{1, 2, 3}), even);
  EXPECT_EQ(parity_of(Coordinates<2>{-1, 2}), odd);
}

template <class Call>
std::string refusal(Call const& call) {
  try {
    call();
  } catch (std::logic_error const& error) {
    return error.what();
  }
  return "no error";
}

TEST(Lattice, RefusesImpossibleExtents) {
  EXPECT_EQ(refusal([] {
              return Lattice<2>({4, 0});
            }),
            "locus::Lattice: the extents (4, 0) must be positive");
  EXPECT_EQ(
      refusal([] {
        return Lattice<2>({4294967296, 2147483648});
      }),
      "locus::Lattice: the extents (4294967296, 2147483648) give more sites than a 64-bit index counts");
  EXPECT_EQ(refusal([] {
              return Field<float, 2>(Lattice<2>({4294967296, 1073741824}));
            }),
            "locus::Field: the extents (4294967296, 1073741824) need more memory than can be addressed");
}

/// Negative everywhere, which defeats a search that starts from the smallest positive number.
Field<float, 4> field_with_two_peaks() {
  Field<float, 4> field(Lattice<4>({6, 4, 5, 8}));
  Kokkos::parallel_for(
      field.lattice().volume(), KOKKOS_LAMBDA(std::int64_t index) {
        auto const site = field.lattice().site(index);
        field(site) = site == Coordinates<4>{1, 2, 3, 4} ? -1 : -9;
        if (site == Coordinates<4>{5, 0, 0, 6}) field(5, 0, 0, 6) = -2;
      });
  return field;
}

TEST(Field, SearchesGiveTheSiteByParity) {
  auto const field = field_with_two_peaks();
  auto const highest = maxloc(Space(), field);
  EXPECT_EQ(describe(highest), "-1 at 565");
  EXPECT_EQ(to_string(highest.site), "(1, 2, 3, 4)");
  EXPECT_EQ(to_string(maxloc(Space(), field, even).site), "(1, 2, 3, 4)");
  EXPECT_EQ(to_string(maxloc(Space(), field, skip_nan, odd).site), "(5, 0, 0, 6)");
  EXPECT_EQ(to_string(minmaxloc(Space(), field, odd).min.site), "(1, 0, 0, 0)");

  Kokkos::View<SiteExtrema<float, 4>> const result("result");
  minmaxloc(Space(), field, result, odd);
  EXPECT_EQ(answers(to_host(result)), "-9 at 1, -2 at 725");
  EXPECT_EQ(to_string(to_host(result).max.site), "(5, 0, 0, 6)");
}

TEST(Field, SubviewsOnOneLatticeJoinToTheWhole) {
  auto const field = field_with_two_peaks();
  auto const slab = [&](int from, int to) {
    return Kokkos::subview(field.view(), Kokkos::ALL, std::make_pair(from, to), Kokkos::ALL, Kokkos::ALL);
  };
  auto const upper = maxloc(Space(), slab(1, 4), origin(0, 1, 0, 0).on(field.lattice()), even);
  EXPECT_EQ(to_string(upper.site), "(1, 2, 3, 4)");
  Maximum<float> whole;
  whole.join(upper);
  whole.join(maxloc(Space(), slab(0, 1), even, origin(0, 0, 0, 0).on(field.lattice())));
  EXPECT_EQ(describe(whole), "-1 at 565");

  EXPECT_EQ(refusal([&] { maxloc(Space(), slab(1, 4), origin(0, 2, 0, 0).on(field.lattice())); }),
            "locus: a View of extents (6, 3, 5, 8) at origin (0, 2, 0, 0) does not fit on a lattice of "
            "extents (6, 4, 5, 8)");
}

TEST(Field, AnEmptySubsetHasNoSite) {
  Field<float, 1> const one_site(Lattice<1>({1}));
  EXPECT_TRUE(maxloc(Space(), one_site, even).found());
  EXPECT_FALSE(maxloc(Space(), one_site, odd).found());
  EXPECT_TRUE(maxloc(Space(), one_site.view(), odd, origin(-3)).found());
  auto const nothing = maxloc(Space(), Kokkos::View<float**>("empty", 3, 0));
  EXPECT_EQ(nothing.index, -1);
  EXPECT_EQ(to_string(nothing.site), "(-1, -1)");
}

TEST(Field, TiesFollowTheCoordinatesNotTheLayout) {
  auto const values = to_device<float>({0, 0, 7, 0, 7, 0});
  EXPECT_EQ(to_string(maxloc(Space(), Kokkos::View<float**, Kokkos::LayoutRight>(values.data(), 2, 3)).site),
            "(1, 1)");
  EXPECT_EQ(to_string(maxloc(Space(), Kokkos::View<float**, Kokkos::LayoutLeft>(values.data(), 2, 3)).site),
            "(0, 1)");
}

TEST(Field, CountsPast2To32Sites) {
  std::vector<std::int8_t> diagonals(2 * 66'000 - 1);
  diagonals.back() = 1;
  auto const memory = to_device(diagonals);
  Kokkos::View<std::int8_t**, Kokkos::LayoutStride> const view(memory.data(),
                                                               Kokkos::LayoutStride(66'000, 1, 66'000, 1));
  auto const both = minmaxloc(Space(), view);
  EXPECT_EQ(answers(both), "0 at 0, 1 at 4355999999");
  EXPECT_EQ(to_string(both.max.site), "(65999, 65999)");
}

/// A random box in a larger block of memory: any order of axes, ghost cells, perhaps one of several
/// components.
struct RandomBox {
  RandomBox(int rank, std::mt19937& random) : extents(rank), origin(rank) {
    std::vector<int> order(rank);
    std::iota(order.begin(), order.end(), 0);
    if (random() % 3 != 0) std::shuffle(order.begin(), order.end(), random);
    unsigned const longest[] = {0, 0, 300, 45, 18, 10};
    std::int64_t const ghosts = static_cast<std::int64_t>(random() % 3) / 2;
    span = random() % 5 == 0 ? 3 : 1;
    for (int const axis : order) {
      extents[axis] = 1 + static_cast<std::int64_t>(random() % (random() % 4 == 0 ? 3 : longest[rank]));
      if (rank == 2 && axis == order[0] && random() % 4 == 0) extents[axis] += 2048;
      origin[axis] = static_cast<std::int64_t>(random() % 9) - 4;
      layout.dimension[axis] = extents[axis];
      layout.stride[axis] = span;
      offset += ghosts * span;
      span *= extents[axis] + 2 * ghosts;
    }
  }

  /// Shows `reference` the sites of `parity`, by increasing index.
  template <class T>
  void walk(std::vector<T> const& memory, Parity parity, Reference& reference) const {
    std::vector<std::int64_t> site(extents.size());
    for (std::int64_t index = 0; site.back() < extents.back(); ++index) {
      std::int64_t sum = 0;
      std::int64_t at = offset;
      for (std::size_t axis = 0; axis < site.size(); ++axis) {
        sum += site[axis] + origin[axis];
        at += site[axis] * static_cast<std::int64_t>(layout.stride[axis]);
      }
      if (parity == all || (sum % 2 == 0) == (parity == even)) reference.see(memory[at], index);
      for (std::size_t axis = 0; ++site[axis] == extents[axis] && axis + 1 < site.size(); ++axis)
        site[axis] = 0;
    }
  }

  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> origin;
  Kokkos::LayoutStride layout;
  std::int64_t offset = 0;
  std::int64_t span = 0;
};

template <class T, int D>
void expect_reference_answers_on_random_boxes() {
  std::mt19937 random(D);
  for (int trial = 0; trial < 90; ++trial) {
    RandomBox const box(D, random);
    auto const values = make_values<T>(patterns[trial % std::size(patterns)], box.span);
    auto const memory = to_device(values);
    Kokkos::View<typename detail::Starred<T, D>::type, Kokkos::LayoutStride> const view(
        memory.data() + box.offset, box.layout);
    Coordinates<D> first{};
    std::copy(box.origin.begin(), box.origin.end(), first.along);
    NanRule const rule = trial % 2 == 0 ? skip_nan : NanRule::first_wins;
    for (Parity const parity : {all, even, odd}) {
      Reference expected(rule);
      box.walk(values, parity, expected);
      auto const both = minmaxloc(Space(), view, parity, origin(first), rule);
      ASSERT_EQ(answers(both), expected.answers())
          << "trial " << trial << ", parity " << static_cast<int>(parity);
      if (!both.found()) continue;
      std::int64_t index = 0;
      for (int axis = D - 1; axis >= 0; --axis)
        index = index * box.extents[axis] + both.max.site[axis] - first[axis];
      ASSERT_EQ(index, expected.max.index) << "trial " << trial;
    }
  }
}

TEST(RandomBoxes, Rank2) { expect_reference_answers_on_random_boxes<float, 2>(); }
TEST(RandomBoxes, Rank3) { expect_reference_answers_on_random_boxes<std::int8_t, 3>(); }
TEST(RandomBoxes, Rank4) { expect_reference_answers_on_random_boxes<double, 4>(); }
TEST(RandomBoxes, Rank5) { expect_reference_answers_on_random_boxes<float, 5>(); }

}  // namespace locus::test
