#pragma once

#include "plan/program.hpp"

#include <locus/trigger/result.hpp>

#include <deque>
#include <memory>
#include <vector>

namespace locus::trigger {

/// A batch, and the place of its first event in the run.
struct PlacedBatch {
  Batch const* batch;
  std::int64_t position;
};

/// Runs a program on Kokkos's default execution space. Each selector has an instance of its own, so on a
/// GPU one can copy while another computes. It allocates only when it meets more than it has seen.
class Selector {
 public:
  /// `program` must outlive it.
  explicit Selector(Program const& program);
  ~Selector();

  /// Starts to copy the batches to where the kernel runs. They must stay as they are until `collect`.
  void load(std::vector<PlacedBatch> const& batches);
  /// Starts the kernel on what was loaded last.
  void start();
  /// Waits for what was started, if anything, and adds its counts and best candidates to `result`.
  void collect(Result& result);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Selectors that take rounds of batches in turn. On a GPU there are several, so that one round is read
/// and copied while an earlier one is selected.
class SelectorRing {
 public:
  explicit SelectorRing(Program const& program);

  std::size_t size() const { return selectors_.size(); }
  /// Waits for the selector whose turn it is, and returns its number. Its last batches are then free.
  std::size_t make_room(Result& result);
  void start(std::vector<PlacedBatch> const& batches);
  void finish(Result& result);

 private:
  std::deque<Selector> selectors_;
  std::size_t turn_ = 0;
};

}  // namespace locus::trigger
