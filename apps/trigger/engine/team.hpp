#pragma once

#include "plan/instruction.hpp"

#include <locus/core/kokkos_compat.hpp>
#include <locus/core/subgroup/group.hpp>

#include <utility>

namespace locus::trigger {

/// `value`, `value + step`, and so on, from `out` on.
template <int step>
struct Run {
  Row* out;
  Row value;

  template <Row count>
  KOKKOS_FORCEINLINE_FUNCTION void write(Row first) const {
    Row* const to = out + first;
    Row const from = value + step * first;
    for (Row k = 0; k < count; ++k) to[k] = from + step * k;
  }
};

/// The loops that instructions are made of. On a CPU a team is one thread and its vector
/// instructions; on a GPU it is a block. None ends with a barrier.
template <class Space>
class Team {
 public:
  using Member = typename Kokkos::TeamPolicy<Space>::member_type;

  static constexpr bool is_sequential = is_host_space<Space>;
  static constexpr int threads = is_sequential ? 1 : 8;
  static constexpr int lanes = is_sequential ? 1 : 32;

  /// The scratch memory, at level 0, that the launch must give a team.
  static constexpr std::size_t scratch_bytes = threads * sizeof(Int);

  KOKKOS_INLINE_FUNCTION explicit Team(Member const& member)
      : member_(member),
        subtotals_(static_cast<Int*>(
            member.team_shmem().get_shmem_aligned(std::size_t{scratch_bytes}, sizeof(Int)))) {}

  KOKKOS_INLINE_FUNCTION Member const& member() const { return member_; }

  /// Whether `each`, `map` and `look_up` give the calling thread any of so many rows.
  KOKKOS_FORCEINLINE_FUNCTION bool has_share_of(Row rows) const { return rows > member_.team_rank() * lanes; }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
    if constexpr (!is_sequential) member_.team_barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(Body const& body) const {
    Kokkos::single(Kokkos::PerTeam(member_), body);
  }

  /// Calls `make()` once, and returns its result to all. This has barriers of its own.
  template <class Make>
  KOKKOS_FORCEINLINE_FUNCTION Int once_for_all(Make const& make) const {
    barrier();
    once([&] { subtotals_[0] = make(); });
    barrier();
    Int const result = subtotals_[0];
    barrier();
    return result;
  }

