#pragma once

// One GPU block as a Kokkos team: its threads are the sub-groups, and their vector lanes the GPU's threads.

#include <locus/core/kokkos_compat.hpp>
#include <locus/launch/workers.hpp>
#include <locus/reducers/joining_reducer.hpp>

#include <cstdint>

namespace locus::detail {

template <class ExecutionSpace>
using BlockPolicy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<gpu_block, 1024 / gpu_block>>;

template <class ExecutionSpace>
using Block = typename BlockPolicy<ExecutionSpace>::member_type;

/// `blocks` teams of `gpu_block` GPU threads, each with room to join values of type `Partial`.
template <class Partial, class ExecutionSpace>
BlockPolicy<ExecutionSpace> block_policy(ExecutionSpace const& space, std::int64_t blocks) {
  int const lanes = BlockPolicy<ExecutionSpace>::vector_length_max();
  BlockPolicy<ExecutionSpace> policy(space, static_cast<int>(blocks), gpu_block / lanes, lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(gpu_block / lanes * sizeof(Partial) + alignof(Partial)));
  return policy;
}

/// Runs `body(thread, partial)` on each of a block's `gpu_block` threads, then `sink(joined, lane)` on
/// each lane of its first sub-group. At most once per kernel.
template <class Team, class Monoid, class Body, class Sink>
KOKKOS_FORCEINLINE_FUNCTION void join_over_block(Team const& team, Monoid const& monoid, Body const& body,
                                                 Sink const& sink) {
  using Partial = typename Monoid::value_type;
  using Reducer = JoiningReducer<Partial, Kokkos::HostSpace, Monoid>;
  int const groups = team.team_size();
  int const lanes = gpu_block / groups;
  auto* const of_group =
      static_cast<Partial*>(team.team_shmem().get_shmem_aligned(groups * sizeof(Partial), alignof(Partial)));

  Partial joined;
  Kokkos::parallel_reduce(
      Kokkos::ThreadVectorRange(team, lanes),
      [&](int lane, Partial& partial) { body(team.team_rank() * lanes + lane, partial); },
      Reducer(joined, monoid));
  Kokkos::single(Kokkos::PerThread(team), [&] { of_group[team.team_rank()] = joined; });
  team.team_barrier();
  if (team.team_rank() != 0) return;
  Kokkos::parallel_reduce(
      Kokkos::ThreadVectorRange(team, groups),
      [&](int group, Partial& partial) { monoid.join(partial, of_group[group]); }, Reducer(joined, monoid));
  Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, lanes), [&](int lane) { sink(joined, lane); });
}

}  // namespace locus::detail
