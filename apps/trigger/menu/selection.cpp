#include "menu/selection.hpp"

#include "menu/checker.hpp"
#include "menu/compiled_branches.hpp"
#include "menu/identity.hpp"
#include "menu/odin.hpp"
#include "menu/scaler.hpp"
#include "menu/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

namespace locus::trigger {
namespace {

// Goes through a menu's tables, and gives each fault its place in the file.
class Binder {
 public:
  Binder(MenuDefinition const& menu, Schema const* schema, std::string const& file_name, Selection& selection)
      : menu_(menu),
        selection_(selection),
        graph_(selection.graph),
        branches_(schema, file_name, selection.used),
        checker_(selection, branches_, menu) {
    if (menu.lines.empty() && menu.histograms.empty() && menu.values.empty())
      menu.source.fail({}, "the menu has no [[line]]");
    bind_input();
    for (auto const& object : menu.objects) checker_.announce_object(object.name.value);
    for (auto const& object : menu.objects) bind_object(object);
    for (auto const& line : menu.lines) bind_line(line);
    context_ = "weight";
    if (menu.weight) weight_ = number(value(*menu.weight));
    for (auto const& histogram : menu.histograms) bind_histogram(histogram);
    for (Text const& text : menu.values) bind_value(text);
  }

  std::set<std::string> const& assumed() { return checker_.fields().assumed(); }

 private:
  [[noreturn]] void fail(Text const& text, std::size_t offset, std::string const& message) const {
    menu_.source.fail(menu_.source.locate(text, offset), context_ + ": " + message);
  }

  template <class Check>
  auto within(Text const& text, Check const& check) {
    try {
      return check();
    } catch (ExpressionError const& error) {
      fail(text, error.offset, error.what());
    }
  }

  [[noreturn]] void absent(Text const& name, std::string_view kind) const {
    fail(name, 0,
         fmt::format("{} has no {} '{}'{}", branches_.file_name(), kind, name.value,
                     suggestion(name.value, branches_.names())));
  }

  Expr condition(std::optional<Text> const& text) {
    if (!text) return graph_.integer(1);
    return within(*text, [&] { return checker_.condition(parse_expression(text->value)); });
  }

  Loop enter(Text const& text) {
    return within(text, [&] { return checker_.enter(parse_loop(text.value)); });
  }

  void bind_input() {
    context_ = "[aliases]";
    for (auto const& alias : menu_.aliases)
      if (!branches_.add_alias(alias.name, alias.branch.value)) absent(alias.branch, "branch");
    context_ = "[input]";
    if (!branches_.is_open()) {
      for (Text const& name : menu_.massless)
        if (!branches_.has_prefix(name.value)) absent(name, "collection");
      auto const require = [&](std::optional<Text> const& name) {
        if (name && branches_.find(name->value) == nullptr) absent(*name, "branch");
      };
      IdentitySources const sources = identity_sources(menu_, branches_);
      if (menu_.odin && !sources.has_odin) absent(menu_.odin->words, "branch");
      require(menu_.lumi);
      if (!sources.has_odin) require(menu_.run);
      if (!sources.has_odin && !sources.is_by_position) require(menu_.id);
    }
    for (Text const& name : menu_.massless) checker_.fields().take_as_massless(name.value);
  }

  void bind_object(ObjectDefinition const& object) {
    context_ = fmt::format("object '{}'", object.name.value);
    Loop const loop = enter(object.loop);
    if (loop.collections.size() != 1)
      fail(object.loop, 0, "an [[object]] has one variable, as in 'm in Muon'");
    Expr const cut = condition(object.cut);
    checker_.leave(loop);
    checker_.define_object(object.name.value, loop.collections[0], cut);
  }

  Expr identifying_branch(std::string const& name, ScaleDefinition const& scale) {
    std::string cause;
    if (!branches_.is_open() && branches_.find(name) == nullptr) {
      cause = fmt::format("{} has no branch '{}'", branches_.file_name(), name);
    } else {
      try {
        Value const value = checker_.fields().event_value(name, 0);
        if (value.type != Type::floating) return value.expr;
        cause = fmt::format("'{}' in {} is a float", name, branches_.file_name());
      } catch (ExpressionError const& error) {
        cause = error.what();
      }
    }
    if (branches_.find(odin_words_branch) != nullptr)
      menu_.source.fail(scale.position, fmt::format("{}: a scaler needs the event's numbers, but {}",
                                                    context_, odin_version_advice(odin_words_branch)));
    menu_.source.fail(
        scale.position,
        fmt::format("{}: a scaler needs the integers that identify an event, but {}; name them as "
                    "run and id in [input], or say id = \"position\" there",
                    context_, cause));
  }

