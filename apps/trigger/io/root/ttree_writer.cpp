#include <TFile.h>
#include <TTree.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>

#include "io/input_file.hpp"
#include "io/output/format_writer.hpp"
#include "io/root/root_runtime.hpp"

namespace locus::trigger::io {
namespace {

/// Writes lists as NanoAOD does: `Muon_pt[nMuon]`.
class TreeWriter final : public FormatWriter {
 public:
  TreeWriter(OutputFile& file, WrittenColumns const& columns) : columns_(columns), leaves_(columns.size()) {
    start_root_interpreter();
    RootMessages const messages;
    TDirectory::TContext const keep_current_directory;
    std::string const name = file.temporary_name() + "?reproducible=events.root";
    file_ = std::make_unique<TFile>(name.c_str(), "RECREATE", "", root_compression);
    if (file_->IsZombie()) messages.fail("ROOT cannot create it");
    // Past its limit, ROOT would go on in a second file.
    TTree::SetMaxTreeSize(std::numeric_limits<Long64_t>::max());
    tree_ = new TTree("Events", "Events", 99, file_.get());
    tree_->SetAutoSave(0);
    tree_->SetAutoFlush(1 << 14);
    for (WrittenColumn const& column : columns) {
      std::string const dimension = column.collection < 0 ? "" : fmt::format("[{}]", counter_of(column).name);
      leaves_[column.slot].resize(1);
      branches_.push_back(add_branch(column.name, dimension, column.type, leaves_[column.slot].data()));
    }
    messages.check();
  }

  ~TreeWriter() override {
    RootMessages const messages;
    file_.reset();
  }

  void write(Batch const& batch) override {
    RootMessages const messages;
    for (std::int32_t event = 0; event < batch.events; ++event) {
      for (auto& [collection, counter] : counters_) {
        counter.value = counter.list->count(batch, event);
        if (counter.given != nullptr &&
            std::memcmp(counter.given->bytes(batch, event), &counter.value, 4) != 0) {
          throw Failure("branch '" + counter.name + "' is not the length of '" + counter.list->name + "'");
        }
      }
      for (WrittenColumn const& column : columns_) {
        std::size_t const bytes = std::size_t{1} * column.count(batch, event) * width_of(column.type);
        auto& leaf = leaves_[column.slot];
        if (bytes > leaf.size() * sizeof leaf[0]) {
          leaf.resize(bytes);
          branches_[column.slot]->SetAddress(leaf.data());
        }
        std::memcpy(leaf.data(), column.bytes(batch, event), bytes);
      }
      if (tree_->Fill() < 0) messages.fail("ROOT cannot fill the tree");
    }
    messages.check();
  }

  void finish() override {
    RootMessages const messages;
    file_->Write();
    file_->Close();
    if (file_->TestBit(TFile::kWriteError)) messages.fail("ROOT cannot write it");
    messages.check();
  }

 private:
  struct Counter {
    std::string name;
    WrittenColumn const* list = nullptr;
    /// The column that is this counter already, if there is one.
    WrittenColumn const* given = nullptr;
    std::int32_t value = 0;
  };

  TBranch* add_branch(std::string const& name, std::string const& dimension, ValueType type, void* address) {
    std::string const leaf = name + dimension + "/" + "OBbSsIiLlFD"[static_cast<int>(type)];
    TBranch* branch = tree_->Branch(name.c_str(), address, leaf.c_str(), 1 << 17);
    if (branch == nullptr) throw Failure("a TTree cannot have a branch '" + name + "'");
    return branch;
  }

  Counter const& counter_of(WrittenColumn const& list) {
    Counter& counter = counters_[list.collection];
    if (counter.list != nullptr) return counter;
    counter.list = &list;
    for (counter.name = fmt::format("n{}", list.name.substr(0, list.name.find('_')));; counter.name += '_') {
      auto const given = std::ranges::find(columns_, counter.name, &WrittenColumn::name);
      if (given == columns_.end() && tree_->GetBranch(counter.name.c_str()) == nullptr) break;
      if (given != columns_.end() && can_count(*given, list)) {
        counter.given = &*given;
        return counter;
      }
    }
    add_branch(counter.name, "", ValueType::int32, &counter.value);
    return counter;
  }

  bool can_count(WrittenColumn const& column, WrittenColumn const& list) const {
    bool const is_taken =
        std::ranges::any_of(counters_, [&](auto& other) { return other.second.given == &column; });
    return !is_taken && column.slot < list.slot && column.collection < 0 &&
           (column.type == ValueType::int32 || column.type == ValueType::uint32);
  }

  WrittenColumns const& columns_;
  std::vector<std::vector<std::uint64_t>> leaves_;
  std::map<int, Counter> counters_;
  std::vector<TBranch*> branches_;
  std::unique_ptr<TFile> file_;
  TTree* tree_ = nullptr;
};

}  // namespace

std::unique_ptr<FormatWriter> write_ttree(OutputFile& file, WrittenColumns const& columns) {
  return std::make_unique<TreeWriter>(file, columns);
}

}  // namespace locus::trigger::io
