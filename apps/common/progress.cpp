#include <locus/app/progress.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace locus::app {

using namespace std::chrono_literals;

constexpr char const* wipe_line = "\r\033[K";

Progress::Progress(char const* unit)
    : unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0), next_(start_ + 500ms) {}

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
  fmt::print(stderr, "{}{:3}%  {} of {} {}  {:.2f} {}/s  {}:{:02} left", wipe_line, 100 * done / total, done,
             total, unit_, rate < 1e4 ? rate : rate / 1e6, rate < 1e4 ? unit_ : "M", seconds / 60,
             seconds % 60);
}

}  // namespace locus::app
