#include <locus/core/gpu_error.hpp>
#include <locus/reducers.hpp>
#include <locus/subgroup.hpp>

#include "reducers/affine.hpp"
#include "reducers/support.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace locus::test {

/// Not a whole number of words, and without a default constructor.
struct TenBytes {
  KOKKOS_FUNCTION explicit TenBytes(int seed) {
    for (int k = 0; k < 5; ++k) parts[k] = static_cast<std::int16_t>(seed + k);
  }
  std::int16_t parts[5];
};

/// What one lane got from each operation.
struct Seen {
  int lane, left, right_tail, mirrored, leader, neighbour, arithmetic, total, head, largest;
  char broadcast;
  LaneMask ballot;
  Affine product, inclusive, exclusive;
  Extrema<double> extrema;
};

/// The lanes' doubles: full of ties, with a NaN now and then.
KOKKOS_INLINE_FUNCTION double as_double(int value) {
  return value == 99 ? __builtin_nan("") : (value - value % 10) * 0.5;
}

/// Each sub-group shifts by a different distance, from 0 to past the edge.
KOKKOS_INLINE_FUNCTION int distance_of(std::int64_t first, int width) {
  return static_cast<int>(first / width % (width + 2));
}

template <int Width>
struct TryEverything {
  int const* input;
  Seen* seen;
  int* count;
  int* appended;

  KOKKOS_FUNCTION void operator()(Subgroup<Width> const& group, std::int64_t first) const {
    int const distance = distance_of(first, Width);
    if (distance == 3) return;  // The others in this warp must not wait for it.
    auto const values = group.map([&](int lane) { return input[first + lane]; });
    auto const maps = group.map([&](Lane lane) { return Affine::of(values[lane]); });
    auto const left = shift_left(group, values, distance);
    auto const right =
        shift_right(group, group.map([&](Lane lane) { return TenBytes(values[lane]); }), distance);
    auto const mirrored = group.shuffle(values, [](int lane) { return -1 - lane; });
    auto const arithmetic = (values + left) * values - mirrored / Lanes<int, Width>(2);
    auto const inclusive = inclusive_scan(group, maps, Compose{});
    auto const exclusive = exclusive_scan(group, maps, Affine{3, 5}, Compose{});
    Seen uniform{};
    uniform.broadcast = group.broadcast(group.map([&](Lane lane) { return char(values[lane]); }), distance);
    uniform.leader = group.once([&] { return input[first]; });
    uniform.ballot = group.ballot([&](Lane lane) { return values[lane] % 3 == 0; });
    uniform.total = reduce(group, values);
    uniform.product = reduce(group, maps, Compose{});
    uniform.head = reduce(group, values, Plus{}, 1 + distance % Width);
    reduce(group, values, Kokkos::Max<int>(uniform.largest));
    auto const partials = group.map([&](Lane lane) {
      Extrema<double> partial;
      partial.update(as_double(values[lane]), first + lane);
      return partial;
    });
    reduce(group, partials, MinMaxLoc<double>(uniform.extrema));

    group.for_each([&](Lane lane) {
      Seen& mine = seen[first + lane] = uniform;
      mine.lane = lane;
      mine.left = left[lane];
      mine.right_tail = right[lane].parts[4];
      mine.mirrored = mirrored[lane];
      mine.arithmetic = arithmetic[lane];
      mine.inclusive = inclusive[lane];
      mine.exclusive = exclusive[lane];
    });
    group.barrier();
    group.for_each([&](int lane) { seen[first + lane].neighbour = seen[first + (lane + 1) % Width].lane; });
    append(
        group, count, [&](Lane lane) { return values[lane] < 40; },
        [&](int lane, int slot) { appended[slot] = static_cast<int>(first) + lane; });
  }
};

void check_group(int width, int first, int const* values, Seen const* seen) {
  int const distance = distance_of(first, width);
  LaneMask ballot = 0;
  int total = 0;
  Affine product{1, 0};
  Extrema<double> extrema;
  for (int lane = 0; lane < width; ++lane) {
    EXPECT_EQ(seen[lane].exclusive, Compose{}({3, 5}, product));
    ballot += values[lane] % 3 == 0 ? LaneMask{1} << lane : 0;
    total += values[lane];
    product = Compose{}(product, Affine::of(values[lane]));
    extrema.update(as_double(values[lane]), first + lane);
    EXPECT_EQ(seen[lane].inclusive, product);
  }
  for (int lane = 0; lane < width; ++lane) {
    Seen const& got = seen[lane];
    int const left = values[lane + distance < width ? lane + distance : lane];
    int const mirrored = values[width - 1 - lane];
    EXPECT_EQ(got.lane, lane);
    EXPECT_EQ(got.left, left);
    EXPECT_EQ(got.right_tail, values[lane >= distance ? lane - distance : lane] + 4);
    EXPECT_EQ(got.mirrored, mirrored);
    EXPECT_EQ(got.arithmetic, (values[lane] + left) * values[lane] - mirrored / 2);
    EXPECT_EQ(got.broadcast, values[distance % width]);
    EXPECT_EQ(got.leader, values[0]);
    EXPECT_EQ(got.neighbour, (lane + 1) % width);
    EXPECT_EQ(got.ballot, ballot);
    EXPECT_EQ(got.total, total);
    EXPECT_EQ(got.head, std::accumulate(values, values + 1 + distance % width, 0));
    EXPECT_EQ(got.largest, *std::max_element(values, values + width));
    EXPECT_EQ(got.product, product);
    EXPECT_EQ(got.extrema.min.index, extrema.min.index);
    EXPECT_EQ(got.extrema.max.index, extrema.max.index);
  }
}

