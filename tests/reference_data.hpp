#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace locus::test {

/// A file of the reference data, which lies beside the checkout or where LOCUS_REFERENCE_DATA says.
inline std::string reference_file(std::string const& name) {
  char const* folder = std::getenv("LOCUS_REFERENCE_DATA");
  return (std::filesystem::path(folder != nullptr ? folder : "../shared") / name).string();
}

}  // namespace locus::test

#define LOCUS_SKIP_WITHOUT_REFERENCE_DATA()                        \
  if (!std::filesystem::exists(::locus::test::reference_file(""))) \
  GTEST_SKIP() << "the reference data is absent: " << ::locus::test::reference_file("")
