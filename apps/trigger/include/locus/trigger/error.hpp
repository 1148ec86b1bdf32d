#pragma once

#include <locus/app/error.hpp>

namespace locus::trigger {

using app::Error;

}  // namespace locus::trigger
