#pragma once

// Arrays that choose and reorder the elements of others.

#include <locus/arrays/access.hpp>
#include <locus/arrays/computed.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace locus {

/// Element i is `values(indices(i))`. Indices may repeat, and must lie within `values`: they are not checked.
/// It can be written if the values can.
template <class Indices, class Values>
class PermutationArray {
  static_assert(std::is_integral_v<array_value_t<Indices>>,
                "locus::PermutationArray: the indices must be integers");

 public:
  using parts = Parts<Indices, Values>;
  static constexpr bool visitable = true;
  static constexpr bool writable = is_writable<Values>;

  PermutationArray(Indices const& indices, Values const& values) : indices_(indices), values_(values) {}

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return array_size(indices_); }
  KOKKOS_FORCEINLINE_FUNCTION array_value_t<Values> operator()(std::int64_t i) const {
    return values_(indices_(i));
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, array_value_t<Values> const& value) const {
    set_element(values_, indices_(i), value);
  }

  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return visit_array(indices_, [&](auto const& indices) -> decltype(auto) {
      return visit_array(values_, [&](auto const& values) -> decltype(auto) {
        return visitor(PermutationArray<std::decay_t<decltype(indices)>, std::decay_t<decltype(values)>>(
            indices, values));
      });
    });
  }

 private:
  Indices indices_;
  Values values_;
};

template <class Values>
using SliceArray = PermutationArray<CountingArray<std::int64_t>, Values>;

/// `count` elements of `values`: those at `first`, `first + stride`, ... The stride may be negative.
///
/// Throws `std::out_of_range` if one of them does not exist.
template <class Values>
SliceArray<Values> slice_array(Values const& values, std::int64_t first, std::int64_t count,
                               std::int64_t stride = 1) {
  std::int64_t const size = array_size(values);
  std::int64_t last = 0;
  if (detail::checked_size("locus::slice_array", count) > 0 &&
      (__builtin_mul_overflow(count - 1, stride, &last) || __builtin_add_overflow(first, last, &last) ||
       first < 0 || first >= size || last < 0 || last >= size)) {
    throw std::out_of_range("locus::slice_array: " + std::to_string(count) + " elements from " +
                            std::to_string(first) + " in steps of " + std::to_string(stride) +
                            " do not lie within " + std::to_string(size));
  }
  return {{first, stride, count}, values};
}

/// The elements of `values`, last first.
template <class Values>
SliceArray<Values> reverse_array(Values const& values) {
  return slice_array(values, array_size(values) - 1, array_size(values), -1);
}

/// The elements of `head`, then those of `tail`. It can be written if both can.
template <class Head, class Tail>
class ConcatenatedArray {
  using Value = array_value_t<Head>;
  static_assert(std::is_same_v<Value, array_value_t<Tail>>,
                "locus::ConcatenatedArray: the arrays must have one value type");

 public:
  using parts = Parts<Head, Tail>;
  static constexpr bool writable = is_writable<Head> && is_writable<Tail>;

  /// Throws `std::length_error` if there are 2^63 elements or more.
  ConcatenatedArray(Head const& head, Tail const& tail) : head_(head), tail_(tail), split_(array_size(head)) {
    if (array_size(tail) > INT64_MAX - split_) {
      throw std::length_error("locus::ConcatenatedArray: " + std::to_string(split_) + " and " +
                              std::to_string(array_size(tail)) +
                              " elements are more than a 64-bit index counts");
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return split_ + array_size(tail_); }
  KOKKOS_FORCEINLINE_FUNCTION Value operator()(std::int64_t i) const {
    return i < split_ ? head_(i) : tail_(i - split_);
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t i, Value const& value) const {
    i < split_ ? set_element(head_, i, value) : set_element(tail_, i - split_, value);
  }

 private:
  Head head_;
  Tail tail_;
  std::int64_t split_;
};

}  // namespace locus
