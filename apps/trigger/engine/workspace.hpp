#pragma once

#include "engine/launch.hpp"

#include <type_traits>

namespace locus::trigger {

/// An array whose type is known at run time. A table's row 0 is its value `first`.
struct TypedValues {
  void const* values;
  ValueType type;
  Row first;
};

/// Calls `visit` with a pointer of the right type to row 0.
template <class Visit>
LOCUS_HOST_DEVICE void visit_typed(TypedValues const& typed, Visit const& visit) {
  auto const as = [&](auto type) { visit(static_cast<decltype(type) const*>(typed.values) + typed.first); };
  switch (typed.type) {
    case ValueType::boolean:
    case ValueType::uint8: return as(std::uint8_t{});
    case ValueType::int8: return as(std::int8_t{});
    case ValueType::int16: return as(std::int16_t{});
    case ValueType::uint16: return as(std::uint16_t{});
    case ValueType::int32: return as(std::int32_t{});
    case ValueType::uint32: return as(std::uint32_t{});
    case ValueType::float32: return as(float{});
    // A word is the same bits whichever it is.
    case ValueType::int64:
    case ValueType::uint64:
    case ValueType::float64: return as(Int{});
  }
}

/// What the language makes of a stored value.
template <class Stored>
using Widened = std::conditional_t<std::is_floating_point_v<Stored>, Float, Int>;

/// One team's memory while it works on a chunk. A GPU holds this in registers, so it has only what every
/// instruction needs, and finds the rest on demand.
class Workspace {
 public:
  LOCUS_HOST_DEVICE Workspace(Launch const& work, int team)
      : launch(work),
        memory_(work.workspaces + team * work.layout.end),
        registers_(part<Row>(work.layout.registers)),
        register_stride_(work.register_stride) {}

  /// The values in a register.
  template <class T>
  LOCUS_HOST_DEVICE T* at(int number) const {
    return reinterpret_cast<T*>(registers_ + Int{number} * register_stride_);
  }
  template <class T>
  LOCUS_HOST_DEVICE T* at(Argument const& operand) const {
    return at<T>(operand.number);
  }
  /// The same for an operand that may be left out, and is then null.
  template <class T>
  LOCUS_HOST_DEVICE T* if_given(Argument const& operand) const {
    return operand.is_given() ? at<T>(operand) : nullptr;
  }

  /// For an operand that is stored, or a register of words or rows.
  LOCUS_HOST_DEVICE TypedValues values_of(Argument const& operand) const {
    if (operand.origin != Origin::stored)
      return {at<char>(operand), operand.origin == Origin::words ? ValueType::int64 : ValueType::int32,
              operand.origin == Origin::next_rows ? 1 : 0};
    ColumnSource const& source = chunk().sources[operand.number];
    Row const event = chunk().first_event;
    return {source.values, source.type, source.offsets != nullptr ? source.offsets[event] : event};
  }
  /// For an operand that counts: the value of row 0.
  LOCUS_HOST_DEVICE Int start_of(Argument const& operand) const {
    return operand.origin == Origin::position ? chunk().first_position : 0;
  }

  LOCUS_HOST_DEVICE TableState& table(int number) const { return part<TableState>(0)[number]; }
  LOCUS_HOST_DEVICE Row rows(int number) const { return table(number).rows; }

  LOCUS_HOST_DEVICE DecisionState* decisions() const { return part<DecisionState>(launch.layout.decisions); }
  LOCUS_HOST_DEVICE std::uint8_t* flags(int decision) const {
    return part<std::uint8_t>(launch.layout.flags) + Int{decision} * launch.flag_stride;
  }
  LOCUS_HOST_DEVICE Winner* winners(int decision) const {
    return part<Winner>(launch.layout.winners) + Int{decision} * launch.most_events;
  }
  LOCUS_HOST_DEVICE Chunk const& chunk() const { return launch.chunks[chunk_number]; }

  Launch const& launch;
  int chunk_number = 0;

 private:
  template <class T>
  LOCUS_HOST_DEVICE T* part(std::size_t offset) const {
    return reinterpret_cast<T*>(memory_ + offset);
  }

  char* memory_;
  Row* registers_;
  Row register_stride_;
};

/// Of `choice`.
LOCUS_HOST_DEVICE Int chosen(Int holds, Int if_true, Int if_false) {
  return (if_true & -holds) | (if_false & (holds - 1));
}

/// Of `element_row`.
LOCUS_HOST_DEVICE Row element_row(Int index, Int first, Int end) {
  using arithmetic::bits;
  return static_cast<Row>(bits(first) + bits(index)) & -Row{bits(index) < bits(end - first)};
}

}  // namespace locus::trigger
