#pragma once

#include <locus/trigger/event_writer.hpp>

#include <algorithm>

namespace locus::trigger::test {

/// ROOT and Arrow are optional.
inline bool has_format(std::string const& name) {
  std::vector<std::string> const formats = writable_formats();
  return std::count(formats.begin(), formats.end(), name) > 0;
}

}  // namespace locus::trigger::test
