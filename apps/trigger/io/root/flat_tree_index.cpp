// The members are those of ROOT's TTree (versions 19 and 20), TBranch (12 and 13), TLeaf and TBasket.
#include "io/root/flat_tree_index.hpp"

#include "io/root/object_cursor.hpp"

namespace locus::trigger::io {
namespace {

void require(bool is_supported) {
  if (!is_supported) throw NotFlat();
}

void check(bool is_sound) {
  if (!is_sound) throw Failure("damaged: the tree's list of branches and baskets is not sound");
}

class FlatTreeParser {
 public:
  explicit FlatTreeParser(std::string_view record) : in_(record) {}

  void read_tree(FlatTreeIndex& tree) {
    RootKey const key(in_);
    in_.skip_to(key.header_bytes);
    if (key.type != "TTree") in_.enter();  // a TNtuple begins with its base class
    int const version = in_.enter().version;
    require(version == 19 || version == 20);
    for (int base = 0; base < 4; ++base) in_.skip_object();
    tree.entries = in_.next<std::int64_t>();
    in_.take(56);  // from fTotBytes to fDefaultEntryOffsetLen
    auto const cluster_ranges = in_.next<std::int32_t>();
    in_.take(48);  // from fMaxEntries to fEstimate
    numbers<std::int64_t>(cluster_ranges, 0);
    numbers<std::int64_t>(cluster_ranges, 0);
    if (version >= 20) in_.skip_object();  // fIOFeatures
    for (int count = in_.array(); count > 0; --count) {
      auto const branch = in_.pointer();
      bool const has_class = branch.type == "TBranchElement";
      require(has_class || branch.type == "TBranch");
      if (has_class) in_.enter();
      tree.sources.push_back(read_branch());
      if (has_class) tree.sources.back().class_name = in_.text();
      in_.skip_to(branch.end);
    }
  }

 private:
  /// The first `kept` of an array of `size` numbers.
  template <class Integer>
  std::vector<Integer> numbers(std::int64_t size, int kept) {
    if (in_.next<std::int8_t>() == 0) size = 0;
    check(kept >= 0 && kept <= size);
    char const* bytes = in_.take(size * static_cast<int>(sizeof(Integer))).data();
    std::vector<Integer> values(kept);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = from_big_endian<Integer>(bytes + i * sizeof(Integer));
    return values;
  }

  FlatTreeIndex::Source read_branch() {
    FlatTreeIndex::Source source;
    int const version = in_.enter().version;
    require(version == 12 || version == 13);
    source.name = in_.named().first;
    in_.skip_object();  // TAttFill
    in_.take(12);       // fCompress, fBasketSize, fEntryOffsetLen
    auto const written = in_.next<std::int32_t>();
    auto const entries = in_.next<std::int64_t>();
    if (version >= 13) {
      // With an I/O feature on, baskets lack their tables.
      in_.skip_to(in_.enter().end - 1);
      require(in_.next<std::uint8_t>() == 0);
    }
    in_.take(4);  // fOffset
    auto const room = in_.next<std::int32_t>();
    require(written < room);
    in_.take(36);  // from fSplitLevel to fZipBytes
    require(in_.array() == 0);
    for (int count = in_.array(); count > 0; --count) {
      auto const leaf = leaves_.find(read_leaf());
      check(leaf != leaves_.end());
      source.leaves.push_back(leaf->second);
    }
    for (int index = 0, count = in_.array(); index < count; ++index) {
      auto const basket = in_.pointer();
      if (index == written && entries > 0 && basket.type == "TBasket") source.inner = read_basket();
      in_.skip_to(basket.end);
    }
    source.sizes = numbers<std::int32_t>(room, written);
    source.cuts = numbers<std::int64_t>(room, written + 1);
    source.positions = numbers<std::int64_t>(room, written);
    require(in_.text().empty());  // no baskets in another file
    require(std::ranges::count(source.positions, 0) == 0);
    require(source.cuts.back() + source.inner.entries == entries);
    if (source.inner.entries > 0) source.cuts.push_back(entries);
    return source;
  }

  /// Returns the identity of the leaf, or 0 for none.
  std::int64_t read_leaf(int depth = 0) {
    auto const pointer = in_.pointer();
    if (pointer.type.empty()) return pointer.identity;
    check(depth < 2);
    LeafDeclaration leaf;
    leaf.class_name = pointer.type;
    require(pointer.type.size() == std::size("TLeaf") || pointer.type == "TLeafElement");  // no packed floats
    in_.enter();
    require(in_.enter().version == 2);
    std::tie(leaf.name, leaf.title) = in_.named();
    leaf.length = in_.next<std::int32_t>();
    in_.take(9);  // fLenType, fOffset, fIsRange
    leaf.is_unsigned = in_.next<std::int8_t>() != 0;
    if (std::int64_t const counter = read_leaf(depth + 1); counter != 0)
      leaf.counter = std::to_string(counter);
    in_.skip_to(pointer.end);
    leaves_[pointer.identity] = std::move(leaf);
    return pointer.identity;
  }

  Basket read_basket() {
    Basket basket;
    basket.begin = RootKey(in_).header_bytes;
    in_.take(6);                             // the version, fBufferSize
    require(in_.next<std::int32_t>() >= 0);  // no I/O features
    basket.entries = in_.next<std::int32_t>();
    basket.end = in_.next<std::int32_t>();
    int const contents = in_.next<std::uint8_t>();
    if (basket.entries == 0) return {};
    constexpr int bytes_and_table = 11;
    constexpr int bytes_only = 12;
    require((contents == bytes_and_table || contents == bytes_only) && basket.entries > 0 &&
            basket.begin >= 0);
    if (contents == bytes_and_table) {
      check(in_.next<std::int32_t>() == basket.entries);
      basket.table = in_.take(4 * basket.entries).data();
    }
    basket.bytes = in_.take(basket.end).data();
    return basket;
  }

  ObjectCursor in_;
  std::map<std::int64_t, LeafDeclaration> leaves_;
};

}  // namespace

FlatTreeIndex::FlatTreeIndex(std::string tree_record) : record(std::move(tree_record)) {
  FlatTreeParser(record).read_tree(*this);
}

}  // namespace locus::trigger::io
