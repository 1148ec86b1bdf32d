#pragma once

#include "ranks.hpp"
#include "reducers/support.hpp"

#include <locus/lattice.hpp>

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace locus::test {

inline std::string error_of(std::function<void()> const& call) {
  try {
    call();
  } catch (std::exception const& error) {
    return error.what();
  }
  return "no error";
}

/// The sites of a region, first coordinate fastest, by an odometer of the tests' own.
template <int D>
std::vector<Coordinates<D>> all_sites(Region<D> const& region) {
  std::vector<Coordinates<D>> sites;
  Coordinates<D> site = region.origin;
  for (std::int64_t left = region.volume(); left > 0; --left) {
    sites.push_back(site);
    for (int axis = 0; axis < D && ++site[axis] == region.origin[axis] + region.extents[axis]; ++axis)
      site[axis] = region.origin[axis];
  }
  return sites;
}

template <int D>
bool has_parity(Coordinates<D> const& site, Parity parity) {
  std::int64_t total = 0;
  for (std::int64_t const coordinate : site.along) total += coordinate;
  return parity == all || (total % 2 == 0) == (parity == even);
}

}  // namespace locus::test
