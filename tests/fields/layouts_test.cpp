// Searches of the caller's memory in every layout, against a serial search of the whole field.

#include "fields/stored_field.hpp"

#include <locus/minloc.hpp>
#include <locus/neighbourhood.hpp>

#ifdef LOCUS_TEST_C
#include <locus/locus.h>
#endif

namespace locus::test {
namespace {

template <class View>
void check_searches(GlobalField const& global, View const& field) {
  Parity const held = field.layout.held();
  for (Parity const parity : {all, even, odd}) {
    for (NanRule const rule : {NanRule::first_wins, skip_nan}) {
      auto const found = minmaxloc(Space(), field, parity, rule, Reach::all_ranks);
      EXPECT_EQ(answers(found), global.extremes(global.whole(), parity, held, rule));
      EXPECT_TRUE(found.found() ? global.index(found.max.site) == found.max.index
                                : found.max.site == uniform<3>(-1));
      EXPECT_EQ(answers(minmaxloc(Space(), field, parity, rule, rank_local)),
                global.extremes(global.lattice.share(), parity, held, rule));
    }
  }
}

template <class View>
void check_neighbourhood(GlobalField const& global, View const& field) {
  auto const patch = neighbourhood(Space(), field, Site{0, 1, 2}, 2);
  for (Site const& at : all_sites(Region<3>{{-2, -1, 0}, {5, 5, 5}})) {
    Site const site = global.lattice.wrapped(at);
    ASSERT_EQ(describe(patch(at), 0), describe(has_parity(site, field.layout.held()) ? global(site) : 0, 0));
  }
}

TEST(Layouts, AllGiveTheAnswerOfTheWholeField) {
  for_each_global_field([](GlobalField const& global) {
    auto const check = [&](auto const& field) {
      check_searches(global, field);
      check_neighbourhood(global, field);
    };
    with_strided_layouts(global, check);
    with_even_first_layouts(global, check);
    with_table_layout(global, check);
  });
}

/// NaN is passed on as it is, since a GPU's arithmetic does not keep its sign.
struct Negated {
  KOKKOS_INLINE_FUNCTION double operator()(double value) const { return is_nan(value) ? value : -value; }
};

TEST(Layouts, ADerivedValueIsSearchedInPlace) {
  for_each_global_field([](GlobalField const& global) {
    GlobalField negated = global;
    for (double& value : negated.values) value = Negated{}(value);
    with_strided_layouts(global,
                         [&](auto const& field) { check_searches(negated, derived(field, Negated{})); });
  });
}

TEST(Layouts, TheBoxesOfARankJoinBeforeTheRanksDo) {
  GlobalField const global(Lattice<3>({7, 3, 6}, world()), Pattern::few_values);
  Region<3> const share = global.lattice.share();
  auto const memory = global.stored(share.volume(), all, [](Site const&, std::int64_t k) { return k; });
  auto const layout = first_axis_fastest(global.lattice);
  Extrema<double> joined;
  for (std::int64_t y = share.end(1) - 1; y >= share.origin[1]; --y) {
    Lattice<3> const box(global.lattice.extents(), world(), share.slab(1, y, 1));
    auto const found = minmaxloc(
        Space(), borrow(memory.data(), Strided<3>(box, layout.strides(), layout(box.share().origin))), odd,
        rank_local);
    joined.min.join(found.min);
    joined.max.join(found.max);
  }
  EXPECT_EQ(answers(join_ranks(global.lattice, joined)),
            global.extremes(global.whole(), odd, all, NanRule::first_wins));
}

TEST(Layouts, ARegionOfAFieldKeepsItsGlobalSites) {
  GlobalField const global(Lattice<3>({7, 3, 6}, world()), Pattern::few_values);
  Region<3> const region{{1, 1, 1}, {3, 2, 2}};
  with_strided_layouts(global, [&](auto const& field) {
    EXPECT_EQ(answers(minmaxloc(Space(), restricted(field, region), odd, rank_local)),
              global.extremes(global.lattice.share().overlap(region), odd, all, NanRule::first_wins));
    EXPECT_EQ(answers(minmaxloc(Space(), restricted(field, region), odd, Reach::all_ranks)),
              global.extremes(region, odd, all, NanRule::first_wins));
  });
}

#ifdef LOCUS_TEST_C
/// Doubles have kernels of their own, and floats take those for any type.
template <class T>
void expect_answers_through_c(int type) {
  Space const space = another_instance(Space());
  Kokkos::View<T*> const memory("memory", std::size_t{1} << 22U);
  std::int64_t const extents[] = {2048, 2048};
  locus_field field = locus_describe(memory.data(), type, 2, extents);
  field.memory = is_host_space<Space> ? LOCUS_HOST : LOCUS_DEVICE;
  field.stream = const_cast<void*>(stream_of(space));
  for (T const value : {T{2}, T{-3}}) {
    Kokkos::deep_copy(space, memory, value);
    Kokkos::deep_copy(space, Kokkos::subview(memory, 2048 * 2000 + 8), value - 1);
    std::vector<locus_extremum> found(2048);
    std::vector<locus_extremum> highest(2048);
    double sums[2048];
    ASSERT_EQ(locus_maxloc(&field, LOCUS_ODD, found.data()), LOCUS_OK) << locus_error();
    EXPECT_EQ(describe(found[0].value, found[0].index), describe(value, 1));
    ASSERT_EQ(locus_bottom_k(&field, LOCUS_EVEN, 3, found.data()), LOCUS_OK) << locus_error();
    EXPECT_TRUE(found[0].value == value - 1 && found[0].site[0] == 8 && found[0].site[1] == 2000);
    EXPECT_EQ(describe(found[2].value, found[2].index), describe(value, 2));
    ASSERT_EQ(locus_minmaxloc_per_slice(&field, LOCUS_ALL, 0, found.data(), highest.data()), LOCUS_OK);
    EXPECT_TRUE(found[8].site[1] == 2000 && highest[8].index == 8 && found[2047].index == 2047);
    ASSERT_EQ(locus_sum_per_slice(&field, LOCUS_ALL, 1, sums), LOCUS_OK) << locus_error();
    EXPECT_EQ(std::count(sums, sums + 2048, 2048 * value), 2047);
    EXPECT_EQ(sums[2000], 2048 * value - 1);
  }
  EXPECT_EQ(locus_release_stream(field.stream), LOCUS_OK);
}

/// The consumer programs cover the rest of locus.h, in host memory.
TEST(CInterface, ReadsTheCallersMemoryOnItsStreamBesideItsKokkos) {
  expect_answers_through_c<float>(LOCUS_FLOAT);
  expect_answers_through_c<double>(LOCUS_DOUBLE);
  EXPECT_EQ(locus_finalize(), LOCUS_OK);
  EXPECT_TRUE(Kokkos::is_initialized());
}
#endif

TEST(Layouts, MistakesAreNamed) {
  Lattice<3> const lattice({2, 2, 1});
  auto const table_of = [&](std::vector<std::int64_t> const& order) {
    return error_of(
        [&] { SiteTable<3>(Space(), lattice, static_cast<std::int64_t>(order.size()), to_device(order)); });
  };
  EXPECT_EQ(table_of({3, 1, 0, -1}), "locus::SiteTable: no position holds site (0, 1, 0)");
  EXPECT_EQ(table_of({3, 1, 0, 2, 1}),
            "locus::SiteTable: 5 positions hold the share's 4 sites; mark ghost cells with -1");
  EXPECT_EQ(error_of([&] { EvenFirst<3>(lattice, 1); }),
            "locus::EvenFirst: the odd sites start at 1, among the 2 even ones");
  double const* const none = nullptr;
  EXPECT_EQ(error_of([&] { borrow(none, first_axis_fastest(lattice)); }),
            "locus::borrow: this rank has sites, but the data are null");
  EXPECT_EQ(error_of([&] { borrow(none, first_axis_fastest(lattice), 12); }),
            "locus::borrow: the address and the site stride of 12 bytes must be multiples of 8");
  EXPECT_EQ(error_of([&] {
              borrow(Field<double, 3>(lattice).view(), lattice, {0, 1, 0});
            }),
            "locus::borrow: the View's extent 2 along axis 1 is not that of the share (2, 2, 1) with ghost "
            "layers (0, 1, 0)");
}

}  // namespace
}  // namespace locus::test
