#pragma once

#include "plan/instruction.hpp"

#include <locus/core/kokkos_compat.hpp>

namespace locus::trigger {

/// Rows past the end of a register that may be written to.
constexpr Row register_slack = 16;

/// The loops that instructions are made of. On a CPU a team is one thread and its vector
/// instructions; on a GPU it is a block. None ends with a barrier.
template <class Space>
class Team {
 public:
  using Member = typename Kokkos::TeamPolicy<Space>::member_type;

  static constexpr bool is_sequential = is_host_space<Space>;
  static constexpr int threads = is_sequential ? 1 : 8;
  static constexpr int lanes = is_sequential ? 1 : 32;

  /// `subtotals` has room for one value per thread.
  KOKKOS_INLINE_FUNCTION Team(Member const& member, Int* subtotals)
      : member_(member), subtotals_(subtotals) {}

  KOKKOS_INLINE_FUNCTION Member const& member() const { return member_; }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
    if constexpr (!is_sequential) member_.team_barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(Body const& body) const {
    Kokkos::single(Kokkos::PerTeam(member_), body);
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
      // All loads come before the first store, so that they are in flight together.
      constexpr Row width = threads * lanes;
      constexpr int in_flight = sizeof(T) > sizeof(Int) ? 2 : 4;
      each(width, [&](Row first) {
        for (; first < rows; first += in_flight * width) {
          T values[in_flight];
          LOCUS_UNROLL
          for (int k = 0; k < in_flight; ++k)
            if (first + k * width < rows) values[k] = value(first + k * width);
          LOCUS_UNROLL
          for (int k = 0; k < in_flight; ++k)
            if (first + k * width < rows) out[first + k * width] = values[k];
        }
      });
    }
  }

  /// `emit(i, before, own)` for each row, where `own` is `count(i)` and `before` sums it over earlier rows.
  /// Returns the total to all.
  template <class T, class Count, class Emit>
  KOKKOS_FORCEINLINE_FUNCTION T scan(Row rows, Count const count, Emit const emit) const {
    T total = 0;
    if constexpr (is_sequential) {
#pragma GCC unroll 4
      for (Row i = 0; i < rows; ++i) {
        T const own = count(i);
        emit(i, total, own);
        total += own;
      }
    } else {
      int const thread = member_.team_rank();
      Row const share = (rows + threads * lanes - 1) / (threads * lanes) * lanes;
      Row const first = thread * share;
      auto const strip = Kokkos::ThreadVectorRange(member_, first > rows           ? 0
                                                            : rows - first < share ? rows - first
                                                                                   : share);
      T subtotal = 0;
      Kokkos::parallel_reduce(
          strip, [&](Row i, T& partial) { partial += count(first + i); }, subtotal);
      Kokkos::single(Kokkos::PerThread(member_), [&] { subtotals_[thread] = subtotal; });
      barrier();
      T earlier = 0;
      for (int other = 0; other < threads; ++other) {
        if (other == thread) earlier = total;
        total += static_cast<T>(subtotals_[other]);
      }
      Kokkos::parallel_scan(strip, [&](Row i, T& before, bool is_final) {
        T const own = count(first + i);
        if (is_final) emit(first + i, earlier + before, own);
        before += own;
      });
    }
    return total;
  }

  /// Lists the rows for which `keep(i)` is 1, not 0. Returns to all how many there are.
  template <class Keep>
  KOKKOS_FORCEINLINE_FUNCTION Row compact(Row rows, Row* out, Keep const keep) const {
    using Count = std::conditional_t<is_sequential, Int, Row>;
    // In order, the next kept row overwrites a dropped one, which spares a branch.
    return static_cast<Row>(scan<Count>(rows, keep, [=](Row i, Count before, Count kept) {
      if (is_sequential || kept != 0) out[before] = i;
    }));
  }

  /// From within `each`, which goes through consecutive runs: `value`, `value + step`, ... into one run of
  /// `out`.
  template <int step>
  KOKKOS_FORCEINLINE_FUNCTION static void write_run(Row* out, Row length, Row value) {
    if constexpr (is_sequential) {
      // A whole vector, whatever the length: the next run overwrites the excess.
      constexpr Row width = 8;
      Row done = 0;
      do {
#pragma omp simd
        for (Row k = 0; k < width; ++k) out[done + k] = value + step * (done + k);
        done += width;
      } while (done < length);
    } else {
      for (Row k = 0; k < length; ++k) out[k] = value + step * k;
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
  Member const& member_;
  Int* subtotals_;
};

}  // namespace locus::trigger
