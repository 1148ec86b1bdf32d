#pragma once

#include "io/root/leaf_list.hpp"

namespace locus::trigger::io {

struct NotFlat : std::exception {};

/// The branches and baskets of a flat tree: one without split objects, such as NanoAOD.
struct FlatTreeIndex {
  struct Source {
    std::string name;
    std::vector<LeafDeclaration> leaves;
    /// In place of the leaves: the class of its objects, such as `vector<float>`.
    std::string class_name;
    Cuts cuts;
    /// Where the baskets lie in the file.
    std::vector<std::int64_t> positions;
    std::vector<std::int32_t> sizes;
    /// The last basket, if it is stored inside the tree; it points into `record`.
    Basket inner;
  };

  /// Reads the decompressed record of a TTree, key and all. Throws NotFlat unless the tree is flat
  /// and of the class versions known here, and a Failure if the record is damaged.
  explicit FlatTreeIndex(std::string tree_record);

  std::string record;
  std::int64_t entries = 0;
  std::vector<Source> sources;
};

}  // namespace locus::trigger::io
