#pragma once

// Inputs that are hard to sum, and a correctly rounded sum by another method than locus's.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace locus::test {

/// Shewchuk's method: keeps the sum as doubles that do not overlap. No partial sum may overflow.
inline double reference_sum(std::vector<double> const& values) {
  std::vector<double> parts;
  for (double carried : values) {
    std::size_t kept = 0;
    for (double part : parts) {
      if (std::fabs(carried) < std::fabs(part)) std::swap(carried, part);
      double const high = carried + part;
      double const low = part - (high - carried);
      if (low != 0) parts[kept++] = low;
      carried = high;
    }
    parts.resize(kept);
    parts.push_back(carried);
  }
  double total = 0;
  for (std::size_t p = parts.size(); p-- > 0;) {
    double const high = total + parts[p];
    double const low = parts[p] - (high - total);
    total = high;
    if (low == 0) continue;
    // What looked like a tie is none if the parts below lean the same way.
    bool const leans = p > 0 && (low < 0) == (parts[p - 1] < 0);
    return leans && (total + 2 * low) - total == 2 * low ? total + 2 * low : total;
  }
  return total;
}

/// Random signs and mantissas, with exponents from `lowest` to `highest`.
inline std::vector<double> random_doubles(int count, int lowest, int highest, std::mt19937_64& random) {
  std::vector<double> values(count);
  for (double& value : values) {
    auto const mantissa = static_cast<double>(static_cast<std::int64_t>(random()));
    value = std::ldexp(mantissa, lowest - 63 + static_cast<int>(random() % (highest - lowest + 1)));
  }
  return values;
}

/// `values`, their negatives and `rest`, shuffled.
inline std::vector<double> cancelling(std::vector<double> const& values, std::vector<double> rest,
                                      std::mt19937_64& random) {
  for (double const value : values) rest.insert(rest.end(), {value, -value});
  std::shuffle(rest.begin(), rest.end(), random);
  return rest;
}

}  // namespace locus::test