  /// `body(i)` for each row; on a CPU, in order.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(Row rows, Body const body) const {
    if constexpr (is_sequential) {
      for (Row i = 0; i < rows; ++i) body(i);
    } else {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member_, rows), body);
    }
  }

  /// `out[i] = value(i)`, where `value` is brief and reads no other row of `out`.
  template <class T, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void map(Row rows, T* out, Value const value) const {
    if constexpr (is_sequential) {
#pragma omp simd
      for (Row i = 0; i < rows; ++i) out[i] = value(i);
    } else {
      constexpr Row in_flight = sizeof(T) > sizeof(Int) ? 2 : 4;
      each(width, [&](Row first) {
        for (; first < rows; first += in_flight * width)
          map_together(
              out + first, rows - first, [&](Row i) { return value(first + i); },
              std::make_integer_sequence<Row, in_flight>{});
      });
    }
  }

  /// The same where `value` reads scattered rows, which a CPU does sooner one by one than as vectors.
  template <class T, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void look_up(Row rows, T* out, Value const value) const {
    if constexpr (is_sequential) {
      unrolled(rows, [=](Int i) { out[i] = value(i); });
    } else {
      map(rows, out, value);
    }
  }

  /// `emit(i, before, own)` for each row, where `own` is `count(i)` and `before` sums it over earlier rows.
  /// Returns the total to all.
  template <class T, class Count, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION T scan(Row rows, Count const count, Emit const emit) const {
    T total = 0;
    if constexpr (is_sequential) {
      unrolled(rows, [&total, count, emit](Int i) {
        T const own = count(i);
        emit(i, total, own);
        total += own;
      });
    } else {
      Strip const strip = strip_of(rows);
      auto const range = Kokkos::ThreadVectorRange(member_, strip.end - strip.begin);
      T subtotal = 0, earlier = 0;
      Kokkos::parallel_reduce(
          range, [&](Row i, T& partial) { partial += count(strip.begin + i); }, subtotal);
      total = share_subtotal(subtotal, earlier);
      Kokkos::parallel_scan(range, [&](Row i, T& before, bool is_final) {
        T const own = count(strip.begin + i);
        if (is_final) emit(strip.begin + i, earlier + before, own);
        before += own;
      });
    }
    return total;
  }

  /// Lists the rows for which `keep(i)` is 1, not 0. Returns to all how many there are.
  template <class Keep>
  KOKKOS_FORCEINLINE_FUNCTION Row compact(Row rows, Row* out, Keep const keep) const {
    if constexpr (is_sequential) {
      // The next kept row overwrites a dropped one, which spares a branch.
      return static_cast<Row>(
          scan<Int>(rows, keep, [=](Row i, Int before, Int /*kept*/) { out[before] = i; }));
    } else {
      Subgroup<lanes> const group;
      Strip const strip = strip_of(rows);
      auto const votes_at = [&](Row first) {
        return group.ballot([&](Lane lane) { return first + lane < strip.end && keep(first + lane) != 0; });
      };
      Row kept = 0;
      for (Row first = strip.begin; first < strip.end; first += lanes) kept += count_lanes(votes_at(first));
      Row next = 0;
      Row const total = share_subtotal(kept, next);
      for (Row first = strip.begin; first < strip.end; first += lanes) {
        LaneMask const votes = votes_at(first);
        group.for_each([&](Lane lane) {
          if (((votes >> int{lane}) & 1U) != 0)
            out[next + count_lanes(votes & first_lanes(lane))] = first + lane;
        });
        next += count_lanes(votes);
      }
      return total;
    }
  }

  /// Writes `length` values of each run. It is for an `each` in which every call's runs follow the last's.
  template <class... Runs>
  KOKKOS_FORCEINLINE_FUNCTION static void write_runs(Row length, Runs const... runs) {
    if constexpr (is_sequential) {
      // A whole vector, whatever the length: the next run overwrites the excess.
      constexpr Row vector = 8;
      (runs.template write<vector>(0), ...);
      for (Row done = vector; __builtin_expect(done < length, 0); done += vector)
        (runs.template write<vector>(done), ...);
    } else {
      for (Row done = 0; done < length; ++done) (runs.template write<1>(done), ...);
    }
  }

  /// `totals[owners[i]] = combine(that, items[i])`, in order. Rows of one owner are adjacent.
  template <class T, class Combine>
  KOKKOS_FORCEINLINE_FUNCTION void fold_runs(Row rows, Row const* owners, T const* items, T* totals,
                                             Combine const combine) const {
    each(rows, [=](Row i) {
      Row const owner = owners[i];
      if (!is_sequential && i > 0 && owners[i - 1] == owner) return;
      T total = combine(totals[owner], items[i]);
      while (!is_sequential && ++i < rows && owners[i] == owner) total = combine(total, items[i]);
      totals[owner] = total;
    });
  }

 private:
  static constexpr Row width = threads * lanes;

  /// All loads come before the first store, so that they are in flight together.
  template <class T, class Value, Row... k>
  KOKKOS_FORCEINLINE_FUNCTION static void map_together(T* out, Row rows, Value const& value,
                                                       std::integer_sequence<Row, k...> /*steps*/) {
    T const values[] = {(k * width < rows ? static_cast<T>(value(k * width)) : T{})...};
    ((k * width < rows ? void(out[std::size_t{k} * width] = values[k]) : void()), ...);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void unrolled(Int rows, Body const body) {
    Int i = 0;
    for (; i + 4 <= rows; i += 4) body(i), body(i + 1), body(i + 2), body(i + 3);
    for (; i < rows; ++i) body(i);
  }

  struct Strip {
    Row begin, end;
  };

  /// The calling thread's consecutive share of the rows.
  KOKKOS_FORCEINLINE_FUNCTION Strip strip_of(Row rows) const {
    Row const share = (rows + width - 1) / width * lanes;
    Row const begin = member_.team_rank() * share;
    return {begin < rows ? begin : rows, begin + share < rows ? begin + share : rows};
  }

  /// Returns the sum of all threads' subtotals, and sets `earlier` to that of the threads before this one.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T share_subtotal(T subtotal, T& earlier) const {
    Kokkos::single(Kokkos::PerThread(member_), [&] { subtotals_[member_.team_rank()] = subtotal; });
    barrier();
    T total = 0;
    for (int thread = 0; thread < threads; ++thread) {
      if (thread == member_.team_rank()) earlier = total;
      total += static_cast<T>(subtotals_[thread]);
    }
    return total;
  }

  Member const& member_;
  Int* subtotals_;
};

}  // namespace locus::trigger
