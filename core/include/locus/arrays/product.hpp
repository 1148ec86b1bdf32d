#pragma once

// Arrays whose elements take one component from each of several others.

#include <locus/arrays/access.hpp>
#include <locus/arrays/computed.hpp>
#include <locus/vec.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace locus {
namespace detail {

template <int position, class Array>
struct Listed {
  Array array;
};

template <class Positions, class... Arrays>
struct PositionedArrays;

/// Arrays of one value type side by side. Kernels cannot use `std::tuple`.
template <int... positions, class... Arrays>
struct PositionedArrays<std::integer_sequence<int, positions...>, Arrays...> : Listed<positions, Arrays>... {
  using Number = std::common_type_t<array_value_t<Arrays>...>;
  static_assert((std::is_same_v<Number, array_value_t<Arrays>> && ...),
                "locus: the arrays must have one value type");
  using Vector = Vec<Number, sizeof...(Arrays)>;

  explicit PositionedArrays(Arrays const&... arrays) : Listed<positions, Arrays>{arrays}... {}

  /// Calls `function(array, position)` for each array in turn.
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Function const& function) const {
    (function(static_cast<Listed<positions, Arrays> const&>(*this).array, positions), ...);
  }

  /// The same for a function that only the host can call, which nvcc would refuse above.
  template <class Function>
  void for_each_on_host(Function const& function) const {
    (function(static_cast<Listed<positions, Arrays> const&>(*this).array, positions), ...);
  }
};

template <class... Arrays>
using ArrayList = PositionedArrays<std::make_integer_sequence<int, sizeof...(Arrays)>, Arrays...>;

}  // namespace detail

/// Every `Vec` that has its first component from the first axis, its second from the second, and so on. The
/// first axis runs fastest.
template <class... Axes>
class CartesianProduct {
  using Vector = typename detail::ArrayList<Axes...>::Vector;

 public:
  using parts = Parts<Axes...>;

  /// Throws `std::length_error` if there are 2^63 points or more.
  explicit CartesianProduct(Axes const&... axes) : axes_(axes...) {
    if (((array_size(axes) == 0) || ...)) {
      size_ = 0;
    } else if ((__builtin_mul_overflow(size_, array_size(axes), &size_) || ...)) {
      throw std::length_error("locus::CartesianProduct: axes of" +
                              ((" " + std::to_string(array_size(axes))) + ...) +
                              " elements give more points than a 64-bit index counts");
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Vector operator()(std::int64_t i) const {
    Vector point{};
    auto left = static_cast<std::uint64_t>(i);
    axes_.for_each([&](auto const& axis, int c) {
      auto const extent = static_cast<std::uint64_t>(axis.size());
      std::uint64_t const slower = c + 1 < component_count<Vector> ? left / extent : 0;
      point[c] = axis(static_cast<std::int64_t>(left - slower * extent));
      left = slower;
    });
    return point;
  }

  detail::ArrayList<Axes...> const& axes() const { return axes_; }

 private:
  detail::ArrayList<Axes...> axes_;
  std::int64_t size_ = 1;
};

/// Element i is the `Vec` of the elements i of several arrays. It can be written if they all can.
template <class... Arrays>
class SoaArray {
  using Vector = typename detail::ArrayList<Arrays...>::Vector;

 public:
  using parts = Parts<Arrays...>;
  static constexpr bool writable = (is_writable<Arrays> && ...);

  /// Throws `std::invalid_argument` if the sizes differ.
  explicit SoaArray(Arrays const&... arrays) : arrays_(arrays...), size_(std::max({array_size(arrays)...})) {
    (detail::require_same_size("locus::SoaArray", "one array", size_, "another", array_size(arrays)), ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Vector operator()(std::int64_t i) const {
    Vector vector{};
    arrays_.for_each([&](auto const& array, int c) { vector[c] = array(i); });
    return vector;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, Vector const& vector) const {
    arrays_.for_each([&](auto const& array, int c) { set_element(array, i, vector[c]); });
  }

 private:
  detail::ArrayList<Arrays...> arrays_;
  std::int64_t size_;
};

/// Element i is the `Kokkos::pair` of the elements i of two arrays, whose value types may differ. It can be
/// written if both can.
template <class First, class Second>
class ZipArray {
  using Pair = Kokkos::pair<array_value_t<First>, array_value_t<Second>>;

 public:
  using parts = Parts<First, Second>;
  static constexpr bool writable = is_writable<First> && is_writable<Second>;

  /// Throws `std::invalid_argument` if the sizes differ.
  ZipArray(First const& first, Second const& second) : first_(first), second_(second) {
    detail::require_same_size("locus::ZipArray", "the first array", size(), "the second", array_size(second));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return array_size(first_); }
  KOKKOS_FORCEINLINE_FUNCTION Pair operator()(std::int64_t i) const { return {first_(i), second_(i)}; }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, Pair const& pair) const {
    set_element(first_, i, pair.first);
    set_element(second_, i, pair.second);
  }

 private:
  First first_;
  Second second_;
};

namespace detail {

template <class T, int... axes>
auto uniform_points(Vec<std::int64_t, sizeof...(axes)> const& extents, Vec<T, sizeof...(axes)> const& origin,
                    Vec<T, sizeof...(axes)> const& spacing, std::integer_sequence<int, axes...>) {
  return CartesianProduct<decltype(CountingArray<T>(origin[axes], T{}, 0))...>(
      CountingArray<T>(origin[axes], spacing[axes], extents[axes])...);
}

template <class View, int... columns>
auto rows_array(View const& view, std::integer_sequence<int, columns...>) {
  return SoaArray<decltype(Kokkos::subview(view, Kokkos::ALL, columns))...>(
      Kokkos::subview(view, Kokkos::ALL, columns)...);
}

}  // namespace detail

/// The points `origin + spacing * (i, j, k)` of a regular grid of any dimension, with i fastest.
template <class T, int D>
auto uniform_points(Vec<std::int64_t, D> const& extents, Vec<T, D> const& origin, Vec<T, D> const& spacing) {
  return detail::uniform_points<T>(extents, origin, spacing, std::make_integer_sequence<int, D>());
}

template <class T, int D = 3>
using UniformPoints = decltype(uniform_points<T, D>({}, {}, {}));

/// The rows of a rank-2 View, such as a `View<float* [3]>`, as vectors of `N` components.
///
/// Throws `std::invalid_argument` if the rows have another length.
template <int N, class View>
auto rows_array(View const& view) {
  static_assert(view_rank<View> == 2, "locus::rows_array: the View must have rank 2");
  detail::require_same_size("locus::rows_array", "a row", static_cast<std::int64_t>(view.extent(1)),
                            "the vector", N);
  return detail::rows_array(view, std::make_integer_sequence<int, N>());
}

}  // namespace locus
