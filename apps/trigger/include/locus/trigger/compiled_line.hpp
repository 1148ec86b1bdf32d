#pragma once

#include <cstdint>
#include <string>

namespace locus::trigger {

/// What a line written in C++ shares with a `[[line]]` of a menu.
struct LineSettings {
  std::string name;
  double prescale = 1;
  double postscale = 1;
  /// An expression of the menu language, or empty.
  std::string when{};
  /// Whether the best candidate has the highest score, or the lowest.
  bool maximize = true;
};

/// A functor as the engine sees it. `make_line` in <locus/trigger/functor_line.hpp> gives one.
class CompiledLine {
 public:
  virtual ~CompiledLine() = default;

  /// How many events it knows. A run must have as many.
  virtual std::int64_t events() const = 0;
  /// Without objects, each event is its own one candidate.
  virtual bool has_objects() const = 0;
  virtual bool has_scores() const = 0;
  /// How many candidates the events before `event` have.
  virtual std::int64_t candidates_before(std::int64_t event) const = 0;

  /// Starts to judge the candidates of the events `begin` to `end - 1`, on the instance of Kokkos's default
  /// execution space that `space` points to. The arrays are in its memory.
  virtual void start(void const* space, std::int64_t begin, std::int64_t end, std::uint8_t* passes,
                     double* scores) const = 0;
};

}  // namespace locus::trigger
