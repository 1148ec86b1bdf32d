#pragma once

#include "engine/launch.hpp"
#include "engine/team.hpp"

// On a CPU an instruction is a function of its own, so that its loop has the processor's registers to itself.
#if LOCUS_DEVICE_PASS
#define LOCUS_INSTRUCTION KOKKOS_FORCEINLINE_FUNCTION
#elif __has_attribute(noipa)
// With noinline alone, g++ 12 takes some of these loops to have no effect, and drops the call.
#define LOCUS_INSTRUCTION KOKKOS_FUNCTION __attribute__((noipa))
#else
#define LOCUS_INSTRUCTION KOKKOS_FUNCTION __attribute__((noinline))
#endif

namespace locus::trigger {

/// Adds atomically, and returns the value before.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Int fetch_add(T& total, Int amount) {
  static_assert(sizeof(T) == sizeof(unsigned long long));
  return static_cast<Int>(Kokkos::atomic_fetch_add(reinterpret_cast<unsigned long long*>(&total),
                                                   static_cast<unsigned long long>(amount)));
}

/// A team at work on one chunk. A GPU holds this in registers, so it has only what every instruction
/// needs, and finds the rest on demand.
template <class Space>
class Frame {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Frame(typename Team<Space>::Member const& member, Launch const& work)
      : team(member),
        launch(work),
        memory_(work.workspaces + member.league_rank() * work.layout.end),
        registers_(part<Int>(work.layout.registers)),
        register_stride_(work.register_stride) {}

  /// The values in a register.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T* at(int number) const {
    return reinterpret_cast<T*>(registers_ + Int{number} * register_stride_);
  }
  /// The same for an operand that may be left out, and is then null.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T* if_given(int number) const {
    return number == no_register ? nullptr : at<T>(number);
  }

  KOKKOS_FORCEINLINE_FUNCTION TableState& table(int number) const { return part<TableState>(0)[number]; }
  KOKKOS_FORCEINLINE_FUNCTION Row rows(int number) const { return table(number).rows; }
  KOKKOS_FORCEINLINE_FUNCTION void set_rows(int number, Row count) const {
    team.once([&] { table(number).rows = count; });
  }

  KOKKOS_FORCEINLINE_FUNCTION DecisionState* decisions() const {
    return part<DecisionState>(launch.layout.decisions);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t* flags(int decision) const {
    return part<std::uint8_t>(launch.layout.flags) + Int{decision} * launch.flag_stride;
  }
  KOKKOS_FORCEINLINE_FUNCTION Winner* winners(int decision) const {
    return part<Winner>(launch.layout.winners) + Int{decision} * launch.most_events;
  }
  KOKKOS_FORCEINLINE_FUNCTION Chunk const& chunk() const { return launch.chunks[chunk_number]; }

  Team<Space> const team;
  Launch const& launch;
  int chunk_number = 0;

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T* part(std::size_t offset) const {
    return reinterpret_cast<T*>(memory_ + offset);
  }

  char* memory_;
  Int* registers_;
  Row register_stride_;
};

}  // namespace locus::trigger
