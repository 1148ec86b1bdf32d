#pragma once

// What a result says of how it was made.

#include "menu/definition.hpp"

#include <locus/trigger/input.hpp>
#include <locus/trigger/result.hpp>

namespace locus::trigger {

MenuRecord record_of(MenuDefinition const& menu);
InputRecord record_of(Input const& input);

}  // namespace locus::trigger
