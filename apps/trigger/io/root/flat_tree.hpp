#pragma once

#include "io/root/flat_tree_index.hpp"

namespace locus::trigger::io {

/// Null unless the tree is flat. Throws if its record is damaged.
std::shared_ptr<FlatTreeIndex> index_flat_tree(std::string const& path, RootKey const& key);

/// Reads a flat tree's baskets without a TFile. That would start ROOT's interpreter, which takes as
/// long as reading a million events, and ten times the memory.
std::unique_ptr<Tree> open_flat_tree(std::string const& path, std::shared_ptr<FlatTreeIndex const> index);

}  // namespace locus::trigger::io
