#include "engine/selector.hpp"

#include "engine/backend.hpp"
#include "engine/chunks.hpp"
#include "engine/kernel.hpp"
#include "engine/staging.hpp"

#include <algorithm>
#include <utility>

namespace locus::trigger {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
constexpr bool on_host = is_host_space<Space>;

constexpr int teams_per_multiprocessor = 4;

Processor processor_of(Space const& space) {
  constexpr std::size_t gibibyte = std::size_t{1} << 30U;
  if (on_host) return {space.concurrency(), 2048, 2048, 1024, 2 * gibibyte};
  // A GPU's concurrency is 2048 threads for each multiprocessor.
  return {std::max(space.concurrency() / 2048, 1) * teams_per_multiprocessor, 2048, 16384, 16384,
          4 * gibibyte};
}

}  // namespace

class Selector::State {
 public:
  explicit State(Program const& program) : program_(program) {
    launch_.instruction_count = static_cast<int>(program.instructions.size());
    launch_.columns = static_cast<int>(program.request.columns.size());
    launch_.lines = static_cast<int>(program.objects.size());
    launch_.finds_best = program.finds_best;
    launch_.instructions = send(program.instructions, instructions_);
  }

  // After an exception, a copy may still be reading the batches.
  ~State() { space_.fence(); }

  void load(std::vector<PlacedBatch> const& batches) {
    teams_ = share_out(program_, processor_of(space_), batches, send_columns(batches), chunks_, launch_);
    launch_.workspaces = workspaces_.reserve(teams_ * launch_.layout.end);
    launch_.chunks = send(chunks_, sent_chunks_);
    launch_.chunk_count = static_cast<int>(chunks_.size());
    events_ = 0;
    for (PlacedBatch const& placed : batches) events_ += placed.batch->events;
    launch_.totals = totals_.reserve(total_count());
    if (!program_.finds_best) return;
    launch_.best = best_.reserve(events_ * launch_.lines);
    launch_.best_offsets = best_offsets_.reserve(best_offset_count());
  }

  void start() {
    std::fill_n(totals_.host(total_count()), total_count(), 0);
    totals_.send(space_, total_count());
    constexpr int threads = Team<Space>::threads;
    constexpr int lanes = Team<Space>::lanes;
    using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<threads * lanes, teams_per_multiprocessor>>;
    Policy policy(space_, teams_, threads, lanes);
    policy.set_scratch_size(0, Kokkos::PerTeam(Team<Space>::scratch_bytes + sizeof(Int)));
    Kokkos::parallel_for("locus::trigger::select", policy, Kernel<Space>{launch_});
    started_ = true;
  }

  void collect(Result& result) {
    if (!std::exchange(started_, false)) return;
    auto const* const totals = totals_.fetch(space_, total_count());
    result.events += events_;
    result.accepted += static_cast<Int>(totals[accepted_events]);
    for (int line = 0; line < launch_.lines; ++line) {
      result.lines[line].passed += static_cast<Int>(totals[first_line_total + 2 * line]);
      result.lines[line].candidates += static_cast<Int>(totals[first_line_total + 2 * line + 1]);
    }
    if (!program_.finds_best) return;
    BestCandidate const* const best = best_.fetch(space_, totals[best_rows_written]);
    Int const* const offsets = best_offsets_.fetch(space_, best_offset_count());
    backend::on_host_threads(launch_.lines, [&](int line) {
      auto& rows = result.lines[line].best;
      for (std::size_t at = line; at < best_offset_count(); at += launch_.lines + 1)
        rows.insert(rows.end(), best + offsets[at], best + offsets[at + 1]);
    });
  }

 private:
  std::size_t total_count() const { return first_line_total + std::size_t{2} * launch_.lines; }
  std::size_t best_offset_count() const { return chunks_.size() * (launch_.lines + 1); }

  template <class T>
  T const* send(std::vector<T> const& values, Mirrored<T>& to) {
    std::copy(values.begin(), values.end(), to.host(values.size()));
    return to.send(space_, values.size());
  }

  ColumnSource const* send_columns(std::vector<PlacedBatch> const& batches) {
    std::size_t bytes = 0;
    for (PlacedBatch const& placed : batches) {
      for (Batch::Column const& column : placed.batch->columns) bytes += aligned(column.values.bytes());
      for (Buffer const& offsets : placed.batch->offsets) bytes += aligned(offsets.bytes());
    }
    char* free = on_host ? nullptr : columns_.reserve(bytes);
    auto const place = [&](Buffer const& buffer) -> void const* {
      if (on_host) return buffer.data<char>();
      start_copy<Space::memory_space, Kokkos::HostSpace>(space_, free, buffer.data<char>(), buffer.bytes());
      return std::exchange(free, free + aligned(buffer.bytes()));
    };

    sources_.clear();
    for (PlacedBatch const& placed : batches) {
      Batch const& batch = *placed.batch;
      std::size_t const first_column = sources_.size();
      std::size_t const first_collection = first_column + batch.columns.size();
      for (Batch::Column const& column : batch.columns)
        sources_.push_back({place(column.values), column.type, nullptr});
      for (Buffer const& offsets : batch.offsets)
        sources_.push_back({nullptr, {}, static_cast<Row const*>(place(offsets))});
      for (std::size_t column = 0; column < batch.columns.size(); ++column)
        if (int const collection = program_.request.columns[column].collection; collection >= 0)
          sources_[first_column + column].offsets = sources_[first_collection + collection].offsets;
    }
    return send(sources_, sent_sources_);
  }

  Program const& program_;
  Space const space_ = another_instance(Space());
  Launch launch_{};
  std::vector<Chunk> chunks_;
  std::vector<ColumnSource> sources_;
  Int events_ = 0;
  int teams_ = 1;
  bool started_ = false;

  Scratch<Space::memory_space> columns_, workspaces_;
  Mirrored<Instruction> instructions_;
  Mirrored<ColumnSource> sent_sources_;
  Mirrored<Chunk> sent_chunks_;
  Mirrored<unsigned long long> totals_;
  Mirrored<BestCandidate> best_;
  Mirrored<Int> best_offsets_;
};

Selector::Selector(Program const& program) : state_(std::make_unique<State>(program)) {}
Selector::~Selector() = default;

void Selector::load(std::vector<PlacedBatch> const& batches) { state_->load(batches); }
void Selector::start() { state_->start(); }
void Selector::collect(Result& result) { state_->collect(result); }

}  // namespace locus::trigger
