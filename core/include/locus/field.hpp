#pragma once

#include <locus/core/kokkos_compat.hpp>
#include <locus/lattice.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace locus {
namespace detail {

/// `T` with `rank` stars, as a View's data type.
template <class T, int rank>
struct Starred : Starred<T*, rank - 1> {};
template <class T>
struct Starred<T, 0> {
  using type = T;
};

}  // namespace detail

/// A `T` at every site of a lattice. Like a View, its copies share the data, and kernels capture it by value.
template <class T, int D, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Field {
 public:
  using value_type = T;
  using memory_space = MemorySpace;
  using view_type = Kokkos::View<typename detail::Starred<T, D>::type, Kokkos::LayoutLeft, MemorySpace>;

  /// A field of zeros.
  explicit Field(Lattice<D> const& lattice, std::string const& label = "locus::Field")
      : lattice_(lattice), view_(allocate(lattice, label, std::make_integer_sequence<int, D>())) {}

  KOKKOS_INLINE_FUNCTION Lattice<D> const& lattice() const { return lattice_; }

  /// The data, indexed by coordinates: for `deep_copy`, mirrors and subviews.
  KOKKOS_INLINE_FUNCTION view_type const& view() const { return view_; }

  /// The value at a site, wherever `MemorySpace` is accessible.
  template <class... Integers>
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Integers... coordinates) const {
    return view_(coordinates...);
  }
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(Coordinates<D> const& site) const {
    return at(site, std::make_integer_sequence<int, D>());
  }

 private:
  template <int... axes>
  static view_type allocate(Lattice<D> const& lattice, std::string const& label,
                            std::integer_sequence<int, axes...>) {
    if (static_cast<std::size_t>(lattice.volume()) > PTRDIFF_MAX / sizeof(T)) {
      throw std::length_error("locus::Field: the extents " + to_string(lattice.extents()) +
                              " need more memory than can be addressed");
    }
    return view_type(label, static_cast<std::size_t>(lattice.extent(axes))...);
  }

  template <int... axes>
  KOKKOS_FORCEINLINE_FUNCTION T& at(Coordinates<D> const& site, std::integer_sequence<int, axes...>) const {
    return view_(site[axes]...);
  }

  Lattice<D> lattice_;
  view_type view_;
};

template <class T>
inline constexpr bool is_field = false;
template <class T, int D, class MemorySpace>
inline constexpr bool is_field<Field<T, D, MemorySpace>> = true;

}  // namespace locus
