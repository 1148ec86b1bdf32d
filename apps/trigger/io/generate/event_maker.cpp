#include "io/generate/event_maker.hpp"

#include <fmt/core.h>

#include <locus/trigger/error.hpp>
#include <locus/trigger/value_type_of.hpp>

#include <algorithm>
#include <type_traits>

#include "io/values.hpp"

namespace locus::trigger::io {
namespace {

constexpr std::array<char const*, kinds> collection_names{"Muon", "Electron", "Photon", "Tau", "Jet"};
constexpr std::array<char const*, kinds> counter_names{"nMuon", "nElectron", "nPhoton", "nTau", "nJet"};

/// NanoAOD keeps 10 to 12 bits of a float's mantissa, so that files compress well.
float rounded(float value, int bits = 10) {
  std::uint32_t const step = 1U << (23 - bits);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + step / 2) & ~(step - 1));
}

/// Calls `put(name, value)` for each branch of an event that is not a list.
template <class Put>
void record_event(std::int64_t entry, Collision const& collision, Random& random, Put const& put) {
  put("run", static_cast<std::uint32_t>(1 + entry / 1'000'000));
  put("luminosityBlock", static_cast<std::uint32_t>(1 + entry % 1'000'000 / 1000));
  put("event", static_cast<std::uint64_t>(entry + 1));
  put("Truth_process", static_cast<std::int32_t>(collision.process));
  put("Truth_mass", collision.mass);
  put("MET_pt", rounded(std::hypot(collision.missing_px, collision.missing_py)));
  put("MET_phi", rounded(std::atan2(collision.missing_py, collision.missing_px), 12));
  put("Flag_goodVertices", random.chance(0.995F));
  for (int kind = 0; kind < kinds; ++kind) {
    put(counter_names[kind], static_cast<std::int32_t>(collision.particles[kind].size()));
  }
}

/// Calls `put(field, value)` for each field of an object.
template <class Put>
void record_object(Kind kind, Particle const& particle, Random& random, Put const& put) {
  bool const is_planted = particle.is_planted;
  auto const small_if_planted = [&](float planted, float other) {
    return rounded(random.exponential(is_planted ? planted : other));
  };
  put("pt", rounded(particle.pt, kind == jet ? 10 : 12));
  put("eta", rounded(particle.eta, 12));
  put("phi", rounded(particle.phi, 12));
  switch (kind) {
    case muon:
      put("mass", 0.10566F);
      put("charge", std::int32_t{particle.charge});
      put("dz", rounded(random.bell(is_planted ? 0.01F : 0.3F)));
      put("pfRelIso04_all", small_if_planted(0.03F, 0.8F));
      put("isPFcand", is_planted || random.chance(0.8F));
      put("isGlobal", is_planted || random.chance(0.6F));
      put("isTracker", is_planted || random.chance(0.9F));
      put("nStations", static_cast<std::int32_t>(random.uniform(is_planted ? 2 : 0, 4.99F)));
      break;
    case electron:
      put("mass", 0.000511F);
      put("charge", std::int32_t{particle.charge});
      put("hoe", small_if_planted(0.01F, 0.2F));
      put("cutBased",
          static_cast<std::int32_t>(is_planted ? random.uniform(3, 4.99F) : random.uniform(0, 3.2F)));
      put("pfRelIso03_all", small_if_planted(0.025F, 0.6F));
      break;
    case photon:
      put("mass", 0.0F);
      put("hoe", small_if_planted(0.008F, 0.15F));
      put("r9", rounded(random.uniform(is_planted ? 0.88F : 0.3F, 1)));
      break;
    case tau:
      put("mass", rounded(random.uniform(0.14F, 1.5F)));
      put("charge", std::int32_t{particle.charge});
      put("idDecayMode", is_planted || random.chance(0.5F));
      break;
    default: {
      put("mass", rounded(particle.pt * random.uniform(0.08F, 0.22F)));
      put("jetId", std::int32_t{is_planted || random.chance(0.95F) ? 6 : 0});
      float const doubt = random.uniform();
      put("btagCSVV2", rounded(particle.is_b_jet ? 1 - doubt * doubt * doubt : 0.85F * doubt * doubt));
    }
  }
}

}  // namespace

EventMaker::EventMaker(GenerateOptions const& options) : options_(options) {
  if (options.events < 0) throw Error(fmt::format("cannot generate {} events", options.events));
  if (!(options.busyness >= 0 && options.busyness <= 100)) {
    throw Error(fmt::format("the busyness must be from 0 to 100, not {}", options.busyness));
  }
  auto const declare = [&](std::string const& prefix, int collection) {
    return [=, this](char const* name, auto value) {
      schema_.push_back({prefix + name, value_type_of<decltype(value)>(), collection >= 0, ""});
      columns_.columns.push_back({schema_.back().name, collection});
    };
  };
  Random unused(0, 0);
  record_event(0, collision_, unused, declare("", -1));
  for (int kind = 0; kind < kinds; ++kind) {
    record_object(static_cast<Kind>(kind), {}, unused,
                  declare(std::string(collection_names[kind]) + "_", kind));
    columns_.collections.push_back(schema_.back().name);
  }
}

bool EventMaker::next(Batch& batch) {
  if (made_ > 0 && options_.progress) options_.progress(made_);
  std::int64_t const block = options_.busyness <= 10 ? 1 << 15 : 1 << 12;
  batch.events = static_cast<std::int32_t>(std::min(block, options_.events - made_));
  std::array<std::size_t, kinds> first_slots{};
  for (std::size_t slot = schema_.size(); slot-- > 0;) {
    batch.columns[slot].type = schema_[slot].type;
    batch.columns[slot].values.resize<char>(0);
    if (int const kind = columns_.columns[slot].collection; kind >= 0) first_slots[kind] = slot;
  }
  for (Buffer& offsets : batch.offsets) *offsets.resize<std::int32_t>(1) = 0;

  std::size_t slot = 0;
  auto const put = [&](char const* /*name*/, auto value) {
    *append<decltype(value)>(batch.columns[slot++].values, 1) = value;
  };
  for (std::int64_t const end = made_ + batch.events; made_ < end; ++made_) {
    Random random(options_.seed, made_);
    simulate(random, static_cast<float>(options_.busyness), collision_);
    slot = 0;
    record_event(made_, collision_, random, put);
    for (int kind = 0; kind < kinds; ++kind) {
      for (Particle const& particle : collision_.particles[kind]) {
        slot = first_slots[kind];
        record_object(static_cast<Kind>(kind), particle, random, put);
      }
      auto* offset = append<std::int32_t>(batch.offsets[kind], 1);
      *offset = offset[-1] + static_cast<std::int32_t>(collision_.particles[kind].size());
    }
  }
  return batch.events > 0;
}

}  // namespace locus::trigger::io
