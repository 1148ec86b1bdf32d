#pragma once

#include <gtest/gtest.h>

#include <string>

/// Expects `statement` to throw an `Exception` whose message holds `text`.
#define LOCUS_EXPECT_REFUSAL(statement, Exception, text)                                \
  try {                                                                                 \
    static_cast<void>(statement);                                                       \
    ADD_FAILURE() << "nothing was thrown";                                              \
  } catch (Exception const& error) {                                                    \
    EXPECT_NE(std::string(error.what()).find(text), std::string::npos) << error.what(); \
  }
