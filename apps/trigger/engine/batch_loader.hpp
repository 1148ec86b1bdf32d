#pragma once

#include "engine/chunks.hpp"
#include "engine/outcome.hpp"
#include "engine/staging.hpp"

#include <locus/trigger/error.hpp>

#include <utility>

namespace locus::trigger {

static_assert(Buffer::slack >= register_slack * sizeof(Word));

/// Brings a round's columns to where the kernel runs: those of the file, and those that compiled lines
/// compute.
template <class Space>
class BatchLoader {
 public:
  /// Starts the copies. What it returns has no outputs yet.
  std::vector<LoadedBatch> load(Space const& space, Sources const& sources,
                                std::vector<PlacedBatch> const& batches) {
    // A dry run finds how much memory it takes.
    free_ = nullptr;
    taken_ = 0;
    place(space, sources, batches);
    free_ = memory_.reserve(std::exchange(taken_, 0) + Buffer::slack);
    std::vector<LoadedBatch> loaded = place(space, sources, batches);
    ColumnSource const* const sent = sent_sources_.send(space, sources_);
    for (std::size_t i = 0; i < loaded.size(); ++i)
      loaded[i].whole.sources = sent + i * (sources.columns.size() + sources.collections.size());
    return loaded;
  }

  /// Starts the functors of the compiled lines.
  void compute(Space const& space) const {
    for (auto const& [line, job] : jobs_)
      line.first->start(&space, line.second, job.end, job.passes, job.scores);
  }

 private:
  struct Job {
    Int end = 0;
    std::uint8_t* passes = nullptr;
    double* scores = nullptr;
  };

  std::vector<LoadedBatch> place(Space const& space, Sources const& sources,
                                 std::vector<PlacedBatch> const& batches) {
    std::vector<LoadedBatch> loaded;
    sources_.clear();
    jobs_.clear();
    compiled_offsets_.clear();
    for (PlacedBatch const& placed : batches) {
      Batch const& batch = *placed.batch;
      LoadedBatch& next =
          loaded.emplace_back(LoadedBatch{{nullptr, {}, placed.position, 0, batch.events}, {}});
      std::size_t const first_column = sources_.size();
      sources_.resize(first_column + sources.columns.size());
      for (Sources::Source const& collection : sources.collections) {
        Row const* const offsets = collection.compiled.line != nullptr
                                       ? offsets_of(*collection.compiled.line, placed)
                                       : batch.offsets[collection.requested].data<Row>();
        next.offsets.push_back(offsets);
        sources_.push_back({nullptr, {}, copy(space, offsets, sizeof(Row) * (batch.events + 1))});
      }
      for (std::size_t i = 0; i < sources.columns.size(); ++i) {
        Sources::Source const& column = sources.columns[i];
        ColumnSource& source = sources_[first_column + i];
        if (column.compiled.line != nullptr) {
          source = computed(column.compiled, placed);
        } else {
          auto const& [type, values] = batch.columns[column.requested];
          source = {copy(space, values.data<char>(), values.bytes()), type, nullptr};
        }
        if (column.collection >= 0)
          source.offsets = sources_[first_column + sources.columns.size() + column.collection].offsets;
      }
    }
    return loaded;
  }

  char* take(std::size_t bytes) {
    std::size_t const first = std::exchange(taken_, taken_ + aligned(bytes));
    return free_ != nullptr ? free_ + first : nullptr;
  }

  template <class T>
  T const* copy(Space const& space, T const* values, std::size_t bytes) {
    if (is_host_space<Space>) return values;
    char* const twin = take(bytes);
    if (twin != nullptr)
      start_copy<typename Space::memory_space, Kokkos::HostSpace>(
          space, twin, reinterpret_cast<char const*>(values), bytes);
    return reinterpret_cast<T const*>(twin);
  }

  static Row candidates_in(CompiledLine const& line, Int begin, Int end) {
    Int const count = line.candidates_before(end) - line.candidates_before(begin);
    if (count > INT32_MAX)
      throw Error("a compiled line has 2^31 candidates in one batch: lower the batch size");
    return static_cast<Row>(count);
  }

  Row const* offsets_of(CompiledLine const& line, PlacedBatch const& placed) {
    std::vector<Row>& offsets = compiled_offsets_.emplace_back(placed.batch->events + 1);
    for (Row event = 0; free_ != nullptr && event <= placed.batch->events; ++event)
      offsets[event] = candidates_in(line, placed.position, placed.position + event);
    return offsets.data();
  }

  ColumnSource computed(CompiledBranch const& branch, PlacedBatch const& placed) {
    Job& job = jobs_[{branch.line, placed.position}];
    job.end = placed.position + placed.batch->events;
    std::size_t const count = candidates_in(*branch.line, placed.position, job.end);
    if (branch.is_score)
      return {job.scores = reinterpret_cast<double*>(take(count * sizeof(double))), ValueType::float64,
              nullptr};
    return {job.passes = reinterpret_cast<std::uint8_t*>(take(count)), ValueType::boolean, nullptr};
  }

  Scratch<typename Space::memory_space> memory_;
  char* free_ = nullptr;
  std::size_t taken_ = 0;
  std::vector<ColumnSource> sources_;
  Mirrored<ColumnSource> sent_sources_;
  std::vector<std::vector<Row>> compiled_offsets_;
  /// By line and first position.
  std::map<std::pair<CompiledLine const*, Int>, Job> jobs_;
};

}  // namespace locus::trigger
