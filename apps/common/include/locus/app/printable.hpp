#pragma once

#include <algorithm>
#include <string>

namespace locus::app {

/// A name from a menu or file, without the control characters that a terminal would act on.
inline std::string printable(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return name;
}

}  // namespace locus::app
