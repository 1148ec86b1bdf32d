#pragma once

#include <locus/lattice.hpp>

#include <cstdint>
#include <optional>
#include <type_traits>

namespace locus {

/// Where a View lies in global coordinates.
template <int D>
struct Origin {
  Coordinates<D> site{};              ///< The global coordinates of the View's element (0, ..., 0).
  std::optional<Lattice<D>> lattice;  ///< What numbers the sites. Without it, indices count within the View.

  /// The same origin on `whole`, so that the results of several Views on one lattice can be joined.
  Origin on(Lattice<D> const& whole) const { return {site, whole}; }
};

template <int D>
Origin<D> origin(Coordinates<D> const& site) {
  return {site, std::nullopt};
}

template <class... Integers, class = std::enable_if_t<(std::is_integral_v<Integers> && ...)>>
Origin<sizeof...(Integers)> origin(Integers... coordinates) {
  return {{{static_cast<std::int64_t>(coordinates)...}}, std::nullopt};
}

}  // namespace locus
