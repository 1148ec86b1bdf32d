#pragma once

#include <string>

namespace locus::app {

inline bool is_standard_output(std::string const& path) { return path == "-" || path == "/dev/stdout"; }

}  // namespace locus::app
