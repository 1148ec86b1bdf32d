#pragma once

#include <chrono>
#include <cstdint>

namespace locus::trigger::cli {

/// One line on standard error, if that is a terminal and the work lasts. It is wiped at the end.
class Progress {
 public:
  Progress();
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress();

  void operator()(std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  bool const on_terminal_;
  Clock::time_point const start_ = Clock::now();
  Clock::time_point next_;
  bool shown_ = false;
};

}  // namespace locus::trigger::cli
