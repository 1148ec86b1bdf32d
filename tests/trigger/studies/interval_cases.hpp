#pragma once

#include <locus/trigger/study.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace locus::trigger::test {

// Newcombe's examples, in Statistics in Medicine 17 (1998) 857.
TEST(Intervals, AreThePublishedOnes) {
  struct Case {
    std::int64_t passed, total;
    double low, high;
  };
  for (Case const known : {Case{81, 263, 0.2527, 0.3676},
                           {15, 148, 0.0578, 0.1617},
                           {0, 20, 0, 0.1684},
                           {1, 29, 0.0009, 0.1776}}) {
    // Equal weights change nothing.
    auto const weighed = [](std::int64_t n) {
      return Count{n, Weights{{0.25 * static_cast<double>(n)}, {static_cast<double>(n) / 16}}};
    };
    for (Share const share : {share_of({known.passed}, {known.total}, 0.95),
                              share_of(weighed(known.passed), weighed(known.total), 0.95)}) {
      EXPECT_NEAR(share.low, known.low, 5e-5);
      EXPECT_NEAR(share.high, known.high, 5e-5);
    }
    EXPECT_NEAR(share_of({known.total - known.passed}, {known.total}, 0.95).low, 1 - known.high, 5e-5);
  }
  EXPECT_TRUE(std::isnan(share_of({0}, {0}).value));
  // Of very many events, it is Poisson's limit for none, and one standard error for half.
  constexpr std::int64_t many = 1'000'000'000'000;
  EXPECT_NEAR(share_of({0}, {many}).high, 1.8410e-12, 1e-16);
  EXPECT_NEAR(share_of({many / 2}, {many}).high, 0.5 + 0.5e-6, 1e-10);
}

TEST(Intervals, CoverAsOftenAsTheySayWithNegativeWeights) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform;
  int covered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    double sums[2] = {}, squares[2] = {};
    for (int event = 0; event < 1000; ++event) {
      double const weight = 3 * uniform(random) - 0.6;
      int const passes = uniform(random) < 0.2 ? 1 : 0;
      sums[passes] += weight;
      squares[passes] += weight * weight;
    }
    Share const share = share_of({0, Weights{{sums[1]}, {squares[1]}}},
                                 {0, Weights{{sums[0] + sums[1]}, {squares[0] + squares[1]}}});
    covered += share.low <= 0.2 && 0.2 <= share.high ? 1 : 0;
  }
  EXPECT_NEAR(covered, 700, 45);
  Share const negative = share_of({1, Weights{{-1}, {1}}}, {12, Weights{{10}, {12}}});
  EXPECT_NEAR(negative.low, -0.1 - std::sqrt(1.21 + 0.11) / 10, 1e-12);
}

}  // namespace locus::trigger::test
