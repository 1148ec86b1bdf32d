#pragma once

// Arrays that change each element of another as it is read.

#include <locus/arrays/access.hpp>
#include <locus/vec.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace locus {
namespace detail {

struct NoInverse {};

template <class To>
struct CastTo {
  template <class From>
  KOKKOS_FORCEINLINE_FUNCTION To operator()(From const& value) const {
    return static_cast<To>(value);
  }
};

}  // namespace detail

/// Element i is `function(source(i))`. With an `inverse`, it can be written if the source can.
template <class Source, class Function, class Inverse = detail::NoInverse>
class TransformArray {
 public:
  using parts = Parts<Source>;
  static constexpr bool visitable = true;
  static constexpr bool writable = is_writable<Source> && !std::is_same_v<Inverse, detail::NoInverse>;

  TransformArray(Source const& source, Function const& function, Inverse const& inverse = {})
      : source_(source), function_(function), inverse_(inverse) {}

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return array_size(source_); }
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::int64_t i) const { return function_(source_(i)); }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, Value const& value) const {
    set_element(source_, i, inverse_(value));
  }

  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return visit_array(source_, [&](auto const& held) -> decltype(auto) {
      return visitor(
          TransformArray<std::decay_t<decltype(held)>, Function, Inverse>(held, function_, inverse_));
    });
  }

 private:
  Source source_;
  Function function_;
  Inverse inverse_;
};

template <class Source, class To>
using CastArray = TransformArray<Source, detail::CastTo<To>, detail::CastTo<array_value_t<Source>>>;

/// The elements of `source`, converted with `static_cast`.
template <class To, class Source>
CastArray<Source, To> cast_array(Source const& source) {
  return {source, {}, {}};
}

/// One component of each element of an array of vectors. It can be written if the source can.
template <class Source>
class ComponentArray {
  using Whole = array_value_t<Source>;
  static constexpr bool in_memory = std::is_reference_v<decltype(std::declval<Source const&>()(0))>;

 public:
  using parts = Parts<Source>;
  static constexpr bool visitable = true;
  static constexpr bool writable = is_writable<Source>;

  /// Throws `std::out_of_range` if the elements have no component `index`.
  ComponentArray(Source const& source, int index) : source_(source), index_(index) {
    if (index < 0 || index >= component_count<Whole>) {
      throw std::out_of_range("locus::ComponentArray: there is no component " + std::to_string(index) +
                              " of " + std::to_string(component_count<Whole>));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return array_size(source_); }

  KOKKOS_FORCEINLINE_FUNCTION component_t<Whole> operator()(std::int64_t i) const {
    auto const& whole = source_(i);
    if constexpr (in_memory) {
      return component(whole, index_);
    } else {
      // A run-time index would move the vector out of a GPU's registers.
      component_t<Whole> chosen = component(whole, 0);
      LOCUS_UNROLL
      for (int c = 1; c < component_count<Whole>; ++c) chosen = c == index_ ? component(whole, c) : chosen;
      return chosen;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, component_t<Whole> const& value) const {
    if constexpr (in_memory) {
      component(source_(i), index_) = value;
    } else {
      Whole whole = source_(i);
      component(whole, index_) = value;
      set_element(source_, i, whole);
    }
  }

  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return visit_array(source_, [&](auto const& held) -> decltype(auto) {
      return visitor(ComponentArray<std::decay_t<decltype(held)>>(held, index_));
    });
  }

 private:
  Source source_;
  int index_;
};

}  // namespace locus
