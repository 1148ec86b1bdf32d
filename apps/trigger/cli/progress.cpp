#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace locus::trigger::cli {

using namespace std::chrono_literals;

constexpr char const* wipe_line = "\r\033[K";

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0), next_(start_ + 500ms) {}

Progress::~Progress() {
  if (shown_) std::fputs(wipe_line, stderr);
}

void Progress::operator()(std::int64_t done, std::int64_t total) {
  auto const now = Clock::now();
  if (!on_terminal_ || now < next_ || done == 0) return;
  next_ = now + 200ms;
  shown_ = true;
  double const rate = static_cast<double>(done) / std::chrono::duration<double>(now - start_).count();
  auto const seconds = std::lround(static_cast<double>(total - done) / rate);
  fmt::print(stderr, "{}{:3}%  {} of {} events  {:.2f} M/s  {}:{:02} left", wipe_line, 100 * done / total,
             done, total, rate / 1e6, seconds / 60, seconds % 60);
}

}  // namespace locus::trigger::cli
