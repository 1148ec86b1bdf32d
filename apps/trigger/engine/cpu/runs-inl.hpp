// The instructions on runs of rows that belong to one event or parent. Runs are short and of any length, so a
// loop over one would mostly be mispredicted. These go over all rows instead.

// Highway includes this once for each instruction set.
#if defined(LOCUS_TRIGGER_CPU_RUNS) == defined(HWY_TARGET_TOGGLE)
#ifdef LOCUS_TRIGGER_CPU_RUNS
#undef LOCUS_TRIGGER_CPU_RUNS
#else
#define LOCUS_TRIGGER_CPU_RUNS
#endif

#include "engine/cpu/masks-inl.hpp"

#include <locus/reducers/extremum.hpp>

HWY_BEFORE_NAMESPACE();
namespace locus::trigger::cpu::HWY_NAMESPACE {

using FourRows = hn::CappedTag<Row, 4>;

/// Combines each lane with those below it and with `carry`, which becomes the highest result. 0 must be
/// neutral.
template <class V, class Combine>
HWY_INLINE V scan_lanes(V v, V& carry, Combine const& combine) {
#if HWY_TARGET == HWY_SCALAR
  return carry = combine(v, carry);
#else
  v = combine(v, hn::ShiftLeftLanes<1>(FourRows(), v));
  v = combine(v, hn::ShiftLeftLanes<2>(FourRows(), v));
  V const results = combine(v, carry);
  carry = combine(carry, hn::Broadcast<3>(v));
  return results;
#endif
}

/// For each of `n` rows, the last of `runs` runs that begins at or before it. Run r begins at row
/// `starts[r]`, which is at most `n`; before the first it is 0. Runs are numbered from `first`.
HWY_NOINLINE inline void number_runs(Row const* starts, Row runs, Row first, Row n, Row* out) {
  std::memset(out, 0, (n + std::size_t{1}) * sizeof(Row));
  HWY_UNROLL(4)
  for (Int run = 0; run < runs; ++run) out[starts[run]] = static_cast<Row>(first + run);
  FourRows const d;
  auto carry = hn::Zero(d);
  HWY_UNROLL(2)
  for (Int i = 0; i < n; i += static_cast<Int>(hn::Lanes(d)))
    hn::StoreU(
        scan_lanes(hn::LoadU(d, out + i), carry, [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); }), d,
        out + i);
}

inline void owners(Workspace const& memory, Instruction const& step, Row events) {
  number_runs(memory.at<Row>(step.in[0]), events, 0, memory.rows(step.other), memory.at<Row>(step.out[0]));
}

// An event ends after the last object that is its own or an earlier event's.
inline void offsets(Workspace const& memory, Instruction const& step, Row events) {
  Row* const out = memory.at<Row>(step.out[0]);
  out[0] = 0;
  number_runs(memory.at<Row>(step.in[0]), memory.rows(step.other), 1, events, out + 1);
}

/// Notes each parent's first object, and how many it has.
HWY_NOINLINE inline void begin_loop(Workspace const& memory, Instruction const& step, Row n) {
  Row const* const events = memory.at<Row>(step.in[0]);
  Row const* const offsets = memory.at<Row>(step.in[1]);
  Row* const firsts = memory.at<Row>(step.out[0]);
  Row* const counts = memory.at<Row>(step.out[0] + 1);
  if (Row const* const after = memory.if_given<Row>(step.in[2]))
    map(n, firsts, [=](Int i) { return static_cast<Row>(after[i] + 1U); });
  else
    look_up(n, events, firsts, [=](Int event) { return offsets[event]; });
  look_up(n, events, counts, [ends = offsets + 1](Int event) { return ends[event]; });
  map(n, counts, [=](Int i) { return static_cast<Row>(counts[i] + 0U - firsts[i]); });
  std::fill_n(counts + n, hn::MaxLanes(FourRows()), 0);
  memory.table(step.other).parent = 0;
}

