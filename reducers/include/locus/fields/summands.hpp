#pragma once

// Unrounded sums over one rank's share of a field.

#include <locus/fields/field_arrays.hpp>
#include <locus/sums/accumulate.hpp>
#include <locus/sums/sum_job.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <type_traits>

namespace locus::detail {

/// How values of a type are summed: the monoid of their totals, the adder on a CPU, and the rounding.
template <class Value, bool = std::is_integral_v<component_t<Value>>>
struct Summation : IntegerSum<Value> {
  using Total = typename IntegerSum<Value>::value_type;

  static IntegerSum<Value> adder() { return {}; }
  static Total rounded(Total const& total) { return total; }
};

template <class Value>
struct Summation<Value, false> : SelfJoining<typename SumJob<Value>::Total> {
  using Total = typename SumJob<Value>::Total;

  static auto adder() { return CpuAccumulation<SumJob<Value>>({}); }
  static Value rounded(Total const& total) {
    Value answer{};
    SumJob<Value>::store_answer(Subgroup<1>(), total, answer);
    return answer;
  }
};

/// Gives `adder` a `SiteArray` in chunks, whose indices mean nothing.
template <class Adder>
struct ChunkAdder {
  Adder adder;

  template <class Total, class Array>
  void add_range(Total& total, Array const& array, std::int64_t begin, std::int64_t end) const {
    if constexpr (is_site_array<Array>) {
      array.for_each_chunk(
          begin, end, [&](auto const& chunk, std::int64_t) { add_range(total, chunk, 0, chunk.size()); });
    } else {
      CpuArrayBody<Total, Array, Adder>{array, adder}.add(total, begin, end);
    }
  }
};

template <class ExecutionSpace, class Array>
auto total_of_array(std::string const& label, ExecutionSpace const& space, Array const& array) {
  using Value = array_value_t<Array>;
  using Sum = Summation<Value>;
  if constexpr (is_host_space<ExecutionSpace>) {
    return tiled_reduce(label, space, array, Sum{}, ChunkAdder<decltype(Sum::adder())>{Sum::adder()});
  } else if constexpr (std::is_integral_v<component_t<Value>>) {
    return tiled_reduce(label, space, array, Sum{}, Sum::adder());
  } else {
    return accumulate(label, space, SumJob<Value>{}, array);
  }
}

/// Whether the last axis runs faster in memory than the first.
template <class View>
bool is_in_c_order([[maybe_unused]] View const& field) {
  if constexpr (is_strided<decltype(field.layout)>) {
    return std::abs(field.layout.strides()[0]) > std::abs(field.layout.strides()[View::dimensions - 1]);
  } else {
    return false;
  }
}

/// A strided field with its axes reversed, if `reverse`. Sums and parities stay the same.
template <class View>
View transposed_if([[maybe_unused]] bool reverse, View field) {
  if constexpr (is_strided<decltype(field.layout)>) {
    if (!reverse) return field;
    constexpr int D = View::dimensions;
    auto const reversed = [](Coordinates<D> axes) {
      std::reverse(axes.along, axes.along + D);
      return axes;
    };
    Region<D> const share = field.lattice().share();
    Lattice<D> const lattice(reversed(field.lattice().extents()), field.lattice().ranks(),
                             Region<D>{reversed(share.origin), reversed(share.extents)});
    field.layout = Strided<D>(lattice, reversed(field.layout.strides()), field.layout(share.origin));
  }
  return field;
}

/// The unrounded sum over this rank's sites of `parity`.
template <class ExecutionSpace, class View>
auto total_of_share(std::string const& label, ExecutionSpace const& space, View const& field, Parity parity) {
  return with_site_values(
      transposed_if(is_in_c_order(field), field), parity,
      [&](auto const& array, auto const& /*sites*/) { return total_of_array(label, space, array); });
}

}  // namespace locus::detail
