#include <locus/launch/tiled_reduce.hpp>

#include "reducers/support.hpp"

#include <numeric>

namespace locus::test {

/// Unlike an extremum, these sums change if an element is read twice or given a wrong index.
struct Tally {
  std::int64_t count = 0;
  std::int64_t misplaced = 0;
  std::int64_t total = 0;

  KOKKOS_FUNCTION void join(Tally const& other) {
    count += other.count;
    misplaced += other.misplaced;
    total += other.total;
  }
};

struct AddToTally {
  int first;

  KOKKOS_FUNCTION void operator()(Tally& tally, int value, std::int64_t index) const {
    tally.join({1, value == first + index ? 0 : 1, value});
  }
};

TEST(Launch, ReadsEachElementOnceAtAnySizeAndAlignment) {
  std::vector<int> numbers(3'000'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  auto const all = to_device(numbers);
  Kokkos::View<Tally*> const later("later", 1);
  for (int const size : {0, 1, 2, 5, 1023, 1024, 1027, 8192, 70'001, 2'999'000}) {
    for (int const first : {0, 1, 2, 3}) {
      auto const values = Kokkos::subview(all, std::make_pair(first, first + size));
      SelfJoining<Tally> const monoid;
      detail::tiled_reduce_into("tally", Space(), values, monoid, AddToTally{first},
                                detail::StoreAt<Tally>{later.data()});
      for (Tally const& tally :
           {detail::tiled_reduce("tally", Space(), values, monoid, AddToTally{first}), to_host(later)[0]}) {
        EXPECT_EQ(tally.count, size);
        EXPECT_EQ(tally.misplaced, 0);
        EXPECT_EQ(tally.total, std::int64_t{size} * (2 * first + size - 1) / 2);
      }
    }
  }
}

}  // namespace locus::test
