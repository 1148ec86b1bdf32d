#pragma once

#include <string>

namespace locus::app {

/// While it lives, a signal that ends the program first removes the file `name` in the open `folder`.
class RemoveOnSignal {
 public:
  struct Slot;

  RemoveOnSignal(int folder, std::string const& name);
  RemoveOnSignal(RemoveOnSignal const&) = delete;
  RemoveOnSignal& operator=(RemoveOnSignal const&) = delete;
  ~RemoveOnSignal();

 private:
  Slot* slot_;
};

}  // namespace locus::app
