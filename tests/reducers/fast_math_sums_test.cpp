// Built with -ffast-math, which would fold the fast path's additions away.

#include <locus/statistics.hpp>
#include <locus/sum.hpp>

#include "reducers/support.hpp"

namespace locus::test {

TEST(FastMath, SumsAndMomentsStayExact) {
  std::vector<double> values(1000, 0x1p-70);
  values[3] = 1000;
  values[700] = -1000;
  EXPECT_EQ(sum(Space(), to_device(values)), 998 * 0x1p-70);
  EXPECT_EQ(statistics(Space(), to_device<double>({0x1p52 + 1, 0x1p52 + 3})).variance(), 1);
}

}  // namespace locus::test
