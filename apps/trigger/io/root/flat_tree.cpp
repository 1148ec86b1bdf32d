#include "io/root/flat_tree.hpp"

#include "io/root/container_leaf.hpp"
#include "io/root/record_reader.hpp"

namespace locus::trigger::io {
namespace {

class FlatBaskets final : public Baskets {
 public:
  FlatBaskets(RecordReader& records, FlatTreeIndex::Source const& source)
      : records_(records), source_(source) {}

  Cuts const& cuts() const override { return source_.cuts; }

  Basket load(int index) override {
    if (index == std::ssize(source_.positions)) return source_.inner;
    records_.read(source_.positions[index], source_.sizes[index], record_);
    return Basket::parse(record_.data<char>(), static_cast<std::int64_t>(record_.bytes()));
  }

 private:
  RecordReader& records_;
  FlatTreeIndex::Source const& source_;
  Buffer record_{std::pmr::get_default_resource()};
};

class FlatTree final : public Tree {
 public:
  FlatTree(std::string const& path, std::shared_ptr<FlatTreeIndex const> index)
      : records_(path), index_(std::move(index)) {}

  std::int64_t entries() const override { return index_->entries; }

  std::vector<TreeLeaf> leaves() const override {
    std::vector<TreeLeaf> leaves;
    for (int place = 0; place < std::ssize(index_->sources); ++place) {
      auto const& source = index_->sources[place];
      if (source.class_name.empty()) {
        add_leaf_list(source.name, place, source.leaves, nullptr, leaves);
        continue;
      }
      leaves.push_back(container_leaf(source.class_name));
      leaves.back().branch.name = source.name;
      leaves.back().source = place;
    }
    return leaves;
  }

  std::unique_ptr<Baskets> baskets(int source) override {
    return std::make_unique<FlatBaskets>(records_, index_->sources.at(source));
  }

 private:
  RecordReader records_;
  std::shared_ptr<FlatTreeIndex const> index_;
};

}  // namespace

std::shared_ptr<FlatTreeIndex> index_flat_tree(std::string const& path, RootKey const& key) {
  Buffer record(std::pmr::get_default_resource());
  RecordReader(path).read(key.position, key.stored_bytes, record);
  try {
    return std::make_shared<FlatTreeIndex>(std::string(record.data<char>(), record.bytes()));
  } catch (NotFlat const&) {
    return nullptr;
  }
}

std::unique_ptr<Tree> open_flat_tree(std::string const& path, std::shared_ptr<FlatTreeIndex const> index) {
  return std::make_unique<FlatTree>(path, std::move(index));
}

}  // namespace locus::trigger::io
