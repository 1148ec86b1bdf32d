#include "menu/fields.hpp"

#include "menu/source.hpp"
#include "menu/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace locus::trigger {
namespace {

using Kind = Node::Kind;

// Each field that can be computed, and the field that must be stored for it.
std::map<std::string, std::string> const computed_from = {{"px", "phi"},  {"py", "phi"}, {"pz", "eta"},
                                                          {"pt", "px"},   {"phi", "px"}, {"eta", "pz"},
                                                          {"energy", ""}, {"mass", ""}};

Type type_of(Branch const& branch) {
  if (branch.is_untyped) return Type::unknown;
  if (branch.type == ValueType::boolean) return Type::boolean;
  return branch.type == ValueType::float32 || branch.type == ValueType::float64 ? Type::floating
                                                                                : Type::integer;
}

}  // namespace

Value Fields::event_value(std::string const& name, std::size_t offset) {
  Object event;
  event.offset = offset;
  return column(name, event);
}

Value Fields::column(std::string const& name, Object const& object) {
  Branch const* branch = branches_.find(name);
  if (branches_.is_open() || branches_.is_shapeless(object.prefix)) {
    assumed_.insert(name);
    // Its value never matters, but a constant would be folded.
    return operators_.always(Type::unknown, graph_.make({Kind::event_position}));
  }
  auto const refuse = [&](std::string const& cause) {
    return ExpressionError(object.offset, fmt::format("'{}' in {} {}", name, branches_.file_name(), cause));
  };
  bool const in_collection = object.source >= 0;
  if (!branch->unusable.empty()) throw refuse("holds " + branch->unusable + ", which menus cannot use");
  if (in_collection && !branch->is_list)
    throw refuse(fmt::format("has one value per event, not one per {}: write {}", object.prefix, name));
  if (!in_collection && branch->is_list) {
    std::size_t const split = object.prefix.empty() ? name.find('_') : object.prefix.size();
    if (split == std::string::npos)
      throw refuse(
          fmt::format("is a list: make it a collection's field in [aliases], as in X_value = \"{}\"", name));
    throw refuse(
        fmt::format("is a list: loop over it, as in max(x.{1} for x in {0}), or pick one, as in {0}[0].{1}",
                    name.substr(0, split), name.substr(split + 1)));
  }
  int const place = branches_.use_column(*branch, object.source);
  return operators_.always(type_of(*branch), in_collection
                                                 ? graph_.make({Kind::field, {}, place, object.variable})
                                                 : graph_.make({Kind::event_value, {}, place}));
}

Expr Fields::of_element(Object const& object, Expr function) {
  if (object.index == nullptr) return function;
  return graph_.make({Kind::element, {object.index, function}, object.collection});
}

Value Fields::field(Object const& object, std::string const& name) {
  Value const own = own_field(object, name);
  return {own.type, of_element(object, own.expr), object.defined};
}

Expr Fields::four_vector(Object const& object) { return of_element(object, own_four_vector(object)); }

bool Fields::stores(Object const& object, std::string const& name) const {
  return branches_.find(object.prefix + '_' + name) != nullptr;
}

Value Fields::own_field(Object const& object, std::string const& name) {
  if (!stores(object, name) && name == "index" && object.source >= 0)
    return operators_.always(Type::integer, graph_.make({Kind::index, {}, 0, object.variable}));
  if (stores(object, name) || branches_.is_open() || branches_.is_shapeless(object.prefix))
    return column(object.prefix + '_' + name, object);

  auto const basis = computed_from.find(name);
  bool const circular = std::count(deriving_.begin(), deriving_.end(), name) > 0;
  if (basis == computed_from.end() || circular || (!basis->second.empty() && !stores(object, basis->second)))
    missing(object, name);
  deriving_.push_back(name);
  Expr const value = derive(object, name);
  deriving_.pop_back();
  return operators_.always(Type::floating, value);
}

Expr Fields::own_number(Object const& object, std::string const& name) {
  return operators_.as_float(own_field(object, name));
}

Expr Fields::own_four_vector(Object const& object) {
  return graph_.make({Kind::four_vector,
                      {own_number(object, "px"), own_number(object, "py"), own_number(object, "pz"),
                       own_number(object, "energy")}});
}

Expr Fields::derive(Object const& object, std::string const& name) {
  auto const get = [&](char const* field) { return own_number(object, field); };
  auto const times_pt = [&](Op function, char const* field) {
    Expr const pt = get("pt");
    return graph_.apply(Op::multiply, pt, graph_.apply(function, get(field)));
  };
  auto const of_two = [&](Op op, char const* a, char const* b) {
    Expr const first = get(a);
    return graph_.apply(op, first, get(b));
  };
  if (name == "px") return times_pt(Op::cos, "phi");
  if (name == "py") return times_pt(Op::sin, "phi");
  if (name == "pz") return times_pt(Op::sinh, "eta");
  if (name == "pt") return of_two(Op::norm, "px", "py");
  if (name == "phi") return of_two(Op::atan2, "py", "px");
  if (name == "eta") return graph_.apply(Op::asinh, of_two(Op::divide, "pz", "pt"));
  if (name == "energy") {
    Expr sum = of_two(Op::multiply, "px", "px");
    for (char const* part : {"py", "pz", "mass"})
      sum = graph_.apply(Op::add, sum, of_two(Op::multiply, part, part));
    return graph_.apply(Op::sqrt, sum);
  }
  Expr const zero = graph_.floating(0);
  if (stores(object, "energy"))
    return graph_.make(
        {Kind::mass, {own_four_vector(object), graph_.make({Kind::four_vector, {zero, zero, zero, zero}})}});
  if (massless_.count(object.prefix) > 0) return zero;
  throw ExpressionError(object.offset,
                        fmt::format("{0} has neither mass nor energy in {1}: name the branch in [aliases], "
                                    "or put massless = [\"{0}\"] in [input]",
                                    object.prefix, branches_.file_name()));
}

void Fields::missing(Object const& object, std::string const& name) const {
  std::vector<std::string> known = branches_.fields(object.prefix);
  std::string message = fmt::format("{} has no field '{}' in {}", object.prefix, name, branches_.file_name());
  if (!deriving_.empty()) message += fmt::format(", which '{}' is computed from", deriving_.front());
  if (auto const basis = computed_from.find(name); basis != computed_from.end()) {
    if (!stores(object, basis->second))
      message += fmt::format(", nor '{}' to compute it from", basis->second);
    message +=
        fmt::format(" (if it has another name, say {}_{} = \"...\" in [aliases])", object.prefix, name);
  } else {
    for (auto const& entry : computed_from) known.push_back(entry.first);
    if (object.source >= 0) known.emplace_back("index");
    message += suggestion(name, known);
  }
  throw ExpressionError(object.offset, message);
}

}  // namespace locus::trigger
