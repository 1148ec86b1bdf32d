#pragma once

// The instructions that compute one value for each row of a table.

#include "engine/frame.hpp"
#include "engine/vector_math.hpp"

#include <type_traits>

namespace locus::trigger::instructions {

template <class Stored, class Space>
LOCUS_INSTRUCTION void widen(Frame<Space> const& frame, Instruction const& step, Row n,
                             ColumnSource const& source) {
  using Wide = std::conditional_t<std::is_floating_point_v<Stored>, Float, Int>;
  Row const first =
      source.offsets != nullptr ? source.offsets[frame.chunk().first_event] : frame.chunk().first_event;
  Stored const* const values = static_cast<Stored const*>(source.values) + first;
  Wide* const out = frame.template at<Wide>(step.out[0]);
  if (Row const* const rows = frame.template if_given<Row>(step.in[0]))
    frame.team.look_up(n, out, [=](Row i) { return static_cast<Wide>(values[rows[i]]); });
  else
    frame.team.map(n, out, [=](Row i) { return static_cast<Wide>(values[i]); });
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void load(Frame<Space> const& frame, Instruction const& step, Row n) {
  ColumnSource const source = frame.chunk().sources[step.target];
  switch (source.type) {
    case ValueType::boolean:
    case ValueType::uint8: return widen<std::uint8_t>(frame, step, n, source);
    case ValueType::int8: return widen<std::int8_t>(frame, step, n, source);
    case ValueType::int16: return widen<std::int16_t>(frame, step, n, source);
    case ValueType::uint16: return widen<std::uint16_t>(frame, step, n, source);
    case ValueType::int32: return widen<std::int32_t>(frame, step, n, source);
    case ValueType::uint32: return widen<std::uint32_t>(frame, step, n, source);
    case ValueType::int64:
    case ValueType::uint64: return widen<std::int64_t>(frame, step, n, source);
    case ValueType::float32: return widen<float>(frame, step, n, source);
    case ValueType::float64: return widen<double>(frame, step, n, source);
  }
}

template <class Space>
struct ApplyOperation {
  Frame<Space> const& frame;
  Instruction const& step;
  Row n;

  template <class This>
  LOCUS_INSTRUCTION void operator()(This /*operation*/) const {
    using A = typename This::A;
    using B = typename This::B;
    auto* const out = frame.template at<typename This::Result>(step.out[0]);
    A const* const a = frame.template if_given<A>(step.in[0]);
    B const* const b = frame.template if_given<B>(step.in[1]);
    A const a_constant = step.constant.as<A>();
    B const b_constant = step.constant.as<B>();
    Team<Space> const& team = frame.team;

    if constexpr (!Team<Space>::is_sequential) {
      // One loop for each operation keeps the kernel small.
      auto const value = [=](Row i) { return This::apply(a ? a[i] : a_constant, b ? b[i] : b_constant); };
      if constexpr (This::cost == Cost::cheap)
        team.map(n, out, value);
      else
        team.each(n, [=](Row i) { out[i] = value(i); });
    } else if constexpr (std::is_same_v<B, Unused>) {
      if constexpr (vector_math::has(This::op))
        vector_math::apply(This::op, n, a, out);
      else
        team.map(n, out, [=](Row i) { return This::apply(a[i], {}); });
    } else if (a == nullptr) {
      team.map(n, out, [=](Row i) { return This::apply(a_constant, b[i]); });
    } else if (b == nullptr) {
      team.map(n, out, [=](Row i) { return This::apply(a[i], b_constant); });
    } else if constexpr (vector_math::has(This::op)) {
      vector_math::apply(This::op, n, a, b, out);
    } else {
      team.map(n, out, [=](Row i) { return This::apply(a[i], b[i]); });
    }
  }
};

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void sine_cosine(Frame<Space> const& frame, Instruction const& step, Row n) {
  Float const* const angles = frame.template at<Float>(step.in[0]);
  Float* const sines = frame.template at<Float>(step.out[0]);
  Float* const cosines = frame.template at<Float>(step.out[1]);
  if constexpr (Team<Space>::is_sequential) {
    vector_math::sine_cosine(n, angles, sines, cosines);
  } else {
    frame.team.each(n, [=](Row i) {
      Float const angle = angles[i];
      sines[i] = Operation<Op::sin>::apply(angle, {});
      cosines[i] = Operation<Op::cos>::apply(angle, {});
    });
  }
}

template <class T, class Space>
LOCUS_INSTRUCTION void gather(Frame<Space> const& frame, Instruction const& step, Row n) {
  T const* const values = frame.template at<T>(step.in[0]);
  Row const* const rows = frame.template at<Row>(step.in[1]);
  T* const out = frame.template at<T>(step.out[0]);
  // An undefined element is row 0, even if there is none. Its value is not used, but a bool must be 0 or 1.
  if (frame.rows(step.other) == 0) return frame.team.each(n, [=](Row i) { out[i] = T{}; });
  frame.team.look_up(n, out, [=](Row i) { return values[rows[i]]; });
}

template <class Space>
LOCUS_INSTRUCTION void add_vectors(Frame<Space> const& frame, Instruction const& step, Row n) {
  VectorSums const sums{frame.template at<FourVector>(step.in[0]), frame.template at<Row>(step.in[1]),
                        frame.template at<FourVector>(step.in[2]), frame.template at<Row>(step.in[3])};
  if (step.opcode == Opcode::vector_sum) {
    FourVector* const out = frame.template at<FourVector>(step.out[0]);
    if constexpr (Team<Space>::is_sequential)
      vector_math::store(n, sums, out);
    else
      frame.team.map(n, out, sums);
  } else {
    Float* const out = frame.template at<Float>(step.out[0]);
    if constexpr (Team<Space>::is_sequential)
      vector_math::masses(n, sums, out);
    else
      frame.team.map(n, out, [=](Row i) { return mass_of(sums(i)); });
  }
}

template <class Space>
KOKKOS_FORCEINLINE_FUNCTION void compute_column(Frame<Space> const& frame, Instruction const& step, Row n) {
  Team<Space> const& team = frame.team;
  auto const words = [&](int i) -> Int const* { return frame.template at<Int>(step.in[i]); };
  auto const rows = [&](int i) -> Row const* { return frame.template at<Row>(step.in[i]); };
  auto const floats = [&](int i) -> Float const* { return frame.template at<Float>(step.in[i]); };
  Int* const out = frame.template at<Int>(step.out[0]);
  Row* const out_rows = frame.template at<Row>(step.out[0]);

  switch (step.opcode) {
    case Opcode::load: return load(frame, step, n);
    case Opcode::operation: return visit_operation(step.op, ApplyOperation<Space>{frame, step, n});
    case Opcode::sine_cosine: return sine_cosine(frame, step, n);
    case Opcode::gather_row: return gather<Row>(frame, step, n);
    case Opcode::gather_word: return gather<Int>(frame, step, n);
    case Opcode::gather_vector: return gather<FourVector>(frame, step, n);
    case Opcode::vector_sum:
    case Opcode::mass: return add_vectors(frame, step, n);
    case Opcode::fill: return team.map(n, out, [bits = step.constant.bits](Row) { return bits; });
    case Opcode::row_numbers: return team.map(n, out_rows, [](Row i) { return i; });
    case Opcode::event_position:
      return team.map(n, out, [first = frame.chunk().first_position](Row i) { return first + i; });
    case Opcode::length:
      return team.map(n, out, [offsets = rows(0)](Row i) { return Int{offsets[i + 1] - offsets[i]}; });
    case Opcode::file_index:
      return team.look_up(
          n, out,
          [objects = frame.template if_given<Row>(step.in[0]), events = rows(1), offsets = rows(2)](Row i) {
            return Int{(objects != nullptr ? objects[i] : i) - offsets[events[i]]};
          });
    case Opcode::element_row:
      return team.look_up(n, out_rows, [indices = words(0), events = rows(1), offsets = rows(2)](Row i) {
        Row const first = offsets[events[i]];
        bool const exists = arithmetic::bits(indices[i]) < arithmetic::bits(offsets[events[i] + 1] - first);
        return static_cast<Row>(arithmetic::bits(first) + arithmetic::bits(indices[i])) & -Row{exists};
      });
    case Opcode::choice:
      return team.map(n, out, [holds = words(0), if_true = words(1), if_false = words(2)](Row i) {
        return (if_true[i] & -holds[i]) | (if_false[i] & (holds[i] - 1));
      });
    case Opcode::four_vector:
      return team.each(n, [vectors = frame.template at<FourVector>(step.out[0]), px = floats(0),
                           py = floats(1), pz = floats(2), energy = floats(3)](Row i) {
        vectors[i] = {px[i], py[i], pz[i], energy[i]};
      });
    default: return;
  }
}

}  // namespace locus::trigger::instructions
