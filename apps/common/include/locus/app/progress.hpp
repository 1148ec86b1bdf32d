#pragma once

#include <chrono>
#include <cstdint>

namespace locus::app {

/// One line on standard error, if that is a terminal and the work lasts. It is wiped at the end.
class Progress {
 public:
  /// `unit` is what is counted, such as "events".
  explicit Progress(char const* unit);
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress();

  void operator()(std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  char const* const unit_;
  bool const on_terminal_;
  Clock::time_point const start_ = Clock::now();
  Clock::time_point next_;
  bool shown_ = false;
};

}  // namespace locus::app
