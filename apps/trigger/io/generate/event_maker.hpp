#pragma once

#include <locus/trigger/generate.hpp>

#include "io/generate/collision.hpp"

namespace locus::trigger::io {

/// Makes collisions and records them as NanoAOD's branches.
class EventMaker {
 public:
  /// Throws an Error for options out of range.
  explicit EventMaker(GenerateOptions const& options);

  Schema const& schema() const { return schema_; }
  /// All the branches.
  ColumnRequest const& columns() const { return columns_; }

  /// Fills `batch` with the next block of events. False when there are no more.
  bool next(Batch& batch);

 private:
  GenerateOptions const& options_;
  Schema schema_;
  ColumnRequest columns_;
  Collision collision_;
  std::int64_t made_ = 0;
};

}  // namespace locus::trigger::io
