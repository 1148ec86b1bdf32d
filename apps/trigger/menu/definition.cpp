#include "menu/definition.hpp"

#include "menu/binning.hpp"
#include "menu/lexer.hpp"
#include "menu/odin.hpp"
#include "menu/suggest.hpp"
#include "menu/toml_reader.hpp"

#include <locus/trigger/error.hpp>

#include <fmt/format.h>

#include <set>
#include <utility>

namespace locus::trigger {
namespace {

std::optional<Constant> as_constant(toml::node const& node) {
  if (node.is_boolean()) return node.as_boolean()->get();
  if (node.is_integer()) return node.as_integer()->get();
  if (node.is_floating_point()) return node.as_floating_point()->get();
  return std::nullopt;
}

class DefinitionReader : TomlReader {
 public:
  explicit DefinitionReader(MenuDefinition& menu) : TomlReader(menu.source), menu_(menu) {}

  void read() {
    allow_keys(root(), {"input", "aliases", "constants", "object", "line", "histogram", "stream", "scan",
                        "efficiency"});
    if (auto const* input = table("input")) read_input(*input);
    if (auto const* aliases = table("aliases")) read_aliases(*aliases);
    if (auto const* constants = table("constants")) read_constants(*constants);
    for (auto const* object : tables("object")) read_object(*object);
    for (auto const* line : tables("line")) read_line(*line);
    for (auto const* histogram : tables("histogram")) read_histogram(*histogram);
    read_study_tables(*this, menu_);
  }

 private:
  void require_identifier(std::string_view name, toml::source_region const& where) const {
    if (!is_identifier(name))
      fail(where,
           fmt::format("expressions could not refer to '{}': use letters, digits and _, and no keyword",
                       name));
  }

  void read_input(toml::table const& input) {
    allow_keys(input, {"tree", "run", "lumi", "id", "odin", "weight", "massless", "rate"});
    menu_.tree = optional_text(input, "tree").value_or(Text{}).value;
    menu_.run = optional_text(input, "run");
    menu_.id = optional_text(input, "id");
    menu_.lumi = optional_text(input, "lumi");
    menu_.weight = optional_text(input, "weight");
    if (auto const* odin = input.get("odin")) read_odin(*odin);
    auto const* massless = input.get("massless");
    if (massless == nullptr) return;
    if (!massless->is_array()) fail(massless->source(), R"('massless' must be a list, as in ["Photon"])");
    for (auto const& name : *massless->as_array()) menu_.massless.push_back(text(name, "massless"));
  }

  void read_odin(toml::node const& node) {
    auto const* odin = node.as_table();
    if (odin == nullptr) fail(node.source(), odin_version_advice(node.value_or(odin_words_branch)));
    allow_keys(*odin, {"words", "version"});
    Text words = required_text(*odin, "words");
    auto const* version = odin->get("version");
    if (version == nullptr) fail(node.source(), odin_version_advice(words.value));
    std::int64_t const number = version->value_exact<std::int64_t>().value_or(0);
    if (number != 6 && number != 7)
      fail(version->source(), "the ODIN bank's version must be the number 6 or 7");
    menu_.odin = {std::move(words), static_cast<int>(number)};
  }

  void read_aliases(toml::table const& aliases) {
    for (auto const& [name, branch] : aliases) {
      require_identifier(name.str(), name.source());
      menu_.aliases.push_back({std::string(name.str()), text(branch, name.str())});
    }
  }

  void read_constants(toml::table const& constants) {
    for (auto const& [name, node] : constants) {
      require_identifier(name.str(), name.source());
      auto const value = as_constant(node);
      if (!value) fail(node.source(), fmt::format("'{}' must be a number or a bool", name.str()));
      menu_.constants.emplace(name.str(), *value);
      expression_names_.emplace(name.str());
    }
  }

  void read_object(toml::table const& object) {
    Text name = begin_named(object, "object", {"name", "for", "cut"}, expression_names_);
    require_identifier(name.value, object.get("name")->source());
    menu_.objects.push_back({std::move(name), required_text(object, "for"), optional_text(object, "cut")});
  }

  ScaleDefinition scale(toml::table const& line, std::string const& key) const {
    std::string hash_string;
    if (auto const* given = line.get(key + "_hash")) {
      hash_string = text(*given, key + "_hash").value;
      if (hash_string.empty()) fail(given->source(), "the hash string is empty");
    }
    auto const* node = line.get(key);
    if (node == nullptr) return {1, {}, hash_string};
    auto const value = node->is_number() ? node->value<double>() : std::nullopt;
    if (!value || !(*value >= 0))
      fail(node->source(),
           fmt::format("'{}' must be a fraction from 0 to 1, or a number N for one in N", key));
    return {*value, position_of(node->source()), hash_string};
  }

  void read_line(toml::table const& line) {
    Text name = begin_named(line, "line",
                            {"name", "when", "for", "cut", "minimize", "maximize", "prescale", "postscale",
                             "prescale_hash", "postscale_hash"},
                            line_names_);
    bool const maximize = line.contains("maximize");
    if (maximize && line.contains("minimize"))
      fail(line.get("maximize")->source(), "give 'minimize' or 'maximize', not both");
    menu_.lines.push_back({std::move(name), optional_text(line, "when"), optional_text(line, "for"),
                           optional_text(line, "cut"),
                           optional_text(line, maximize ? "maximize" : "minimize"), maximize,
                           scale(line, "prescale"), scale(line, "postscale")});
  }

  void read_histogram(toml::table const& histogram) {
    Text name = begin_named(histogram, "histogram", {"name", "when", "for", "cut", "value", "bins", "edges"},
                            histogram_names_);
    menu_.histograms.push_back({std::move(name), optional_text(histogram, "when"),
                                optional_text(histogram, "for"), optional_text(histogram, "cut"),
                                required_text(histogram, "value"), read_edges(*this, histogram)});
    bins_ += menu_.histograms.back().edges.size() - 1;
    if (bins_ > most_bins_of_a_menu)
      fail(histogram.source(),
           fmt::format("the histograms have more than {} bins in all", most_bins_of_a_menu));
  }

  MenuDefinition& menu_;
  std::set<std::string> expression_names_, line_names_, histogram_names_;
  std::size_t bins_ = 0;
};

}  // namespace

MenuDefinition read_definition(Source source) {
  MenuDefinition menu{std::move(source)};
  DefinitionReader(menu).read();
  return menu;
}

void set_constant(MenuDefinition& menu, std::string const& assignment) {
  auto const refuse = [&](std::string const& cause) {
    return Error(fmt::format("--set {}: {}", assignment, cause));
  };
  std::size_t const equals = assignment.find('=');
  if (equals == std::string::npos) throw refuse("expected NAME=VALUE");
  std::string name = assignment.substr(0, equals);
  name.erase(name.find_last_not_of(' ') + 1);

  auto const constant = menu.constants.find(name);
  if (constant == menu.constants.end()) {
    std::vector<std::string> known;
    for (auto const& entry : menu.constants) known.push_back(entry.first);
    throw refuse(fmt::format("{} has no constant '{}'{}", menu.source.name(), name, suggestion(name, known)));
  }

  std::string const bad_value = "the value must be written as in TOML: 20, 0.5, 1e-3, inf, true or false";
  try {
    toml::table const parsed = toml::parse("value" + assignment.substr(equals));
    auto const value = as_constant(*parsed.get("value"));
    if (!value || parsed.size() != 1) throw refuse(bad_value);
    constant->second = *value;
  } catch (toml::parse_error const&) {
    throw refuse(bad_value);
  }
}

}  // namespace locus::trigger
