#pragma once

// An event with each way to store kinematics, and pieces of menus to try on it.

#include "trigger/language/evaluate.hpp"

#include <locus/trigger/memory_events.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace locus::trigger::test {

// P is stored as pt, eta, phi and mass, and Q as px, py, pz and energy; E has only an energy.
inline Input one_event() {
  MemoryEvents events(1, "events");
  std::vector<std::pair<char const*, Floats>> const lists = {
      {"P_pt", {3, 5}}, {"P_eta", {0, 0}}, {"P_phi", {0, M_PI}}, {"P_mass", {4, 12}}, {"Q_px", {3}},
      {"Q_py", {0}},    {"Q_pz", {4}},     {"Q_energy", {13}},   {"E_energy", {5}}};
  for (auto const& [name, values] : lists)
    events.add(name, values, std::vector<std::size_t>{0, values.size()});
  return events.add("MET_pt", Floats{2}).add("MET_phi", Floats{0}).add("run", Ints{7}).finish();
}

inline std::string field(std::string const& owner, std::string const& name, std::string const& value) {
  return "[[field]]\nname = '" + name + "'\nfor = 'o in " + owner + "'\nvalue = '" + value + "'\n";
}

inline std::string line(std::string const& name, std::string const& when) {
  return "[[line]]\nname = '''" + name + "'''\nwhen = '''" + when + " '''\n";
}

inline void expect_values(std::string const& menu, std::vector<std::pair<std::string, double>> const& cases) {
  for (auto const& [expression, expected] : cases)
    EXPECT_NEAR(evaluate(menu_of(menu), {expression}, {one_event()}).floats[0][0], expected, 1e-9)
        << menu << expression;
}

}  // namespace locus::trigger::test
