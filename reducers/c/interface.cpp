// The functions of locus.h that run kernels.

#include "any_field.hpp"
#include "extrema.hpp"

#include <locus/field_sums.hpp>
#include <locus/neighbourhood.hpp>
#include <locus/non_finite.hpp>
#include <locus/peaks.hpp>
#include <locus/slices.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace locus::c {
namespace {

/// The smallest are the largest of the negated field, which saves a set of kernels.
struct Signed {
  std::int64_t sign_bit;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(double value) const {
    return bit_cast<double>(bit_cast<std::int64_t>(value) ^ sign_bit);
  }
};

bool is_strided_double(Description const& field) {
  return field.raw.type == LOCUS_DOUBLE && field.raw.measure == LOCUS_VALUE && field.is_strided();
}

template <int fewer>
Coordinates<fewer> shortened(Coordinates<D> const& axes) {
  Coordinates<fewer> first{};
  std::copy_n(axes.along, fewer, first.along);
  return first;
}

template <int fewer>
Region<fewer> shortened(Region<D> const& region) {
  return {shortened<fewer>(region.origin), shortened<fewer>(region.extents)};
}

/// A GPU spends its time finding each site, so the usual four dimensions do not pay for a fifth.
Strided<D - 1> without_added_axis(Strided<D> const& layout) {
  Lattice<D> const& given = layout.lattice();
  Lattice<D - 1> const lattice(shortened<D - 1>(given.extents()), given.ranks(),
                               shortened<D - 1>(given.share()));
  return {lattice, shortened<D - 1>(layout.strides()), layout(given.share().origin)};
}

/// Calls `function(space, view)`, with a view of its own type for the usual field: strided doubles in up to
/// four dimensions. Other fields share a slower one.
template <class Function>
void with_view(Description const& field, Function const& function) {
  with_space(field, [&](auto const& space) {
    if (!is_strided_double(field) || field.raw.dimensions == D) return function(space, any_view(field));
    function(space, typed_view<double>(field, without_added_axis(field.strided())));
  });
}

template <Goal goal, class Space, class View>
auto best_of(Space const& space, View const& view, int k, detail::FieldOptions const& options) {
  return detail::best_sites<goal>(label, space, view, k, options);
}

template <Goal goal, class Space>
auto best_of(Space const& space, AnyView const& view, int k, detail::FieldOptions const& options) {
  Signed const sign{goal == Goal::max ? 0 : INT64_MIN};
  auto best = detail::best_sites<Goal::max>(label, space, derived(view, sign), k, options);
  for (auto& entry : best) entry.value = sign(entry.value);
  return best;
}

template <Goal goal>
void list_best(locus_field const* given, int bits, int k, locus_extremum* answers) {
  Description const field(given);
  if (k != 0) required(answers, "the result");
  with_view(field, [&](auto const& space, auto const& view) {
    auto const best = best_of<goal>(space, view, k, translated(Options(bits)));
    for (auto const& entry : best) field.answer(entry, *answers++);
    for (auto left = k - best.size(); left > 0; --left) field.answer({}, *answers++);
  });
}

detail::FieldOptions sum_options(int bits) {
  if ((bits & LOCUS_SKIP_NAN) != 0) refuse("options", bits, "without LOCUS_SKIP_NAN for a sum");
  return translated(Options(bits));
}

struct ListedIndices {
  std::int64_t const* indices;
  int base;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(std::int64_t position) const {
    return indices[position] < base ? -1 : indices[position] - base;
  }
};

}  // namespace
}  // namespace locus::c

using namespace locus;
using namespace locus::c;

locus_status locus_minloc(locus_field const* field, int options, locus_extremum* min) {
  return guarded(__func__, [&] { find_extremum<Goal::min>(field, options, min); });
}

locus_status locus_maxloc(locus_field const* field, int options, locus_extremum* max) {
  return guarded(__func__, [&] { find_extremum<Goal::max>(field, options, max); });
}

locus_status locus_minmaxloc(locus_field const* field, int options, locus_extremum* min,
                             locus_extremum* max) {
  return guarded(__func__, [&] { find_extrema(1, field, options, min, max); });
}

locus_status locus_minmaxloc_boxes(int count, locus_field const* boxes, int options, locus_extremum* min,
                                   locus_extremum* max) {
  return guarded(__func__, [&] { find_extrema(count, boxes, options, min, max); });
}

