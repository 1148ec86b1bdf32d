#pragma once

#include <locus/arrays/access.hpp>

#include <cstdint>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace locus {

/// Thrown on any use of a `Multiplexer` that holds no array.
struct EmptyMultiplexer : std::logic_error {
  EmptyMultiplexer() : std::logic_error("locus::Multiplexer: it holds no array") {}
};

namespace detail {

/// Room for any one of several types. Kernels cannot use `std::variant`.
template <class... Types>
union OneOf {};

template <class First, class... Rest>
union OneOf<First, Rest...> {
  KOKKOS_FORCEINLINE_FUNCTION OneOf() {}
  KOKKOS_FORCEINLINE_FUNCTION ~OneOf() {}

  First first;
  OneOf<Rest...> rest;
};

}  // namespace detail

/// Any one of `Arrays`, chosen at run time. They are distinct types with one value type.
///
/// Algorithms look once at what it holds and run that array's own kernel. A caller's kernel may do the same
/// through `visit_array`, or read the multiplexer directly at the price of a branch per element.
template <class... Arrays>
class Multiplexer {
  static_assert(sizeof...(Arrays) > 0, "locus::Multiplexer: it needs at least one type of array");

  template <class Array>
  static constexpr int times_listed = (0 + ... + (std::is_same_v<Array, Arrays> ? 1 : 0));
  static_assert(((times_listed<Arrays> == 1) && ...), "locus::Multiplexer: a type of array is listed twice");

 public:
  using value_type = std::common_type_t<array_value_t<Arrays>...>;
  static_assert((std::is_same_v<value_type, array_value_t<Arrays>> && ...),
                "locus::Multiplexer: the arrays must have one value type; convert with cast_array");
  using parts = Parts<Arrays...>;
  static constexpr bool visitable = true;
  static constexpr bool writable = (is_writable<Arrays> || ...);

  /// Holds nothing.
  Multiplexer() = default;

  template <class Array, std::enable_if_t<times_listed<Array> == 1, int> = 0>
  KOKKOS_INLINE_FUNCTION Multiplexer(Array const& array) {
    hold(array);
  }

  KOKKOS_INLINE_FUNCTION Multiplexer(Multiplexer const& other) { hold_same_as(other); }

  KOKKOS_INLINE_FUNCTION Multiplexer& operator=(Multiplexer const& other) {
    if (this == &other) return *this;
    reset();
    hold_same_as(other);
    return *this;
  }

  KOKKOS_INLINE_FUNCTION ~Multiplexer() { reset(); }

  /// Whether it holds an array.
  KOKKOS_FORCEINLINE_FUNCTION bool valid() const { return index_ >= 0; }

  /// The place in `Arrays` of the type held, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int index() const { return index_; }

  /// Lets go of the array.
  KOKKOS_INLINE_FUNCTION void reset() {
    if (valid()) branch<Arrays...>([](auto const& held) { destroy(held); });
    index_ = -1;
  }

  /// The array held, or null if it is not an `Array`. Through it a View can be resized in place.
  template <class Array>
  Array* get_if() {
    return index_ == index_of<Array>() ? &slot<Array>(storage_) : nullptr;
  }
  template <class Array>
  Array const* get_if() const {
    return const_cast<Multiplexer*>(this)->get_if<Array>();
  }

  /// If it holds nothing, this throws on the host, so that no loop over it starts, and is 0 on a GPU.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const {
    LOCUS_IF_ON_DEVICE((if (!valid()) return 0;))
    return dispatch([](auto const& held) { return array_size(held); });
  }

  KOKKOS_FORCEINLINE_FUNCTION value_type operator()(std::int64_t i) const {
    return dispatch([=](auto const& held) -> value_type { return held(i); });
  }

  /// If the array held is read-only, this throws `std::logic_error` on the host and aborts a GPU's kernel.
  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, value_type const& value) const {
    dispatch([&](auto const& held) {
      if constexpr (is_writable<std::decay_t<decltype(held)>>) {
        set_element(held, i, value);
      } else {
        LOCUS_IF_ON_HOST((throw std::logic_error("locus::Multiplexer: it holds a read-only array");))
        LOCUS_IF_ON_DEVICE((Kokkos::abort("locus::Multiplexer: it holds a read-only array");))
      }
    });
  }

  /// Calls `visitor(array)` on the host with the array held. It must return one type for all of them.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    if (!valid()) throw EmptyMultiplexer();
    return visit_on_host<Visitor, Arrays...>(visitor);
  }

 private:
  using Storage = detail::OneOf<Arrays...>;

  template <class Array>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int index_of() {
    static_assert(times_listed<Array> == 1, "locus::Multiplexer: it cannot hold this type");
    int index = 0;
    static_cast<void>(((std::is_same_v<Array, Arrays> || (++index, false)) || ...));
    return index;
  }

  template <class Array, class Union>
  KOKKOS_FORCEINLINE_FUNCTION static auto& slot(Union& storage) {
    if constexpr (std::is_same_v<Array, decltype(storage.first)>) {
      return storage.first;
    } else {
      return slot<Array>(storage.rest);
    }
  }

  template <class Array>
  KOKKOS_INLINE_FUNCTION void hold(Array const& array) {
    new (&slot<Array>(storage_)) Array(array);
    index_ = index_of<Array>();
  }

  KOKKOS_INLINE_FUNCTION void hold_same_as(Multiplexer const& other) {
    if (other.valid()) other.template branch<Arrays...>([this](auto const& held) { this->hold(held); });
  }

  template <class Array>
  KOKKOS_INLINE_FUNCTION static void destroy(Array const& array) {
    array.~Array();
  }

  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION auto dispatch(Function const& function) const {
    if (!valid()) {
      LOCUS_IF_ON_HOST((throw EmptyMultiplexer();))
      LOCUS_IF_ON_DEVICE((Kokkos::abort("locus::Multiplexer: it holds no array");))
    }
    return branch<Arrays...>(function);
  }

  template <class Array, class... Later, class Function>
  KOKKOS_FORCEINLINE_FUNCTION auto branch(Function const& function) const {
    if constexpr (sizeof...(Later) > 0) {
      if (index_ != index_of<Array>()) return branch<Later...>(function);
    }
    return function(slot<Array>(storage_));
  }

  // Apart from `branch`, since nvcc lets no device function call a host lambda.
  template <class Visitor, class Array, class... Later>
  decltype(auto) visit_on_host(Visitor& visitor) const {
    if constexpr (sizeof...(Later) > 0) {
      if (index_ != index_of<Array>()) return visit_on_host<Visitor, Later...>(visitor);
    }
    return visit_array(slot<Array>(storage_), visitor);
  }

  Storage storage_;
  int index_ = -1;
};

}  // namespace locus
