#pragma once

#include <locus/trigger/event_file.hpp>

#include <memory>
#include <string>

namespace locus::trigger {

/// An open file, and its name for messages.
struct Input {
  std::string name;
  std::shared_ptr<EventFile const> file;
};

}  // namespace locus::trigger
