#pragma once

#include "engine/launch.hpp"
#include "engine/team.hpp"

// On a CPU an instruction is a function of its own, so that its loop has the processor's registers to itself.
#if LOCUS_DEVICE_PASS
#define LOCUS_INSTRUCTION KOKKOS_FORCEINLINE_FUNCTION
#else
#define LOCUS_INSTRUCTION KOKKOS_FUNCTION __attribute__((noinline))
#endif

namespace locus::trigger {

/// A team at work on one chunk: what every instruction needs.
template <class Space>
struct Frame {
  Team<Space> team;
  Launch const& launch;
  Workspace memory;
  Chunk chunk;

  /// The values in a register, or null for `no_register`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T* at(int number) const {
    return number == no_register ? nullptr
                                 : reinterpret_cast<T*>(memory.registers + number * launch.register_stride);
  }

  KOKKOS_FORCEINLINE_FUNCTION Row rows(int table) const { return memory.tables[table].rows; }

  KOKKOS_FORCEINLINE_FUNCTION void set_rows(int table, Row count) const {
    team.once([&] { memory.tables[table].rows = count; });
  }
};

}  // namespace locus::trigger