void check_all(int width, std::vector<int> const& input, std::vector<Seen> const& seen,
               std::vector<int> appended) {
  std::vector<int> expected;
  for (int first = 0; first < static_cast<int>(input.size()); first += width) {
    if (distance_of(first, width) == 3) continue;
    check_group(width, first, &input[first], &seen[first]);
    ASSERT_FALSE(testing::Test::HasFailure()) << "in the sub-group at " << first;
    for (int i = first; i < first + width; ++i) {
      if (input[i] < 40) expected.push_back(i);
    }
  }
  // A sub-group's items lie together and in lane order, so sorting whole sub-groups sorts them all.
  auto const same_group = [&](int a, int b) { return a / width == b / width; };
  std::vector<int> runs = appended;
  runs.erase(std::unique(runs.begin(), runs.end(), same_group), runs.end());
  std::stable_sort(appended.begin(), appended.end(), [&](int a, int b) { return a / width < b / width; });
  EXPECT_EQ(appended, expected);
  EXPECT_EQ(runs.size(), std::unique(expected.begin(), expected.end(), same_group) - expected.begin());
}

template <int Width, class ExecutionSpace>
void try_everything() {
  using Memory = typename ExecutionSpace::memory_space;
  std::mt19937 random(Width);
  std::vector<int> input(std::size_t{Width} * 200);
  for (int& value : input) value = static_cast<int>(random() % 100);
  auto const values = Kokkos::create_mirror_view_and_copy(Memory(), to_device(input));
  Kokkos::View<Seen*, PinnedSpace> const seen("seen", input.size());
  Kokkos::View<int*, PinnedSpace> const list("count and list", 1 + input.size());
  for_each_subgroup<Width>("everything", ExecutionSpace(), static_cast<std::int64_t>(input.size()),
                           TryEverything<Width>{values.data(), seen.data(), &list(0), &list(1)});
  Kokkos::fence();
  check_all(Width, input, {seen.data(), seen.data() + input.size()}, {&list(1), &list(1) + list(0)});
}

TEST(Subgroup, OfOneLane) { try_everything<1, Space>(); }
TEST(Subgroup, OfEightLanes) { try_everything<8, Space>(); }
TEST(Subgroup, OfAWholeWarp) { try_everything<default_subgroup_width, Space>(); }
TEST(Subgroup, Of32LanesOnTheHost) { try_everything<32, Kokkos::DefaultHostExecutionSpace>(); }
TEST(Subgroup, Of64LanesOnTheHost) { try_everything<64, Kokkos::DefaultHostExecutionSpace>(); }

TEST(Subgroup, NamesOnlyItsOwnLanesInWarpsOf32And64) {
  for (int const warp : {32, 64}) {
    for (int width = 1; width <= warp; width *= 2) {
      for (int rank = 0; rank < 130; ++rank) {
        LaneMask members = 0;
        for (int lane = 0; lane < width; ++lane) members |= LaneMask{1} << (rank * width + lane) % warp;
        auto const slice = detail::WarpSlice::of(rank, width, warp);
        ASSERT_EQ(slice.members(), members);
        ASSERT_EQ(slice.own_votes(~(members & (0 - members))), first_lanes(width) - 1);
      }
    }
  }
}

struct MarkItems {
  int* marks;

  KOKKOS_FUNCTION void operator()(Subgroup<> const& group, std::int64_t first) const {
    if (first >= std::int64_t{1} << 32) group.once([&] { Kokkos::atomic_add(marks, 1); });
    if (first < 1000) group.for_each([&](int lane) { ++marks[1 + first + lane]; });
  }
};

TEST(Subgroup, LaunchCoversNoItemsARaggedEndAndMoreThan2To32) {
  constexpr std::int64_t width = default_subgroup_width;
  for (std::int64_t const items : {std::int64_t{0}, 5 * width + 1, (std::int64_t{1} << 32) + 2 * width + 1}) {
    Kokkos::View<int*> const marks("marks", 1 + 1024);
    for_each_subgroup("mark", Space(), items, MarkItems{marks.data()});
    std::vector<int> expected(marks.size());
    expected[0] = items > 1000 ? 3 : 0;
    std::fill_n(&expected[1], std::min<std::int64_t>((items + width - 1) / width * width, 1024), 1);
    EXPECT_EQ(to_host(marks), expected);
  }
}

TEST(GpuError, NamesTheFileTheLineAndTheCause) {
  EXPECT_NO_THROW(check_gpu(GpuStatus{}));
  EXPECT_NO_THROW(check_last_gpu_error());
  auto const out_of_memory = static_cast<GpuStatus>(2);
  std::string const place = std::string(__FILE__) + ":" + std::to_string(__LINE__ + 2);
  try {
    check_gpu(out_of_memory);
    ADD_FAILURE() << "nothing was thrown";
  } catch (GpuError const& error) {
    EXPECT_EQ(error.what(), place + ": GPU error 2: " + gpu_status_text(out_of_memory));
    EXPECT_EQ(error.status(), out_of_memory);
  }
}

}  // namespace locus::test
