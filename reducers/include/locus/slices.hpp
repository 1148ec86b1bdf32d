#pragma once

// One answer for each slice of a field: a `std::vector` with an entry for each global coordinate along
// `axis`.
//
// Answers and options are those of the call on the whole field, and sites stay global. Each call waits, and
// takes one collective. It throws `std::invalid_argument` if the lattice has no such axis.

#include <locus/field_sums.hpp>
#include <locus/minloc_each.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace locus {
namespace detail {

template <int D>
std::int64_t slice_count(std::string const& label, Lattice<D> const& lattice, int axis) {
  if (axis < 0 || axis >= D)
    throw std::invalid_argument(label + ": a lattice of extents " + to_string(lattice.extents()) +
                                " has no axis " + std::to_string(axis));
  return lattice.extent(axis);
}

template <template <class> class PartialOf, class ExecutionSpace, class Values>
auto search_slices(std::string const& label, ExecutionSpace const& space, Values const& values, int axis,
                   FieldOptions const& options) {
  auto const field = readable<ExecutionSpace>(values);
  using Partial = PartialOf<typename Values::value_type>;
  require_searchable<ExecutionSpace, typename Values::value_type>();
  std::vector<Partial> partials(slice_count(label, field.lattice(), axis));
  auto const& share = field.lattice().share();
  run_in_batches<true>(
      label, space, share.extents[axis],
      [&](std::int64_t own) {
        return region_search<ExecutionSpace, Partial>(field, share.slab(axis, share.origin[axis] + own, 1),
                                                      options);
      },
      [&](std::int64_t own, auto const& /*job*/) {
        return StoreAt<Partial>{&partials[share.origin[axis] + own]};
      });
  options.ranks(field.lattice()).join(partials.data(), partials.size());
  auto const finish = with_sites(field.lattice());
  std::vector<decltype(finish(Partial{}))> answers(partials.size());
  std::transform(partials.begin(), partials.end(), answers.begin(), finish);
  return answers;
}

/// Sets `totals[k]` to the sum of `array_of(k)`, for k below `count`. A GPU gets many launches before a wait.
template <class ExecutionSpace, class ArrayOf, class Total>
void total_each(std::string const& label, ExecutionSpace const& space, std::int64_t count,
                ArrayOf const& array_of, Total* totals) {
  using Value = array_value_t<decltype(array_of(0))>;
  if constexpr (is_host_space<ExecutionSpace> || std::is_integral_v<component_t<Value>>) {
    for (std::int64_t k = 0; k < count; ++k) totals[k] = total_of_array(label, space, array_of(k));
  } else {
    for (std::int64_t first = 0; first < count; first += Mailbox::capacity<Total>) {
      std::int64_t const batch = smaller(count - first, Mailbox::capacity<Total>);
      Mailbox const mailbox;
      for (std::int64_t k = 0; k < batch; ++k) {
        MailSlots mail = mailbox.slots();
        mail.words += k * mail_words<Total>;
        accumulate_into(label, space, SumJob<Value>{}, array_of(first + k),
                        TotalSink<SumJob<Value>>{nullptr, nullptr, mail});
      }
      for (std::int64_t k = 0; k < batch; ++k) totals[first + k] = mailbox.receive<Total>(space, k);
    }
  }
}

}  // namespace detail

template <class ExecutionSpace, class Values, class... Options>
auto minloc_per_slice(ExecutionSpace const& space, Values const& field, int axis, Options const&... options) {
  static std::string const label = "locus::minloc_per_slice";
  return detail::search_slices<Minimum>(label, space, field, axis, detail::search_options(options...));
}

template <class ExecutionSpace, class Values, class... Options>
auto maxloc_per_slice(ExecutionSpace const& space, Values const& field, int axis, Options const&... options) {
  static std::string const label = "locus::maxloc_per_slice";
  return detail::search_slices<Maximum>(label, space, field, axis, detail::search_options(options...));
}

template <class ExecutionSpace, class Values, class... Options>
auto minmaxloc_per_slice(ExecutionSpace const& space, Values const& field, int axis,
                         Options const&... options) {
  static std::string const label = "locus::minmaxloc_per_slice";
  return detail::search_slices<Extrema>(label, space, field, axis, detail::search_options(options...));
}

template <class ExecutionSpace, class Values, class... Options>
auto sum_per_slice(ExecutionSpace const& space, Values const& values, int axis, Options const&... given) {
  static std::string const label = "locus::sum_per_slice";
  using Sum = detail::Summation<typename Values::value_type>;
  using Total = typename Sum::Total;
  detail::FieldOptions const options = detail::parity_and_reach(given...);
  auto const stored = detail::readable<ExecutionSpace>(values);
  std::vector<Total> totals(detail::slice_count(label, stored.lattice(), axis));

  auto const order = detail::memory_order(stored);
  auto field = detail::transposed(order, stored);
  axis = static_cast<int>(std::find(std::begin(order.along), std::end(order.along), axis) - order.along);
  auto const& share = field.lattice().share();
  auto const slice = [&](std::int64_t own) {
    return detail::SiteArray<decltype(field)>{
        field, field.layout.sites(share.slab(axis, share.origin[axis] + own, 1), options.parity)};
  };
  detail::total_each(label, space, share.extents[axis], slice, totals.data() + share.origin[axis]);

  options.ranks(field.lattice()).template join<Total, Sum>(totals.data(), totals.size());
  std::vector<decltype(Sum::rounded({}))> sums(totals.size());
  std::transform(totals.begin(), totals.end(), sums.begin(), Sum::rounded);
  return sums;
}

}  // namespace locus
