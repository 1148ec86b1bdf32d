#pragma once

// A trigger line as a device functor over the caller's own Views, for `Menu::add_line`.
//
//   menu.add_line({"HighEnergy"}, make_line(offsets, energy.size(),
//       KOKKOS_LAMBDA(std::int64_t event, std::int64_t cluster) { return energy(cluster) > 5000; }));
//
// `cut` says whether a candidate passes. It is called for every candidate, also in events that the scalers or
// `when` drop, in any order and perhaps more than once. `score`, if given, takes the same arguments and ranks
// the candidates that pass. `event` is the position in the run, from 0.
//
// Both run on Kokkos's default execution space, on instances of the engine's own. `make_line` waits for all
// work under way; a program that changes its Views afterwards must fence before it runs the menu. The line
// keeps the functors, so it and its menu must end before Kokkos does.

#include <locus/arrays/access.hpp>
#include <locus/core/launch_shape.hpp>
#include <locus/trigger/compiled_line.hpp>
#include <locus/trigger/memory_events.hpp>

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace locus::trigger {
namespace detail {

using LineSpace = Kokkos::DefaultExecutionSpace;

struct NoScore {};

/// The offsets of events that are each their own one candidate.
struct OnePerEvent {
  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t event) const { return event; }
};

template <class Offsets, class Cut, class Score>
struct JudgeCandidates {
  static constexpr bool has_objects = !std::is_same_v<Offsets, OnePerEvent>;
  /// The candidates of one work item. Sharing out candidates, not events, keeps a GPU's loads together.
  static constexpr std::int64_t tile = is_host_space<LineSpace> ? 2048 : 1;

  Offsets offsets;
  Cut cut;
  Score score;
  ItemRange events{}, candidates{};
  // Unlike a store to a byte, one to a bool cannot change the functors' Views, so the loop is vectorised.
  bool* passes = nullptr;
  double* scores = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t const begin = candidates.begin + item * tile;
    std::int64_t const end = candidates.end - begin < tile ? candidates.end : begin + tile;
    // The compiler drops the search for the event if the functors do not use it.
    std::int64_t const first_event = event_of(begin);
    for (std::int64_t i = begin, event = first_event; i < end; ++i)
      passes[i - candidates.begin] = static_cast<bool>(call(cut, event, i));
    if constexpr (!std::is_same_v<Score, NoScore>) {
      if (scores == nullptr) return;
      for (std::int64_t i = begin, event = first_event; i < end; ++i)
        scores[i - candidates.begin] =
            passes[i - candidates.begin] ? static_cast<double>(call(score, event, i)) : 0;
    }
  }

  KOKKOS_FUNCTION std::int64_t event_of(std::int64_t candidate) const {
    std::int64_t low = events.begin;
    for (std::int64_t high = events.end; has_objects && high - low > 1;) {
      std::int64_t const middle = low + (high - low) / 2;
      if (offsets(middle) <= candidate) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// `event` is that of an earlier candidate, or of this one, and becomes this one's.
  template <class Functor>
  KOKKOS_FUNCTION auto call(Functor const& functor, [[maybe_unused]] std::int64_t& event,
                            std::int64_t candidate) const {
    if constexpr (has_objects) {
      while (offsets(event + 1) <= candidate) ++event;
      return functor(event, candidate);
    } else {
      return functor(candidate);
    }
  }
};

template <class Offsets, class Cut, class Score>
class FunctorLine final : public CompiledLine {
 public:
  using Judge = JudgeCandidates<Offsets, Cut, Score>;

  FunctorLine(Judge judge, std::int64_t events, std::vector<std::int64_t> offsets)
      : judge_(std::move(judge)), events_(events), offsets_(std::move(offsets)) {
    Kokkos::fence();
  }

  std::int64_t events() const override { return events_; }
  bool has_objects() const override { return Judge::has_objects; }
  bool has_scores() const override { return !std::is_same_v<Score, NoScore>; }
  std::int64_t candidates_before(std::int64_t event) const override {
    return Judge::has_objects ? offsets_[event] : event;
  }

  void start(void const* space, std::int64_t begin, std::int64_t end, std::uint8_t* passes,
             double* scores) const override {
    Judge judge = judge_;
    judge.events = {begin, end};
    judge.candidates = {candidates_before(begin), candidates_before(end)};
    judge.passes = reinterpret_cast<bool*>(passes);
    judge.scores = scores;
    std::int64_t const items = blocks_for(judge.candidates.end - judge.candidates.begin, Judge::tile);
    if (items == 0) return;
    Kokkos::parallel_for("locus::trigger::compiled_line",
                         RangePolicy<LineSpace>(*static_cast<LineSpace const*>(space), 0, items), judge);
  }

 private:
  Judge judge_;
  std::int64_t events_;
  std::vector<std::int64_t> offsets_;
};

template <class Offsets, class To>
struct CopyOffsets {
  Offsets from;
  To to;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to(i) = static_cast<std::int64_t>(from(i)); }
};

}  // namespace detail

/// A line over objects: `cut(event, candidate)`, where `candidate` is a place in the caller's flat Views,
/// which hold `candidates` values.
///
/// Event `e` has those from `offsets(e)` to before `offsets(e + 1)`. `offsets` is any array of integers, one
/// longer than the run has events, and is copied. If one is negative, falls or lies past `candidates`, an
/// Error gives the numbers. A best candidate's index counts within its event.
template <class Offsets, class Cut, class Score = detail::NoScore,
          std::enable_if_t<is_array<Offsets>, int> = 0>
std::shared_ptr<CompiledLine const> make_line(Offsets const& offsets, std::int64_t candidates, Cut const& cut,
                                              Score const& score = {}) {
  using Space = detail::LineSpace;
  using Kept = Kokkos::View<std::int64_t*, Space::memory_space>;
  static_assert(std::is_integral_v<array_value_t<Offsets>>,
                "locus::trigger::make_line: offsets are integers");
  static_assert(can_read<Space, Offsets>,
                "locus::trigger::make_line: the default execution space cannot read the offsets");

  std::int64_t const count = array_size(offsets);
  Kept const kept(Kokkos::view_alloc(Kokkos::WithoutInitializing, "locus::trigger::offsets"), count);
  Kokkos::fence();
  Kokkos::parallel_for("locus::trigger::make_line", RangePolicy<Space>(0, count),
                       detail::CopyOffsets<Offsets, Kept>{offsets, kept});
  std::vector<std::int64_t> on_host(count);
  Kokkos::deep_copy(Kokkos::View<std::int64_t*, Kokkos::HostSpace>(on_host.data(), count), kept);
  check_offsets("locus::trigger::make_line", on_host, candidates);

  using Line = detail::FunctorLine<Kept, Cut, Score>;
  return std::make_shared<Line>(typename Line::Judge{kept, cut, score}, count - 1, std::move(on_host));
}

/// A line with one candidate for each of the run's `events`: `cut(event)`.
template <class Cut, class Score = detail::NoScore>
std::shared_ptr<CompiledLine const> make_line(std::int64_t events, Cut const& cut, Score const& score = {}) {
  using Line = detail::FunctorLine<detail::OnePerEvent, Cut, Score>;
  return std::make_shared<Line>(typename Line::Judge{{}, cut, score},
                                locus::detail::checked_size("locus::trigger::make_line", events),
                                std::vector<std::int64_t>());
}

}  // namespace locus::trigger
