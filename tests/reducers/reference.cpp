#include "reducers/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

namespace locus::test {

std::string describe(long double value, std::int64_t index) {
  char text[64];
  std::snprintf(text, sizeof text, "%.21Lg at ", value);
  return text + std::to_string(index);
}

void Reference::see(long double value, std::int64_t index) {
  if (std::isnan(value) && rule_ == NanRule::skip) return;
  if (min.found() && std::isnan(min.value)) return;
  if (!min.found() || std::isnan(value) || value < min.value) min = {value, index};
  if (!max.found() || std::isnan(value) || value > max.value) max = {value, index};
}

std::vector<long double> make_values(Pattern pattern, std::int64_t count, TypeLimits const& limits) {
  std::mt19937_64 random(count * 16 + static_cast<int>(pattern));
  long double const infinity = std::numeric_limits<long double>::infinity();
  long double const low = std::max(limits.lowest, -0x1p63L);
  long double const high = std::min(limits.highest, 0x1p64L);
  auto const between = [&](long double fraction) { return std::trunc(low + (high - low) * fraction); };
  auto const any = [&] { return between(static_cast<long double>(random()) * 0x1p-64L); };
  auto const nan_or_any = [&](bool is_nan) { return limits.floating && is_nan ? std::nanl("") : any(); };
  long double const ends[] = {limits.lowest, limits.highest, -infinity, infinity};

  std::vector<long double> values(count);
  for (std::int64_t i = 0; i < count; ++i) {
    long double const fraction = static_cast<long double>(i) / static_cast<long double>(count);
    switch (pattern) {
      case Pattern::random: values[i] = any(); break;
      case Pattern::few_values: values[i] = 5 + (random() % (count / 8 + 1) == 0 ? random() % 3 : 1); break;
      case Pattern::rising: values[i] = between(fraction); break;
      case Pattern::falling: values[i] = between(1 - fraction); break;
      case Pattern::constant: values[i] = ends[count % 2 + (limits.floating ? 2 : 0)]; break;
      case Pattern::limits: values[i] = ends[random() % (limits.floating ? 4 : 2)]; break;
      case Pattern::zeros: values[i] = random() % 2 == 0 ? 0.0L : -0.0L; break;
      case Pattern::some_nan: values[i] = nan_or_any(random() % (count / 3 + 1) == 0); break;
      case Pattern::mostly_nan: values[i] = nan_or_any(random() % (count / 3 + 2) != 0); break;
    }
  }
  return values;
}

}  // namespace locus::test
