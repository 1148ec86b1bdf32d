#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/report.hpp"

namespace locus::gauge {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

Json spot_json(Spot const& spot, char const* component_key = nullptr,
               char const* const* component_names = nullptr) {
  if (!spot.found()) return nullptr;
  Json json{{"value", spot.value}, {"site", spot.site.along}};
  if (component_key != nullptr) json[component_key] = component_names[spot.component];
  return json;
}

void add_checks(Json& json, Verdict const& verdict) {
  for (char const* key : {"checksums", "header"}) json[key] = Json::object();
  for (ChecksumCheck const& check : verdict.checksums) {
    json["checksums"][check.key] = {{"stored", fmt::format("{:08x}", check.stored)},
                                    {"computed", fmt::format("{:08x}", check.computed)},
                                    {"ok", check.ok()}};
  }
  for (HeaderCheck const& check : verdict.header) {
    json["header"][check.key] = {{"stored", check.stored}, {"ok", check.ok()}};
  }
}

void add_observables(Json& json, Observables const& found) {
  json["plaquette"] = {{"total", found.plaquette},
                       {"spatial", found.spatial_plaquette},
                       {"temporal", found.temporal_plaquette}};
  for (int plane = 0; plane < plane_count; ++plane) {
    json["plaquette"]["planes"][plane_names[plane]] = found.plaquette_by_plane[plane];
  }
  json["link_trace"] = found.link_trace;
  json["polyakov_loop"] = {{"re", found.polyakov_loop.re}, {"im", found.polyakov_loop.im}};
  for (auto const& [parity, key] : {std::pair{all, "all"}, {even, "even"}, {odd, "odd"}}) {
    Spots const& spots = found.plaquettes_at(parity);
    json["plaquette_extrema"][key] = {{"min", spot_json(spots.min, "plane", plane_names.data())},
                                      {"max", spot_json(spots.max, "plane", plane_names.data())}};
  }
  json["unitarity"] = spot_json(found.unitarity, "direction", direction_names.data());
  json["topological_charge"] = {{"total", found.charge},
                                {"density_min", spot_json(found.charge_density.min)},
                                {"density_max", spot_json(found.charge_density.max)}};
}

void add_file(Json& json, FileReport const& file) {
  json["file"] = file.name();
  json["path"] = file.path;
  json["ok"] = file.is_read() && file.verdict.failed.empty();
  if (!file.is_read()) {
    json["error"] = file.error;
    return;
  }
  Header const& header = file.measurement.header;
  json["format"] = facts(header.format).key;
  json["dims"] = header.dims.along;
  json["storage"] = {{"precision", header.storage.precision},
                     {"endian", name_of(header.storage.endian)},
                     {"rows", header.storage.rows}};
  add_checks(json, file.verdict);
  add_observables(json, file.measurement.observables);
  json["notes"] = file.verdict.notes;
}

/// A file's name need not be UTF-8.
std::string text_of(Json const& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string file_json(FileReport const& file) {
  Json json{{"format_version", format_version}};
  add_file(json, file);
  return text_of(json);
}

std::string ensemble_json(std::vector<FileReport> const& files, Ensemble const& ensemble) {
  Json json{{"format_version", format_version}, {"ensemble", nullptr}, {"files", Json::array()}};
  if (ensemble.members > 0) json["ensemble"] = {{"dims", ensemble.dims.along}, {"members", ensemble.members}};
  for (std::size_t k = 0; k < ensemble.medians.size(); ++k) {
    json["ensemble"]["median"][ensemble_quantities()[k].key] = ensemble.medians[k];
  }
  for (FileReport const& file : files) {
    Json& entry = json["files"].emplace_back();
    add_file(entry, file);
    if (file.is_read()) entry["outlier"] = file.outlying;
  }
  return text_of(json);
}

}  // namespace locus::gauge
