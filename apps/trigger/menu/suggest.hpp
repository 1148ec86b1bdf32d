#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace locus::trigger {

/// "; did you mean 'pt'?" for the known name nearest to `name`, or nothing if none is near.
std::string suggestion(std::string_view name, std::vector<std::string> const& known);

}  // namespace locus::trigger
