#pragma once

#include "engine/gpu/runs.hpp"

namespace locus::trigger::gpu {

/// The few rows that one lane takes through a chain. Their loads are in flight together, and a result that
/// the next instruction alone needs stays in the processor's registers.
template <int lanes>
class HeldRows {
 public:
  static constexpr int held = 4;

  /// Takes `first`, `first + lanes` and so on, as far as they are below `n`.
  KOKKOS_FORCEINLINE_FUNCTION HeldRows(Workspace const& memory, Row first, Row n)
      : memory_(memory), first_(first), left_(n - first) {}

  KOKKOS_FORCEINLINE_FUNCTION void execute(Instruction const& step) {
    if (step.in[0].origin == Origin::vectors) return on_vectors(step);
    if (step.opcode == Opcode::test_change) return test_change(step);
    Words a{}, b{};
    if (step.other == event_table || memory_.rows(step.other) > 0) fetch(step, 0, a);
    if (step.opcode == Opcode::test) return test(step, a);
    if (step.in[1].is_given()) fetch(step, 1, b);
    switch (step.opcode) {
      case Opcode::copy: each([&](int k) { last_[k] = a[k]; }); break;
      case Opcode::copy_rows:
        return store<Row>(step.out[0], [&](int k) { return static_cast<Row>(a[k].bits); });
      case Opcode::operation: visit_operation(step.op, Apply{*this, a, b}); break;
      case Opcode::sine_cosine: return sine_cosine(step, a);
      default: return on_more_operands(step, a, b);
    }
    finish(step);
  }

