#pragma once

#include <stdexcept>

namespace locus::app {

/// A menu or a file that cannot be used. The text names the file, the place in it and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace locus::app
