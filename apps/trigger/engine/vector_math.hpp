#pragma once

// Whole columns at a time on a CPU, for what the compiler cannot vectorise by itself. A value's
// result never depends on its row or its neighbours, so batches and threads change no bit.

#include "plan/instruction.hpp"

namespace locus::trigger {

/// The operands of `vector_sum` and `mass`.
struct VectorSums {
  FourVector const* a;
  Row const* a_rows;
  FourVector const* b;
  Row const* b_rows;

  LOCUS_HOST_DEVICE FourVector operator()(Row i) const { return a[a_rows[i]] + b[b_rows[i]]; }
};

namespace vector_math {

LOCUS_HOST_DEVICE constexpr bool has(Op op) {
  return op == Op::sinh || op == Op::asinh || op == Op::exp || op == Op::log || op == Op::atan2 ||
         op == Op::delta_phi;
}

/// These read and write up to a vector past the last row, which registers have room for.
void apply(Op op, Row rows, Float const* a, Float* out);
void apply(Op op, Row rows, Float const* a, Float const* b, Float* out);
void sine_cosine(Row rows, Float const* angles, Float* sines, Float* cosines);

void store(Row rows, VectorSums sums, FourVector* out);
void masses(Row rows, VectorSums sums, Float* out);

}  // namespace vector_math
}  // namespace locus::trigger