 private:
  using Words = Word[held];
  using Rows = Row[held];

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void each(Body const& body) {
    body(0), body(1), body(2), body(3);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool has(int k) const { return k * lanes < left_; }
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_present(Body const& body) const {
    each([&](int k) { has(k) ? body(k) : void(); });
  }

  /// Moves each value down a place. A loop that does so needs its long body once, and no index.
  KOKKOS_FORCEINLINE_FUNCTION static void shift(Words& words, Word next = {}) {
    each([&](int k) { words[k] = k + 1 < held ? words[(k + 1) % held] : next; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_rows(Argument const& operand, Rows& rows) const {
    each([&](int k) { rows[k] = first_ + k * lanes; });
    auto const follow = [&](int via) {
      if (via != no_register)
        each_present([&, from = memory_.at<Row>(via)](int k) { rows[k] = from[rows[k]]; });
    };
    follow(operand.via[2]), follow(operand.via[1]), follow(operand.via[0]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void fetch(Instruction const& step, int which, Words& words) const {
    Argument const operand = step.in[which];
    if ((step.link.forwarded >> which & 1) != 0) return each([&](int k) { words[k] = last_[k]; });
    if (operand.origin == Origin::constant)
      return each([&, constant = step.constants[operand.number]](int k) { words[k] = constant; });
    Rows rows;
    find_rows(operand, rows);
    if (operand.origin == Origin::words)
      return each_present([&, from = memory_.at<Word>(operand)](int k) { words[k] = from[rows[k]]; });
    if (operand.origin >= Origin::row_number)
      return each([&, start = memory_.start_of(operand)](int k) { words[k].bits = start + rows[k]; });
    visit_typed(memory_.values_of(operand), [&](auto const* from) {
      using Stored = std::decay_t<decltype(*from)>;
      Stored values[held]{};
      each_present([&](int k) { values[k] = from[rows[k]]; });
      each([&](int k) { words[k] = Word::of(static_cast<Widened<Stored>>(values[k])); });
    });
  }

  template <class T, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(int number, Value const& value) const {
    each_present([&, out = memory_.at<T>(number) + first_](int k) { out[k * lanes] = value(k); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(Instruction const& step) const {
    if (step.link.stores) store<Word>(step.out[0], [&](int k) { return last_[k]; });
  }

  struct Apply {
    HeldRows& rows;
    Words &a, &b;

    template <class This>
    KOKKOS_FORCEINLINE_FUNCTION void operator()(This /*operation*/) const {
      auto const value = [&](int k) {
        return Word::of(
            This::apply(a[k].template as<typename This::A>(), b[k].template as<typename This::B>()));
      };
      if constexpr (This::cost == Cost::cheap) {
        each([&](int k) { rows.last_[k] = value(k); });
      } else {
        LOCUS_KEEP_ROLLED
        for (int k = 0; k < held; ++k, shift(a), shift(b)) shift(rows.last_, rows.has(k) ? value(0) : Word{});
      }
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION void sine_cosine(Instruction const& step, Words& angles) const {
    LOCUS_KEEP_ROLLED
    for (int k = 0; k < held && has(k); ++k, shift(angles)) {
      Float sine = 0, cosine = 0;
      ::sincos(angles[0].template as<Float>(), &sine, &cosine);
      memory_.at<Float>(step.out[0])[first_ + k * lanes] = sine;
      memory_.at<Float>(step.out[1])[first_ + k * lanes] = cosine;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_more_operands(Instruction const& step, Words& a, Words& b) {
    struct alignas(2 * sizeof(Word)) Half {
      Word first, second;
    };
    auto const store_half = [&](int half, Words const& first, Words const& second) {
      each_present([&, out = memory_.at<Half>(step.out[0]) + 2 * Int{first_} + half](int k) {
        out[2 * k * lanes] = {first[k], second[k]};
      });
    };
    if (step.opcode == Opcode::four_vector) store_half(0, a, b);
    Words c{};
    fetch(step, 2, c);
    if (step.opcode == Opcode::element_row)
      return store<Row>(step.out[0], [&](int k) { return element_row(a[k].bits, b[k].bits, c[k].bits); });
    if (step.opcode == Opcode::four_vector) return fetch(step, 3, a), store_half(1, c, a);
    each([&](int k) { last_[k].bits = chosen(a[k].bits, b[k].bits, c[k].bits); });
    finish(step);
  }

  KOKKOS_FORCEINLINE_FUNCTION void on_vectors(Instruction const& step) {
    FourVector const* const a = memory_.at<FourVector>(step.in[0]);
    FourVector const* const b = memory_.at<FourVector>(step.in[1]);
    Rows a_rows, b_rows;
    find_rows(step.in[0], a_rows);
    if (step.opcode == Opcode::copy_vectors)
      return store<FourVector>(step.out[0], [&](int k) { return a[a_rows[k]]; });
    find_rows(step.in[1], b_rows);
    auto const sum = [&](int k) { return a[a_rows[k]] + b[b_rows[k]]; };
    if (step.opcode == Opcode::vector_sum) return store<FourVector>(step.out[0], sum);
    Float squares[held]{};
    each_present([&](int k) { squares[k] = square_of(sum(k)); });
    each_present([&](int k) { last_[k] = Word::of(arithmetic::mass_from_square(squares[k])); });
    finish(step);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static bool is_within(Instruction const& step, Word word) {
    return step.constants[0].as<T>() <= word.as<T>() && word.as<T>() <= step.constants[1].as<T>();
  }

  KOKKOS_FORCEINLINE_FUNCTION void test(Instruction const& step, Words const& words) {
    Int const kept_bits = step.test.of_magnitude ? INT64_MAX : -1;
    unsigned earlier = (step.link.forwarded & 2U) != 0 ? holds_ : ~0U;
    if ((step.link.forwarded & 2U) == 0 && step.in[1].is_given()) {
      earlier = 0;
      each_present([&, mask = memory_.at<MaskWord>(step.in[1]) + first_ / lanes](int k) {
        earlier |= (mask[k] >> first_ % lanes & 1U) << k;
      });
    }
    holds_ = 0;
    each_present([&](int k) {
      bool const within = step.test.is_float ? is_within<Float>(step, {words[k].bits & kept_bits})
                                             : is_within<Int>(step, words[k]);
      holds_ |= (within != step.test.is_negated ? 1U : 0U) << k;
    });
    holds_ &= earlier;
    finish_mask(step);
  }

  KOKKOS_FORCEINLINE_FUNCTION void test_change(Instruction const& step) {
    holds_ = 0;
    each_present([&, rows = memory_.at<Row>(step.in[0]) + first_](int k) {
      holds_ |= (first_ + k == 0 || rows[k * lanes] != rows[k * lanes - 1] ? 1U : 0U) << k;
    });
    finish_mask(step);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish_mask(Instruction const& step) const {
    if (!step.link.stores) return;
    Subgroup<lanes> const group;
    each([&, out = memory_.at<MaskWord>(step.out[0]) + first_ / lanes](int k) {
      auto const votes = static_cast<MaskWord>(group.ballot([&](Lane) { return (holds_ >> k & 1U) != 0; }));
      if (first_ % lanes == 0 && has(k)) out[k] = votes;
    });
    group.barrier();
  }

  Workspace const& memory_;
  Row first_, left_;
  Words last_{};
  /// The last mask, a bit for each row.
  unsigned holds_ = 0;
};

}  // namespace locus::trigger::gpu
