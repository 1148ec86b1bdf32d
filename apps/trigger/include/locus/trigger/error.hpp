#pragma once

#include <locus/app/error.hpp>

namespace locus::trigger {

using app::Error;
using app::FailedCheck;

}  // namespace locus::trigger
