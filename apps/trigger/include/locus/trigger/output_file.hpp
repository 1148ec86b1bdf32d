#pragma once

#include <locus/app/output_file.hpp>

namespace locus::trigger {

using app::OutputFile;

}  // namespace locus::trigger
