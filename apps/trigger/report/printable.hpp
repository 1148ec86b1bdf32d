#pragma once

#include <locus/app/printable.hpp>

namespace locus::trigger {

using app::printable;

}  // namespace locus::trigger
