#pragma once

#include "ranks.hpp"
#include "trigger/io/event_rows.hpp"

#include <locus/trigger/generate.hpp>
#include <locus/trigger/run.hpp>

namespace locus::test {

/// Each rank has a folder of its own, so what a shared run writes is in rank 0's.
class RunTest : public FileTest {
 protected:
  static bool is_first() { return world().rank() == 0; }

  static trigger::RunOptions on_all_ranks(std::int64_t batch_size = 0) {
    trigger::RunOptions options{false, batch_size};
    options.ranks = world();
    return options;
  }

  /// Its name is the same on all ranks.
  trigger::Input json_input(std::string const& name, std::string const& text) const {
    return {name, trigger::open_event_file(save(name, text))};
  }
};

}  // namespace locus::test
