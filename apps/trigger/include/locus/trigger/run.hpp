#pragma once

#include <locus/trigger/input.hpp>
#include <locus/trigger/menu.hpp>
#include <locus/trigger/result.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace locus::trigger {

struct RunOptions {
  /// Keep each passing event's best candidate. Only these make memory grow with the input.
  bool find_best = false;
  /// The most events that one thread reads at a time; 0 chooses. It never changes the result.
  std::int64_t batch_size = 0;
  /// Called on the calling thread, often, with the events done and the events in all.
  std::function<void(std::int64_t, std::int64_t)> progress{};
  StudyOptions studies{};
};

/// Applies a menu to the events of the files, in the order given.
///
/// Files are read by Kokkos's host threads and selected on its default execution space; Kokkos must be
/// initialised. The menu is checked against every file before any event is read. The result is the same
/// for any number of threads. Throws an Error for a wrong menu or an unreadable file.
Result run(Menu const& menu, std::vector<Input> const& inputs, RunOptions const& options = {});

/// Opens each file, with the tree that the menu names.
std::vector<Input> open_inputs(Menu const& menu, std::vector<std::string> const& paths);

}  // namespace locus::trigger
