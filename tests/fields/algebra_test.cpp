#include "fields/stored_field.hpp"

#include <locus/algebra.hpp>
#include <locus/neighbourhood.hpp>

namespace locus::test {
namespace {

using Scalar = Field<double, 3>;
using Operator = SparseOperator<double, 3>;

/// Whole numbers, so that no order of summing rounds.
struct Weight {
  KOKKOS_INLINE_FUNCTION double operator()(Site const& site, int point) const {
    return static_cast<double>(site[0] + 10 * site[1] - 7 * site[2] * point + 1);
  }
};

Scalar weights(Lattice<3> const& lattice, int point) {
  Scalar field(lattice, {2, 0, 1});
  for_each_site(
      "weights", Space(), lattice, KOKKOS_LAMBDA(Site const& site) { field(site) = Weight{}(site, point); });
  return field;
}

TEST(Algebra, AnOperatorFollowsItsStencilAcrossRanks) {
  std::vector<Site> const offsets{{0, 0, 0}, {-2, 0, 1}, {1, 0, 0}};
  for (std::int64_t const length : {2, 7}) {
    Lattice<3> const lattice({length, 3, 4}, world(), Site{world().size(), 1, 1});
    Scalar const x = weights(lattice, 1);
    Scalar const y = weights(lattice, 2);
    Operator(Space(), x, offsets, Weight{}).apply(Space(), x, y, 2, 3);
    axpby(Space(), 5, x, -1, y);
    auto const found = gather_region(Space(), y, Region<3>{{}, lattice.extents()});
    for (Site const& site : all_sites(found.region)) {
      double image = 0;
      for (int point = 0; point < 3; ++point)
        image +=
            Weight{}(site, point) *
            Weight{}(lattice.wrapped({site[0] + offsets[point][0], site[1], site[2] + offsets[point][2]}), 1);
      EXPECT_EQ(found(site), 5 * Weight{}(site, 1) - (2 * image + 3 * Weight{}(site, 2))) << to_string(site);
    }
  }
}

TEST(Algebra, RefusesFieldsThatDoNotFit) {
  Scalar const x = weights(Lattice<3>({4, 4, 4}), 0);
  EXPECT_EQ(error_of([&] {
              Operator(Space(), x, {{0, 1, 0}}, Weight{});
            }),
            "locus::SparseOperator: the offset (0, 1, 0) reaches past the halo (2, 0, 1)");
  EXPECT_EQ(error_of([&] { Operator(Space(), x, {}, Weight{}).apply(Space(), x, x); }),
            "locus::SparseOperator::apply: x and y are the same field");
  EXPECT_EQ(error_of([&] { axpby(Space(), 1, x, 1, Scalar(x.lattice())); }),
            "locus::axpby: the halos (2, 0, 1) and (0, 0, 0) differ");
}

}  // namespace
}  // namespace locus::test
