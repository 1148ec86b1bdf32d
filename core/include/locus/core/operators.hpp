#pragma once

#include <locus/core/host_device.hpp>

namespace locus {

/// `std::plus<>` for host and device code.
struct Plus {
  template <class T>
  LOCUS_HOST_DEVICE constexpr T operator()(T const& a, T const& b) const {
    return static_cast<T>(a + b);
  }
};

}  // namespace locus
