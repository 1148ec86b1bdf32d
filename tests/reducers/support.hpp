#pragma once

// What the tests of the reductions share.

#include <gtest/gtest.h>

#include "reducers/reference.hpp"

#include <Kokkos_Core.hpp>

#include <limits>
#include <vector>

namespace locus::test {

using Space = Kokkos::DefaultExecutionSpace;

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float inf = std::numeric_limits<float>::infinity();

template <class T>
Kokkos::View<T*> to_device(std::vector<T> const& values) {
  Kokkos::View<T*> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "values"), values.size());
  Kokkos::deep_copy(view, Kokkos::View<T const*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class T>
std::vector<T> to_host(Kokkos::View<T*> const& view) {
  std::vector<T> values(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), view);
  return values;
}

template <class T>
T to_host(Kokkos::View<T> const& view) {
  return to_host(Kokkos::View<T*>(view.data(), 1))[0];
}

}  // namespace locus::test
