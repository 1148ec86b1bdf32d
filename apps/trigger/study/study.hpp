#pragma once

#include "engine/outcome.hpp"

#include <locus/trigger/result.hpp>

#include <vector>

namespace locus::trigger {

/// Says which menus the engine must run, and makes a Result of what it finds.
class Study {
 public:
  /// It will see about so many `events`.
  Study(MenuDefinition menu, bool find_best, std::int64_t events);

  /// The first is the given menu, whose lines and values keep their numbers.
  std::vector<MenuDefinition> const& menus() const { return menus_; }

  void add(std::vector<Outcome> const& round);
  std::int64_t events() const { return result_.events; }
  Result finish() &&;

 private:
  std::vector<MenuDefinition> menus_;
  std::int64_t events_;
  Result result_;
};

}  // namespace locus::trigger
