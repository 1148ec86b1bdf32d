// Built as a consumer might: -O2 -ffast-math, for the oldest processor. That broke kokkos/kokkos#8302.
// The reference and the data come from a file built without those flags.

#include <locus/minloc.hpp>
#include <locus/segmented.hpp>
#include <locus/top_k.hpp>

#include "reducers/support.hpp"

namespace locus::test {

static_assert(compiler_ignores_nan);

template <class T>
void expect_reference_answers() {
  for (std::int64_t const rows : {1, 7, 600}) {
    for (std::int64_t const length : {3, 5, 41}) {
      for (Pattern const pattern : patterns) {
        auto const values = make_values<T>(pattern, rows * length);
        Kokkos::View<T const**, Kokkos::LayoutLeft, Kokkos::HostSpace> const view(values.data(), length,
                                                                                  rows);
        for (NanRule const rule : {NanRule::first_wins, skip_nan}) {
          Reference of_all(rule);
          Reference of_odd(rule);
          for (std::int64_t i = 0; i < rows * length; ++i) {
            of_all.see(values[i], i);
            if (i % 2 == 1) of_odd.see(values[i], i);
          }
          ASSERT_EQ(answers(minmaxloc(Space(), view, rule)), of_all.answers());
          ASSERT_EQ(answers(minmaxloc(Space(), view, rule, odd)), of_odd.answers());
        }
      }
    }
  }
}

TEST(FastMath, Float) { expect_reference_answers<float>(); }
TEST(FastMath, Double) { expect_reference_answers<double>(); }

TEST(FastMath, SegmentsAndTopK) {
  auto const values = to_device<float>({0x1p24F, 1, 0x1p-60F, 5, nan, -inf});
  auto const offsets = to_device<int>({0, 3, 6});
  Kokkos::View<float*> const sums("sums", 2);
  segmented_sum(Space(), values, offsets, sums);
  EXPECT_EQ(describe(sums(0), 0) + ", " + describe(sums(1), 1), "16777218 at 0, nan at 1");
  Kokkos::View<Extrema<float>*> const extrema("extrema", 2);
  segmented_minmaxloc(Space(), values, offsets, extrema);
  EXPECT_EQ(answers(extrema(1)), "nan at 1, nan at 1");
  segmented_minmaxloc(Space(), values, offsets, extrema, skip_nan);
  EXPECT_EQ(answers(extrema(1)), "-inf at 2, 5 at 0");
  EXPECT_EQ(describe(bottom_k(Space(), values, 2)[1]), "-inf at 5");
  EXPECT_EQ(describe(bottom_k(Space(), values, 2, skip_nan)[0]), "-inf at 5");
}

}  // namespace locus::test
