#pragma once

#include <stdexcept>

namespace locus::app {

/// A menu or a file that cannot be used. The text names the file, the place in it and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Input that can be read, but fails a check on its data, such as a checksum. A program then exits with 1.
class FailedCheck : public Error {
 public:
  using Error::Error;
};

}  // namespace locus::app