/// Returns false when the loop is done.
HWY_NOINLINE inline bool next_block(Workspace const& memory, Instruction const& step, Row n) {
  TableState& state = memory.table(step.other);
  Row const room = memory.launch.block_rows;
  Row const left = n - state.parent;
  Row* const firsts = memory.at<Row>(step.in[3].number) + state.parent;
  Row* const counts = memory.at<Row>(step.in[3].number + 1) + state.parent;
  // Where each parent's rows start, and how far its objects' rows are from those.
  Row* const starts = memory.at<Row>(0);
  Row* const shifts = memory.at<Row>(1);
  FourRows const d;
  auto total = hn::Zero(d);
  Row parents = 0;
  for (; parents < left && hn::GetLane(total) < room; parents += static_cast<Row>(hn::Lanes(d))) {
    auto const count = hn::Min(hn::LoadU(d, counts + parents), hn::Set(d, room));
    auto const start =
        hn::Sub(scan_lanes(count, total, [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); }), count);
    hn::StoreU(start, d, starts + parents);
    hn::StoreU(hn::Sub(hn::LoadU(d, firsts + parents), start), d, shifts + parents);
  }
  Row const rows = state.rows = std::min(hn::GetLane(total), room);
  if (rows == 0) return false;
  parents = std::min(parents, left);
  while (starts[parents - 1] >= room) --parents;

  Row* const origins = memory.at<Row>(step.out[0]);
  Row* const objects = memory.at<Row>(step.out[1]);
  number_runs(starts, parents, state.parent, rows, origins);
  look_up(rows, origins, objects,
          [shift_of = shifts - state.parent](Int parent) { return shift_of[parent]; });
  map(rows, objects, [=](Int i) { return static_cast<Row>(objects[i] + i); });

  Row const last = parents - 1;
  Row const taken = rows - starts[last];
  firsts[last] += taken;
  counts[last] -= taken;
  state.parent += last;
  return true;
}

template <Goal goal>
HWY_NOINLINE void best_rows(Workspace const& memory, Instruction const& step, Row n) {
  Row const runs = memory.rows(step.other);
  Row const* const heads = memory.at<Row>(step.in[0]);
  Float const* const scores = memory.at<Float>(step.in[1]);
  Row* const out = memory.at<Row>(step.out[0]);
  if (runs == n) return map(n, out, [](Int i) { return static_cast<Row>(i); });
  Int nan = 0;
#pragma omp simd reduction(| : nan)
  for (Row i = 0; i < n; ++i) nan |= is_nan(scores[i]) ? 1 : 0;
  if (nan != 0) {
    for (Row run = 0; run < runs; ++run) {
      Best<Float, goal> best;
      for (Row i = heads[run]; i < (run + 1 < runs ? heads[run + 1] : n); ++i)
        best.update(scores[i], i, skip_nan);
      out[run] = best.found() ? static_cast<Row>(best.index) : heads[run];
    }
    return;
  }

  // The same order where all are numbers. A run's first row meets the worst of scores.
  constexpr Float worst = goal == Goal::min ? arithmetic::infinity : -arithmetic::infinity;
  static constexpr Float restarts[] = {-worst, worst};
  auto const better = [](Float a, Float b) {
    return goal == Goal::min ? arithmetic::lower(b, a) : arithmetic::higher(b, a);
  };
  auto const worse = [](Float a, Float b) {
    return goal == Goal::min ? arithmetic::higher(b, a) : arithmetic::lower(b, a);
  };
  MaskWord const* const is_head = memory.at<MaskWord>(step.in[2]);
  Float best = worst;
  Row leader = 0;
  Row* place = out - 1;
  for (Row first = 0; first < n; first += mask_bits) {
    MaskWord bits = is_head[first / mask_bits];
    for (Row i = first, end = std::min(first + mask_bits, n); i < end; ++i, bits >>= 1U) {
      Row const restart = static_cast<Row>(bits & 1U);
      best = worse(best, restarts[restart]);
      Row const wins = goal == Goal::min ? best > scores[i] : scores[i] > best;
      best = better(best, scores[i]);
      leader = std::max(leader, i & -(wins | restart));
      *(place += restart) = leader;
    }
  }
}

}  // namespace locus::trigger::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
