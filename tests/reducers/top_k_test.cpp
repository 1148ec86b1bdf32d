// The calls that give several answers at once: top_k and the searches of a list.

#include <locus/core/bit_cast.hpp>
#include <locus/minloc_each.hpp>
#include <locus/top_k.hpp>

#include "reducers/support.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace locus::test {

template <class T>
std::string list(std::vector<Extremum<T>> const& best) {
  std::string text;
  for (auto const& entry : best) text += describe(entry) + "; ";
  return text;
}

TEST(TopK, FollowsTheRulesForTiesAndNan) {
  auto const values = to_device<float>({3, -0.0F, nan, 7, 0.0F, 7});
  EXPECT_EQ(list(top_k(Space(), values, 3)), "nan at 2; 7 at 3; 7 at 5; ");
  EXPECT_EQ(list(bottom_k(Space(), values, 3)), "nan at 2; -0 at 1; 0 at 4; ");
  EXPECT_EQ(list(top_k(Space(), values, 1'000'000, skip_nan)), "7 at 3; 7 at 5; 3 at 0; -0 at 1; 0 at 4; ");
  EXPECT_EQ(list(top_k(Space(), values, 0)), "");
  EXPECT_EQ(list(top_k(Space(), Kokkos::View<float*>(), 4)), "");
}

TEST(TopK, FillsUpAViewWithNotFound) {
  auto const results = to_device(std::vector<Extremum<float>>(4, {9, 9}));
  top_k(Space(), to_device<float>({1, nan, 2}), results, skip_nan);
  EXPECT_EQ(list(to_host(results)), "2 at 2; 1 at 0; 0 at -1; 0 at -1; ");
  top_k(Space(), Kokkos::View<float*>(), results);
  EXPECT_EQ(list(to_host(results)), "0 at -1; 0 at -1; 0 at -1; 0 at -1; ");
}

TEST(TopK, RefusesANegativeK) {
  try {
    top_k(Space(), to_device<float>({1}), -3);
    FAIL();
  } catch (std::invalid_argument const& error) {
    EXPECT_STREQ(error.what(), "locus::top_k: k is -3, but must be from 0 to 2^30");
  }
}

/// The indices of `values` from the largest down, by a stable sort.
std::vector<std::int64_t> sorted_indices(std::vector<float> const& values, NanRule rule) {
  std::vector<std::int64_t> indices(values.size());
  std::iota(indices.begin(), indices.end(), 0);
  auto const numbers = std::stable_partition(indices.begin(), indices.end(),
                                             [&](std::int64_t i) { return std::isnan(values[i]); });
  std::stable_sort(numbers, indices.end(),
                   [&](std::int64_t a, std::int64_t b) { return values[a] > values[b]; });
  if (rule == skip_nan) indices.erase(indices.begin(), numbers);
  return indices;
}

/// The GPU's algorithm, played on the host.
std::vector<Extremum<float>> as_on_a_gpu(std::vector<float> const& values, std::int64_t k, NanRule rule) {
  std::vector<Extremum<float>> best(k);
  detail::StridedArray<float> const array{values.data(), static_cast<std::int64_t>(values.size()), 1};
  detail::top_k_on_gpu<Goal::max>("top_k", Kokkos::DefaultHostExecutionSpace(), array, rule, k, best.data(),
                                  1, [](auto*) {});
  while (!best.empty() && !best.back().found()) best.pop_back();
  return best;
}

TEST(TopK, AgreesWithAStableSort) {
  for (std::int64_t const size : {1, 40, 3001, 60'007}) {
    for (Pattern const pattern : patterns) {
      auto const values = make_values<float>(pattern, size);
      auto const on_device = to_device(values);
      for (NanRule const rule : {NanRule::first_wins, skip_nan}) {
        auto const expected = sorted_indices(values, rule);
        for (std::int64_t const k : {1, 16, 65, 3000}) {
          std::vector<std::vector<Extremum<float>>> outcomes{top_k(Space(), on_device, k, rule)};
          if (k * size < 10'000'000) outcomes.push_back(as_on_a_gpu(values, k, rule));
          for (auto const& best : outcomes) {
            ASSERT_EQ(best.size(), std::min<std::size_t>(k, expected.size()));
            for (std::size_t place = 0; place < best.size(); ++place) {
              ASSERT_EQ(best[place].index, expected[place])
                  << "size " << size << ", k " << k << ", place " << place;
              ASSERT_EQ(bit_cast<std::uint32_t>(best[place].value),
                        bit_cast<std::uint32_t>(values[expected[place]]));
            }
          }
        }
      }
    }
  }
}

TEST(Each, GivesEveryArrayItsOwnAnswer) {
  std::vector<Kokkos::View<float*>> arrays;
  std::vector<std::string> expected;
  for (int member = 0; member < 70; ++member) {
    std::int64_t const size = member == 40 ? 900'000 : member * member * 7 % 20'000;
    auto const values = make_values<float>(patterns[member % std::size(patterns)], size);
    Reference reference(skip_nan);
    for (std::int64_t i = 0; i < size; ++i) reference.see(values[i], i);
    arrays.push_back(to_device(values));
    expected.push_back(reference.answers());
  }
  Kokkos::View<Extrema<float>*> const results("results", arrays.size());
  minmaxloc_each(Space(), arrays, results, skip_nan);
  for (auto const& outcome : {minmaxloc_each(Space(), arrays, skip_nan), to_host(results)}) {
    ASSERT_EQ(outcome.size(), arrays.size());
    for (std::size_t member = 0; member < arrays.size(); ++member)
      EXPECT_EQ(answers(outcome[member]), expected[member]);
  }

  arrays.clear();
  EXPECT_TRUE(minmaxloc_each(Space(), arrays, skip_nan).empty());
  try {
    minmaxloc_each(Space(), arrays, results, skip_nan);
    FAIL();
  } catch (std::invalid_argument const& error) {
    EXPECT_STREQ(error.what(), "locus::minmaxloc_each: 0 arrays need as many results, but there are 70");
  }
}

TEST(Each, GivesTheSitesOfFields) {
  std::vector<Field<float, 2>> fields;
  for (int member = 0; member < 18; ++member) {
    fields.emplace_back(Lattice<2>({20 + member, 300}));
    std::vector<float> values(fields.back().view().size());
    values[0] = 9;  // An even site.
    values[member + (member + 1) * (20 + member)] = 1;
    Kokkos::deep_copy(Kokkos::View<float*>(fields.back().view().data(), values.size()), to_device(values));
  }
  auto const peaks = maxloc_each(Space(), fields, odd);
  for (int member = 0; member < 18; ++member)
    EXPECT_EQ(to_string(peaks[member].site), to_string(Coordinates<2>{member, member + 1}));
}

}  // namespace locus::test
