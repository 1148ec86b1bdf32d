#pragma once

#include <Kokkos_Core.hpp>

namespace locus::test {

/// The map x -> scale x + shift. Composing such maps is associative but does not commute.
struct Affine {
  unsigned scale;
  unsigned shift;

  KOKKOS_FUNCTION static Affine of(int value) { return {2U * value + 1U, 7U * value * value + 1U}; }
  bool operator==(Affine const& other) const { return scale == other.scale && shift == other.shift; }
};
struct Compose {
  KOKKOS_FUNCTION Affine operator()(Affine const& first, Affine const& then) const {
    return {first.scale * then.scale, first.shift * then.scale + then.shift};
  }
};

}  // namespace locus::test
