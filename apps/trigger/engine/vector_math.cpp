#include "engine/vector_math.hpp"

#include <sleef.h>

#include <algorithm>
#include <cstring>

#if defined(__AVX512F__)
#define LOCUS_SLEEF(function, accuracy) Sleef_##function##d8_##accuracy
#define LOCUS_LANES 8
#elif defined(__AVX__)
#define LOCUS_SLEEF(function, accuracy) Sleef_##function##d4_##accuracy
#define LOCUS_LANES 4
#else
#define LOCUS_SLEEF(function, accuracy) Sleef_##function##d2_##accuracy
#define LOCUS_LANES 2
#endif

namespace locus::trigger::vector_math {
namespace {

constexpr Row lanes = LOCUS_LANES;
using Floats = Float __attribute__((vector_size(lanes * sizeof(Float))));
using Bits = Int __attribute__((vector_size(lanes * sizeof(Int))));
// A four-vector, or one component of four.
using Quad = Float __attribute__((vector_size(sizeof(FourVector)), may_alias));

constexpr Int sign_bit = INT64_MIN;
// Beyond this SLEEF's sine takes another path for the whole vector, and its sinh later overflows early.
constexpr Float largest_plain_argument = 14;

Floats load(Float const* from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

void put(Float* to, Floats values) { std::memcpy(to, &values, sizeof values); }

Floats magnitude(Floats x) { return reinterpret_cast<Floats>(reinterpret_cast<Bits>(x) & ~sign_bit); }

Floats times_sign_of(Floats x, Floats source) {
  return reinterpret_cast<Floats>(reinterpret_cast<Bits>(x) ^ (reinterpret_cast<Bits>(source) & sign_bit));
}

// Calls `plain(row, magnitudes, arguments)` for each vector, and then `other(row, argument)` for each large
// or non-finite argument. Taking magnitudes keeps odd and even functions exactly so, and ties exact.
template <class Plain, class Other>
void by_size(Row rows, Float const* arguments, Plain const& plain, Other const& other) {
  for (Row first = 0; first < rows; first += lanes) {
    Floats const x = load(arguments + first);
    Bits const is_plain = magnitude(x) < largest_plain_argument;
    plain(first, reinterpret_cast<Floats>(reinterpret_cast<Bits>(magnitude(x)) & is_plain), x);
    Int all_plain = -1;
    for (Row lane = 0; lane < lanes; ++lane) all_plain &= is_plain[lane];
    for (Row lane = 0; all_plain == 0 && lane < lanes; ++lane)
      if (is_plain[lane] == 0) other(first + lane, x[lane]);
  }
}

template <class Function>
void by_vectors(Row rows, Float* out, Function const& function) {
  for (Row first = 0; first < rows; first += lanes) put(out + first, function(first));
}

template <int low, int high>
Quad pick(Quad a, Quad b) {
  return Quad{a[low], b[low], a[high], b[high]};
}

template <int first>
Quad halves(Quad a, Quad b) {
  return Quad{a[first], a[first + 1], b[first], b[first + 1]};
}

void delta_phi(Row rows, Float const* a, Float const* b, Float* out) {
  Int far = 0;
#pragma omp simd reduction(| : far)
  for (Row i = 0; i < rows; ++i) far |= arithmetic::are_near_angles(a[i], b[i]) ? 0 : 1;
  if (far != 0) {
    for (Row i = 0; i < rows; ++i) out[i] = arithmetic::delta_phi(a[i], b[i]);
    return;
  }
#pragma omp simd
  for (Row i = 0; i < rows; ++i) out[i] = arithmetic::near_delta_phi(a[i], b[i]);
}

}  // namespace

void apply(Op op, Row rows, Float const* a, Float* out) {
  if (op == Op::sinh)
    by_size(
        rows, a,
        [=](Row i, Floats size, Floats x) { put(out + i, times_sign_of(LOCUS_SLEEF(sinh, u35)(size), x)); },
        [=](Row i, Float x) { out[i] = Operation<Op::sinh>::apply(x, {}); });
  else if (op == Op::asinh)
    by_size(
        rows, a,
        [=](Row i, Floats size, Floats x) { put(out + i, times_sign_of(LOCUS_SLEEF(asinh, u10)(size), x)); },
        [=](Row i, Float x) { out[i] = Operation<Op::asinh>::apply(x, {}); });
  else if (op == Op::exp)
    by_vectors(rows, out, [=](Row i) { return LOCUS_SLEEF(exp, u10)(load(a + i)); });
  else
    by_vectors(rows, out, [=](Row i) { return LOCUS_SLEEF(log, u10)(load(a + i)); });
}

void apply(Op op, Row rows, Float const* a, Float const* b, Float* out) {
  if (op == Op::delta_phi)
    delta_phi(rows, a, b, out);
  else
    by_vectors(rows, out, [=](Row i) { return LOCUS_SLEEF(atan2, u10)(load(a + i), load(b + i)); });
}

void sine_cosine(Row rows, Float const* angles, Float* sines, Float* cosines) {
  by_size(
      rows, angles,
      [=](Row i, Floats size, Floats x) {
        auto const both = LOCUS_SLEEF(sincos, u35)(size);
        put(sines + i, times_sign_of(both.x, x));
        put(cosines + i, both.y);
      },
      [=](Row i, Float x) {
        sines[i] = Operation<Op::sin>::apply(x, {});
        cosines[i] = Operation<Op::cos>::apply(x, {});
      });
}

void store(Row rows, VectorSums sums, FourVector* out) {
  for (Row i = 0; i < rows; ++i) out[i] = sums(i);
}

void masses(Row rows, VectorSums sums, Float* out) {
  Row first = 0;
  for (; first + 4 <= rows; first += 4) {
    Quad sum[4];
    for (Row k = 0; k < 4; ++k)
      sum[k] = reinterpret_cast<Quad const&>(sums.a[sums.a_rows[first + k]]) +
               reinterpret_cast<Quad const&>(sums.b[sums.b_rows[first + k]]);
    // From four four-vectors to four of each component.
    Quad const xz01 = pick<0, 2>(sum[0], sum[1]), ye01 = pick<1, 3>(sum[0], sum[1]);
    Quad const xz23 = pick<0, 2>(sum[2], sum[3]), ye23 = pick<1, 3>(sum[2], sum[3]);
    Quad const squares = arithmetic::mass_squared<Quad>(halves<0>(xz01, xz23), halves<0>(ye01, ye23),
                                                        halves<2>(xz01, xz23), halves<2>(ye01, ye23));
#pragma omp simd
    for (Row k = 0; k < 4; ++k) out[first + k] = arithmetic::mass_from_square(squares[k]);
  }
  for (; first < rows; ++first) out[first] = mass_of(sums(first));
}

}  // namespace locus::trigger::vector_math