  Expr scaler(std::string const& usual_hash_string, ScaleDefinition const& scale) {
    if (scale.value == 0 || scale.value == 1) return graph_.integer(static_cast<Int>(scale.value));
    IdentitySources const sources = identity_sources(menu_, branches_);
    EventIdentity identity{graph_.integer(0), graph_.integer(0), graph_.make({Node::Kind::event_position})};
    Expr is_identified = graph_.integer(1);
    if (sources.has_odin) {
      auto const field = [&](char const* name) {
        Value const decoded = within(menu_.odin ? menu_.odin->words : Text{{}, nowhere},
                                     [&] { return checker_.from_odin(name, 0).value(); });
        is_identified = decoded.defined;
        return decoded.expr;
      };
      identity = {field("gps_time"), field("run_number"), field("event_number")};
    } else {
      if (menu_.run || branches_.find(sources.run) != nullptr)
        identity.run = identifying_branch(sources.run, scale);
      if (!sources.is_by_position) identity.event = identifying_branch(sources.event, scale);
    }
    return graph_.both(is_identified,
                       scaler_keeps(graph_, scale.hash_string.empty() ? usual_hash_string : scale.hash_string,
                                    scale.value > 1 ? 1 / scale.value : scale.value, identity));
  }

  Value value(Text const& text) {
    return within(text, [&] { return checker_.value(parse_expression(text.value)); });
  }

  Expr number(Value const& value) {
    return graph_.choice(value.defined, checker_.operators().as_float(value),
                         graph_.floating(std::numeric_limits<Float>::quiet_NaN()));
  }

  // The loop stays entered.
  template <class Definition>
  void bind_candidates(Definition const& definition, Expr wanted, Candidates& candidates) {
    wanted = graph_.both(wanted, condition(definition.when));
    if (definition.loop) candidates.loop = enter(*definition.loop);
    candidates.passes = graph_.both(wanted, condition(definition.cut));
  }

  void bind_line(LineDefinition const& definition) {
    context_ = fmt::format("line '{}'", definition.name.value);
    SelectedLine line;
    line.maximize = definition.maximize;
    line.wants_winners = definition.wants_winners;
    std::string const& name = definition.scaler_name.empty() ? definition.name.value : definition.scaler_name;
    // The postscaler looks at the event alone, so it can as well come before the cuts.
    Expr const prescaler = scaler(name + "_pre", definition.prescale);
    bind_candidates(definition, graph_.both(prescaler, scaler(name + "_post", definition.postscale)), line);
    if (definition.score) line.score = number(value(*definition.score));
    checker_.leave(line.loop);
    checker_.define_line(definition.name.value, line);
    selection_.lines.push_back(std::move(line));
  }

  void bind_histogram(HistogramDefinition const& definition) {
    SelectedHistogram histogram;
    histogram.weight = weight_;
    context_ = fmt::format("histogram '{}'", definition.name.value);
    bind_candidates(definition, graph_.integer(1), histogram);
    histogram.value = number(value(definition.value));
    histogram.edges = definition.edges;
    checker_.leave(histogram.loop);
    selection_.histograms.push_back(std::move(histogram));
  }

  void bind_value(Text const& text) {
    context_ = fmt::format("'{}'", text.value);
    Value const given = value(text);
    selection_.values.push_back(checker_.operators().always(
        given.type, given.type == Type::floating
                        ? number(given)
                        : graph_.choice(given.defined, given.expr, graph_.integer(0))));
  }

  MenuDefinition const& menu_;
  Selection& selection_;
  Graph& graph_;
  Branches branches_;
  Checker checker_;
  std::string context_;
  Expr weight_ = nullptr;
};

}  // namespace

int Selection::add(Collection const& collection) {
  auto const key = [](Collection const& c) { return std::tie(c.source, c.parent, c.cut, c.key, c.parts); };
  auto const place = std::find_if(collections.begin(), collections.end(),
                                  [&](Collection const& known) { return key(known) == key(collection); }) -
                     collections.begin();
  if (static_cast<std::size_t>(place) == collections.size()) collections.push_back(collection);
  return static_cast<int>(place);
}

Selection bind_menus(std::vector<MenuDefinition> const& menus, Schema const& schema,
                     std::string const& file_name) {
  Schema const whole = with_compiled_branches(schema, menus);
  Selection selection;
  for (MenuDefinition const& menu : menus) Binder const binder(menu, &whole, file_name, selection);
  return selection;
}

Selection bind_menus(std::vector<MenuDefinition> const& menus) {
  Selection selection;
  for (MenuDefinition const& menu : menus) Binder const binder(menu, nullptr, "the file", selection);
  return selection;
}

std::vector<std::string> check_unbound(MenuDefinition const& menu) {
  Selection selection;
  std::set<std::string> names = Binder(menu, nullptr, "the file", selection).assumed();
  for (std::string const& collection : selection.used.request.collections) {
    auto const next = names.lower_bound(collection + '_');
    if (next == names.end() || next->rfind(collection + '_', 0) != 0) names.insert(collection);
  }
  return {names.begin(), names.end()};
}

}  // namespace locus::trigger
