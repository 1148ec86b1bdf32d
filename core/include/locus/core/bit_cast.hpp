#pragma once

#include <locus/core/host_device.hpp>

namespace locus {

/// The bits of `from` as a `To`, in host and device code: C++20's `std::bit_cast`.
template <class To, class From>
LOCUS_HOST_DEVICE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "locus::bit_cast: the types must have the same size");
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace locus
