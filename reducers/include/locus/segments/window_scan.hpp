#pragma once

// How a GPU's sub-group reduces the segments of one share, at a cost that hardly depends on their lengths.
//
// It streams the elements through in windows, a few consecutive ones to a lane, and scans them, starting
// afresh at the head of each segment. A segment's answer is then the scan at its last element.
//
// A scanner has, for the `State` of a run of elements,
//   append(state, value, place, restart)    adds the next element, or with `restart` makes it the only one;
//   merge(earlier, later)                   the state of two runs in a row;
//   to_partial(state, index)                the partial result, given the index of place 0.

#include <locus/core/gpu_memory.hpp>
#include <locus/core/subgroup/collectives.hpp>
#include <locus/launch/tiles.hpp>
#include <locus/reducers/lane_join.hpp>
#include <locus/segments/partition.hpp>

#include <cstddef>
#include <cstdint>

namespace locus::detail {

/// The largest power of two up to 16 that is at most `limit`, or else 1.
constexpr int power_of_two_within(std::size_t limit) {
  return limit >= 16 ? 16 : limit >= 8 ? 8 : limit >= 4 ? 4 : limit >= 2 ? 2 : 1;
}

/// A sub-group's shared memory.
template <class T, class State, int Width>
struct WindowRoom {
  static constexpr int per_lane = power_of_two_within(smaller(64 / sizeof(T), 256 / sizeof(State)));
  static constexpr int size = per_lane * Width;

  /// A byte for each of a lane's elements: 1 at the head of a segment.
  struct alignas(per_lane < 4 ? 4 : per_lane) Heads {
    std::uint32_t words[(per_lane + 3) / 4];

    KOKKOS_FORCEINLINE_FUNCTION bool at(int k) const { return (words[k / 4] & 1U << (k % 4 * 8)) != 0; }
    KOKKOS_FORCEINLINE_FUNCTION void set(unsigned k) { reinterpret_cast<unsigned char*>(words)[k] = 1; }
  };

  struct Values {
    T at[per_lane];
  };

