#include "trigger/lhcb/functor_lines.hpp"

#include <locus/trigger/functor_line.hpp>

namespace locus::test {
namespace {

template <class T>
auto mirrored(std::vector<T> values) {
  Kokkos::View<T*, Kokkos::HostSpace> const kept("values", values.size());
  std::copy(values.begin(), values.end(), kept.data());
  return Kokkos::create_mirror_view_and_copy(Kokkos::DefaultExecutionSpace::memory_space(), kept);
}

}  // namespace

Line value_line(std::vector<int> const& offsets, std::vector<double> const& values) {
  auto const view = mirrored(values);
  return trigger::make_line(
      mirrored(offsets), static_cast<std::int64_t>(values.size()),
      KOKKOS_LAMBDA(std::int64_t event, std::int64_t i) { return view(i) >= static_cast<double>(event % 5); },
      KOKKOS_LAMBDA(std::int64_t /*event*/, std::int64_t i) { return view(i); });
}

Line third_event_line(std::int64_t events) {
  return trigger::make_line(
      events, KOKKOS_LAMBDA(std::int64_t event) { return event % 3 == 0; });
}

}  // namespace locus::test
