#pragma once

#include <locus/arrays.hpp>
#include <locus/copy.hpp>

#include "reducers/refusals.hpp"
#include "reducers/support.hpp"

#include <vector>

namespace locus::test {

using Floats = Kokkos::View<float*>;
using Point = Vec<float, 3>;
using Points = Kokkos::View<Point*>;

/// The elements of `array`, as a kernel reads them.
template <class Array>
std::vector<array_value_t<Array>> elements(Array const& array) {
  return to_host(Kokkos::View<array_value_t<Array>*>(locus::copy(Space(), array)));
}

inline std::vector<float> floats(std::initializer_list<float> values) { return values; }

struct Square {
  KOKKOS_FUNCTION float operator()(std::int64_t i) const { return static_cast<float>(i * i); }
};

struct Scale {
  float factor;

  KOKKOS_FUNCTION float operator()(float value) const { return factor * value; }
};

}  // namespace locus::test