  Heads heads[Width];
  State states[per_lane][Width];  ///< Scanned within each lane only.
};

/// The elements from `first`, with zeros for those outside the array.
template <class Values, class Array>
KOKKOS_FORCEINLINE_FUNCTION Values load_consecutive(Array const& array, std::int64_t first) {
  using T = array_value_t<Array>;
  constexpr int count = sizeof(Values) / sizeof(T);
  if constexpr (Tile<Array>::width > 1 && sizeof(Values) % 16 == 0) {
    struct alignas(16) Aligned {
      Values values;
    };
    if (array.stride == 1 && first >= 0 && first + count <= array.count) {
      Aligned const loaded = *reinterpret_cast<Aligned const*>(array.data + first);
      return loaded.values;
    }
  }
  Values values;
  LOCUS_UNROLL
  for (int k = 0; k < count; ++k)
    values.at[k] = first + k >= 0 && first + k < array_size(array) ? array(first + k) : T{};
  return values;
}

/// Marks the heads, in the window from `window`, of the `count` segments from `next`.
template <int Width, class Room, class Offsets>
KOKKOS_FORCEINLINE_FUNCTION void mark_heads(Subgroup<Width> const& group, Room& room,
                                            Partition<Offsets> const& partition, std::int64_t next, int count,
                                            std::int64_t window) {
  if constexpr (is_strided_array<Offsets>) {
    group.for_each([&](int lane) {
      int const ahead = 128 + 8 * lane;
      if (ahead < count) prefetch_on_gpu(partition.offsets.data + (next + ahead) * partition.offsets.stride);
    });
  }
  for (int done = 0;; done += Width) {
    LaneMask const beyond = group.ballot([&](int lane) {
      if (done + lane >= count) return true;
      std::int64_t const begin = partition.offset(next + (done + lane));
      bool const has_elements = partition.offset(next + (done + lane) + 1) != begin;
      auto const place = static_cast<std::uint64_t>(begin) - static_cast<std::uint64_t>(window);
      if ((place < Room::size) & has_elements) {
        room.heads[static_cast<unsigned>(place) / Room::per_lane].set(static_cast<unsigned>(place) %
                                                                      Room::per_lane);
      }
      return begin >= window + Room::size;
    });
    if (beyond != 0) return;
  }
}

/// Scans a window into `room`, and clears its heads. Returns for each lane the state of the segment that runs
/// into it. `open` is that state for the window, and becomes that for the next one.
template <int Width, class Room, class Scanner, class State>
KOKKOS_FORCEINLINE_FUNCTION Lanes<State, Width> scan_window(Subgroup<Width> const& group, Room& room,
                                                            Scanner const& scanner,
                                                            Lanes<typename Room::Values, Width> const& values,
                                                            int first_place, State& open) {
  Lanes<State, Width> totals(State{});
  LaneMask const with_head = group.ballot([&](Lane lane) {
    auto const heads = room.heads[lane];
    room.heads[lane] = {};
    LOCUS_UNROLL
    for (int k = 0; k < Room::per_lane; ++k) {
      scanner.append(totals[lane], values[lane].at[k], first_place + lane * Room::per_lane + k,
                     k == 0 || heads.at(k));
      room.states[k][lane] = totals[lane];
    }
    std::uint32_t any = 0;
    for (std::uint32_t const word : heads.words) any |= word;
    if (lane == 0 && any == 0) totals[lane] = scanner.merge(open, totals[lane]);
    return any != 0 || lane == 0;
  });
  // How many lanes back each lane's last segment reaches.
  auto const reach =
      group.map([&](int lane) { return lane - highest_lane(with_head & first_lanes(lane + 1)); });
  LOCUS_UNROLL
  for (int distance = 1; distance < Width; distance *= 2) {
    if (group.ballot([&](Lane lane) { return distance <= reach[lane]; }) == 0) break;
    auto const earlier = group.shuffle(totals, [&](int lane) { return lane - distance; });
    group.for_each([&](Lane lane) {
      if (distance <= reach[lane]) totals[lane] = scanner.merge(earlier[lane], totals[lane]);
    });
  }
  auto entering = group.shuffle(totals, [](int lane) { return lane - 1; });
  group.for_each([&](Lane lane) { entering[lane] = lane == 0 ? open : entering[lane]; });
  open = group.broadcast(totals, Width - 1);
  return entering;
}

/// Calls `store(partial, piece, segment)` for the segments of `span`. Returns false if it meets wrong
/// offsets.
template <int Width, class Room, class Scanner, class Array, class Offsets, class Store>
KOKKOS_FORCEINLINE_FUNCTION bool scan_share(Subgroup<Width> const& group, Room& room, Scanner const& scanner,
                                            Array const& array, Partition<Offsets> const& partition,
                                            std::int64_t share, SegmentSpan const& span, Store const& store) {
  using State = typename Scanner::State;
  using Partial = decltype(scanner.to_partial(State{}, 0));
  // Places count from `origin`: the share's first element, moved back to where a wide load may start.
  Piece const first = partition.piece_of(span.first, share);
  if (first.kind == Piece::invalid) return false;
  std::int64_t const begin = first.begin;
  // Only wrong offsets give a share more segments than fit, or start it far beyond the first of several.
  if (span.last - span.first > partition.share_size) return false;
  if (span.last > span.first && partition.place_of(span.first, share) - begin > segment_cost) return false;
  std::int64_t const end = partition.end_of(span, share);
  constexpr int width = Tile<Array>::width <= Room::per_lane ? Tile<Array>::width : 1;
  int const misalignment = static_cast<int>((begin - Tile<Array>::unaligned_head(array)) & (width - 1));
  std::int64_t const origin = begin - misalignment;
  auto const load = [&](int first_place) {
    return group.map([&](int lane) {
      return load_consecutive<typename Room::Values>(array, origin + (first_place + lane * Room::per_lane));
    });
  };

  auto values = load(0);
  group.for_each([&](Lane lane) { room.heads[lane] = {}; });
  group.for_each([&](Lane lane) {
    if (lane == 0) room.heads[0].set(misalignment);
  });
  State open{};
  std::int64_t next = span.first;
  int left = span.last < span.first ? 0 : static_cast<int>(span.last - span.first) + 1;
  for (int window = 0; left > 0; window += Room::size) {
    group.barrier();
    mark_heads(group, room, partition, next, left, origin + window);
    group.barrier();
    auto const entering = scan_window(group, room, scanner, values, window, open);
    if (origin + window + Room::size < end) values = load(window + Room::size);
    group.barrier();

    for (int finished = Width; finished == Width && left > 0; next += finished, left -= finished) {
      bool const all_inner = next > span.first && left > Width;
      auto const pieces = group.map([&](int lane) {
        if (all_inner) return partition.inner_piece(next + lane, end);
        return lane < left ? partition.piece_of(next + lane, share) : Piece{};
      });
      if (group.ballot([&](Lane lane) { return pieces[lane].kind == Piece::invalid; }) != 0) return false;
      // The place in the window of each piece's last element; negative if it has none.
      auto const last = group.map([&](Lane lane) {
        Piece const& piece = pieces[lane];
        return piece.length > 0 && piece.begin >= begin
                   ? static_cast<int>(piece.begin - origin) + piece.length - 1 - window
                   : -1;
      });
      LaneMask const later = group.ballot([&](Lane lane) { return last[lane] >= Room::size; });
      finished = later == 0 ? Width : lowest_lane(later);
      if (finished == 0) break;
      auto const before = group.shuffle(entering, [&](Lane lane) {
        return static_cast<int>(static_cast<unsigned>(last[lane]) / Room::per_lane);
      });
      group.for_each([&](Lane lane) {
        if (lane >= finished) return;
        Partial partial{};
        if (last[lane] >= 0) {
          int const in_lane = last[lane] % Room::per_lane;
          State state = room.states[in_lane][last[lane] / Room::per_lane];
          if (pieces[lane].length > in_lane + 1) state = scanner.merge(before[lane], state);
          partial = scanner.to_partial(state, origin - pieces[lane].segment_begin);
        }
        store(partial, pieces[lane], next + lane);
      });
    }
  }
  return true;
}

}  // namespace locus::detail