locus_status locus_minmaxloc_each(int count, locus_field const* fields, int options, locus_extremum* mins,
                                  locus_extremum* maxs) {
  return guarded(__func__, [&] {
    Options const chosen(options);
    if (count < 0) refuse("count", count, "0 or more");
    if (count == 0) return;
    required(mins, "the result");
    required(maxs, "the result");
    required(fields, "the field");
    std::vector<Extrema<double>> found;
    for (int k = 0; k < count; ++k) {
      Description const field(fields + k);
      require_alike(field, fields[0]);
      found.push_back(search_box(field, chosen));
    }
    Description(fields).ranks(chosen).join(found.data(), found.size());
    for (int k = 0; k < count; ++k) {
      Description const field(fields + k);
      field.answer(found[k].min, mins[k]);
      field.answer(found[k].max, maxs[k]);
    }
  });
}

locus_status locus_first_non_finite(locus_field const* field, int options, locus_extremum* first) {
  return guarded(__func__, [&] {
    Description const described(field);
    Options chosen(options);
    required(first, "the result");
    auto const own = detail::first_non_finite_by<double>([&](NanRule rule) {
      chosen.rule = rule;
      return search_box(described, chosen);
    });
    described.answer(described.ranks(chosen).joined(own), *first);
  });
}

locus_status locus_top_k(locus_field const* field, int options, int k, locus_extremum* peaks) {
  return guarded(__func__, [&] { list_best<Goal::max>(field, options, k, peaks); });
}

locus_status locus_bottom_k(locus_field const* field, int options, int k, locus_extremum* troughs) {
  return guarded(__func__, [&] { list_best<Goal::min>(field, options, k, troughs); });
}

locus_status locus_sum(locus_field const* field, int options, double* sum) {
  return guarded(__func__, [&] {
    Description const described(field);
    detail::FieldOptions const chosen = sum_options(options);
    required(sum, "the result");
    *sum = with_space(described, [&](auto const& space) {
      auto const sum_of = [&](auto const& view) {
        return locus::sum(space, view, chosen.parity, chosen.reach);
      };
      if (!is_strided_double(described)) return sum_of(any_view(described));
      if (field->dimensions == D) return sum_of(typed_view<double>(described, described.strided()));
      return sum_of(typed_view<double>(described, without_added_axis(described.strided())));
    });
  });
}

locus_status locus_sum_per_slice(locus_field const* field, int options, int axis, double* sums) {
  return guarded(__func__, [&] {
    Description const described(field);
    detail::FieldOptions const chosen = sum_options(options);
    required(sums, "the result");
    with_view(described, [&](auto const& space, auto const& view) {
      auto const found = sum_per_slice(space, view, described.axis(axis), chosen.parity, chosen.reach);
      std::copy(found.begin(), found.end(), sums);
    });
  });
}

locus_status locus_minmaxloc_per_slice(locus_field const* field, int options, int axis, locus_extremum* mins,
                                       locus_extremum* maxs) {
  return guarded(__func__, [&] {
    Description const described(field);
    detail::FieldOptions const chosen = translated(Options(options));
    required(mins, "the result");
    required(maxs, "the result");
    with_view(described, [&](auto const& space, auto const& view) {
      for (auto const& slice :
           minmaxloc_per_slice(space, view, described.axis(axis), chosen.parity, chosen.rule, chosen.reach)) {
        described.answer(slice.min, *mins++);
        described.answer(slice.max, *maxs++);
      }
    });
  });
}

locus_status locus_gather_region(locus_field const* field, int64_t const* origin, int64_t const* extents,
                                 double* values) {
  return guarded(__func__, [&] {
    Description const described(field);
    required(values, "the result");
    with_view(described, [&](auto const& space, auto const& view) {
      constexpr int dimensions = std::decay_t<decltype(view)>::dimensions;
      auto const patch = gather_region(space, view, shortened<dimensions>(described.region(origin, extents)));
      std::copy(patch.values.begin(), patch.values.end(), values);
    });
  });
}

locus_status locus_table_create(locus_field const* field, int64_t count, int64_t const* indices,
                                locus_table** table) {
  return guarded(__func__, [&] {
    Description const described(field);
    *required(table, "the result") = nullptr;
    if (count > 0) required(indices, "indices");
    *table = with_space(described, [&](auto const& space) {
      using Made = SiteTable<D, typename std::decay_t<decltype(space)>::memory_space>;
      auto const made =
          std::make_shared<Made>(space, described.lattice, count, ListedIndices{indices, field->index_base});
      return new locus_table{made->layout(), field->memory, made};
    });
  });
}

void locus_table_destroy(locus_table* table) {
  // Kokkos cannot free memory once it has stopped.
  if (Runtime::get().is_running()) guarded(__func__, [&] { delete table; });
}

locus_status locus_release_stream(void* stream) {
  return guarded(__func__, [&] { Runtime::get().release(stream); });
}

locus_status locus_finalize() {
  return guarded(__func__, [] { Runtime::get().stop(); });
}
