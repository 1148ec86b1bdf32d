// Built as a consumer might: -O2 -ffast-math, for the oldest processor. That broke kokkos/kokkos#8302.
// The reference and the data come from a file built without those flags.

#include <locus/minloc.hpp>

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

}  // namespace locus::test
