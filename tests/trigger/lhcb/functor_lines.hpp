#pragma once

// Lines in C++ for the tests, which then need no Kokkos themselves.

#include <locus/trigger/compiled_line.hpp>

#include <memory>
#include <vector>

namespace locus::test {

using Line = std::shared_ptr<trigger::CompiledLine const>;

/// Passes the values of at least their event's position modulo 5, and scores each by itself.
Line value_line(std::vector<int> const& offsets, std::vector<double> const& values);
/// Passes every third event, without a score.
Line third_event_line(std::int64_t events);

}  // namespace locus::test
