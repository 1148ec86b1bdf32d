#pragma once

#include <locus/core/host_device.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace locus {

inline constexpr int max_dimensions = 5;

/// Which sites count, by the sum of their global coordinates.
enum class Parity : unsigned char { even, odd, all };
inline constexpr Parity even = Parity::even;
inline constexpr Parity odd = Parity::odd;
inline constexpr Parity all = Parity::all;

/// A site, or the extents of a lattice.
template <int D>
struct Coordinates {
  std::int64_t along[D];

  LOCUS_HOST_DEVICE constexpr std::int64_t& operator[](int axis) { return along[axis]; }
  LOCUS_HOST_DEVICE constexpr std::int64_t const& operator[](int axis) const { return along[axis]; }

  LOCUS_HOST_DEVICE friend constexpr bool operator==(Coordinates const& a, Coordinates const& b) {
    bool equal = true;
    for (int axis = 0; axis < D; ++axis) equal = equal && a[axis] == b[axis];
    return equal;
  }
  LOCUS_HOST_DEVICE friend constexpr bool operator!=(Coordinates const& a, Coordinates const& b) {
    return !(a == b);
  }
};

/// `locus::even` or `locus::odd`.
template <int D>
LOCUS_HOST_DEVICE constexpr Parity parity_of(Coordinates<D> const& site) {
  std::int64_t bits = 0;
  for (int axis = 0; axis < D; ++axis) bits ^= site[axis];
  return (bits & 1) == 0 ? Parity::even : Parity::odd;
}

/// Such as "(3, 0, 7)".
template <int D>
std::string to_string(Coordinates<D> const& site) {
  std::string text = "(";
  for (int axis = 0; axis < D; ++axis) text += std::to_string(site[axis]) + (axis + 1 < D ? ", " : ")");
  return text;
}

/// A rectangular lattice of 1 to 5 dimensions. It numbers its sites with the first coordinate fastest.
template <int D>
class Lattice {
  static_assert(D >= 1 && D <= max_dimensions, "locus::Lattice: a lattice has 1 to 5 dimensions");

 public:
  /// Throws `std::invalid_argument` if an extent is not positive, or if there are 2^63 sites or more.
  explicit Lattice(Coordinates<D> const& extents) : extents_(extents) {
    std::int64_t sites = 1;
    for (int axis = 0; axis < D; ++axis) {
      if (extents[axis] < 1) refuse("must be positive");
      if (__builtin_mul_overflow(sites, extents[axis], &sites))
        refuse("give more sites than a 64-bit index counts");
    }
  }

  LOCUS_HOST_DEVICE Coordinates<D> const& extents() const { return extents_; }
  LOCUS_HOST_DEVICE std::int64_t extent(int axis) const { return extents_[axis]; }

  /// The number of sites.
  LOCUS_HOST_DEVICE std::int64_t volume() const { return index_stride(D); }

  /// How much the index grows with one step along `axis`.
  LOCUS_HOST_DEVICE std::int64_t index_stride(int axis) const {
    std::int64_t stride = 1;
    for (int faster = 0; faster < axis; ++faster) stride *= extents_[faster];
    return stride;
  }

  /// The index of `site`, which must lie on the lattice.
  LOCUS_HOST_DEVICE std::int64_t index(Coordinates<D> const& site) const {
    std::int64_t index = 0;
    for (int axis = D - 1; axis >= 0; --axis) index = index * extents_[axis] + site[axis];
    return index;
  }

  /// The site that has `index`, which must be in [0, volume).
  LOCUS_HOST_DEVICE Coordinates<D> site(std::int64_t index) const {
    Coordinates<D> site{};
    for (int axis = 0; axis < D; ++axis) {
      site[axis] = index % extents_[axis];
      index /= extents_[axis];
    }
    return site;
  }

 private:
  [[noreturn]] void refuse(char const* cause) const {
    throw std::invalid_argument("locus::Lattice: the extents " + to_string(extents_) + " " + cause);
  }

  Coordinates<D> extents_;
};

}  // namespace locus
