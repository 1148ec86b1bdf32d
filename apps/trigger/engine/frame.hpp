#pragma once

#include "engine/launch.hpp"
#include "engine/team.hpp"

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
