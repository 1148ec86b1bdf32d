#include "engine/backend.hpp"
#include "engine/selector.hpp"

namespace locus::trigger {

SelectorRing::SelectorRing(Program const& program) {
  while (size() < (backend::is_gpu() ? 3U : 1U)) selectors_.emplace_back(program);
}

std::size_t SelectorRing::make_room(Result& result) {
  selectors_[turn_].collect(result);
  return turn_;
}

void SelectorRing::start(std::vector<PlacedBatch> const& batches) {
  selectors_[turn_].load(batches);
  selectors_[turn_].start();
  turn_ = (turn_ + 1) % size();
}

void SelectorRing::finish(Result& result) {
  for (std::size_t i = 0; i < size(); ++i) selectors_[(turn_ + i) % size()].collect(result);
}

}  // namespace locus::trigger
