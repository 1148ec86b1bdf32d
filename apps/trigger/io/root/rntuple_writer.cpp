#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleWriteOptions.hxx>
#include <ROOT/RNTupleWriter.hxx>

#include <cstring>
#include <map>

#include "io/output/format_writer.hpp"
#include "io/root/rntuple_failure.hpp"
#include "io/root/rntuple_leaves.hpp"

namespace locus::trigger::io {
namespace {

std::unique_ptr<ROOT::RFieldBase> number_field(std::string const& name, ValueType type) {
  return ROOT::RFieldBase::Create(name, std::string(rntuple_type_names.at(static_cast<int>(type)))).Unwrap();
}

/// Writes a collection as ROOT's importer does: one list of records, so that the offsets are stored
/// once, and each member projected as a list of its own.
class NTupleWriter final : public FormatWriter {
 public:
  NTupleWriter(OutputFile& file, WrittenColumns const& columns, std::string const& record) {
    auto model = ROOT::RNTupleModel::CreateBare();
    model->SetDescription(record);
    for (WrittenColumn const& column : columns) {
      if (column.collection >= 0) {
        collections_[column.collection].members.push_back(&column);
      } else {
        model->AddField(number_field(column.name, column.type));
        values_[&column] = 0;
      }
    }
    for (auto& [index, collection] : collections_) add_collection(*model, index, collection);

    ROOT::RNTupleWriteOptions options;
    options.SetCompression(root_compression);
    options.SetUseImplicitMT(ROOT::RNTupleWriteOptions::EImplicitMT::kOff);
    options.SetApproxZippedClusterSize(32 << 20);
    writer_ = ROOT::RNTupleWriter::Recreate(std::move(model), "Events", file.temporary_name(), options);
    entry_ = writer_->GetModel().CreateBareEntry();
    for (auto& [column, value] : values_) entry_->BindRawPtr<void>(column->name, &value);
    for (auto& [index, collection] : collections_)
      entry_->BindRawPtr<void>(collection.name, &collection.records);
  }

  ~NTupleWriter() override {
    RootMessages const messages;
    entry_.reset();
    writer_.reset();
  }

  void write(Batch const& batch) override {
    with_root("", [&] {
      for (std::int32_t event = 0; event < batch.events; ++event) {
        for (auto& [column, value] : values_)
          std::memcpy(&value, column->bytes(batch, event), width_of(column->type));
        for (auto& [index, collection] : collections_) gather(collection, batch, event);
        writer_->Fill(*entry_);
      }
    });
  }

  void finish() override {
    with_root("", [&] { writer_->CommitDataset(); });
  }

 private:
  struct Collection {
    std::string name;
    std::vector<WrittenColumn const*> members;
    std::vector<std::size_t> member_offsets;
    std::size_t record_bytes = 0;
    std::vector<char> records;
  };

  static void add_collection(ROOT::RNTupleModel& model, int index, Collection& collection) {
    collection.name = "_collection" + std::to_string(index);
    std::vector<std::unique_ptr<ROOT::RFieldBase>> fields;
    fields.reserve(collection.members.size());
    for (auto const* member : collection.members) fields.push_back(number_field(member->name, member->type));
    auto record = std::make_unique<ROOT::RRecordField>("_0", std::move(fields));
    collection.member_offsets = record->GetOffsets();
    collection.record_bytes = record->GetValueSize();
    model.AddField(ROOT::RVectorField::CreateUntyped(collection.name, std::move(record)));

    for (auto const* member : collection.members) {
      auto const source = [&](std::string const& name) {
        return name == member->name ? collection.name : collection.name + "._0." + member->name;
      };
      auto list = std::make_unique<ROOT::RRVecField>(member->name, number_field("_0", member->type));
      model.AddProjectedField(std::move(list), source).ThrowOnError();
    }
  }

  static void gather(Collection& collection, Batch const& batch, std::int32_t event) {
    std::size_t const count = collection.members[0]->count(batch, event);
    collection.records.resize(count * collection.record_bytes);
    for (std::size_t m = 0; count > 0 && m < collection.members.size(); ++m) {
      char const* from = collection.members[m]->bytes(batch, event);
      char* to = collection.records.data() + collection.member_offsets[m];
      with_type(collection.members[m]->type, [&](auto zero) {
        for (std::size_t i = 0; i < count; ++i) {
          std::memcpy(to + i * collection.record_bytes, from + i * sizeof zero, sizeof zero);
        }
      });
    }
  }

  std::map<WrittenColumn const*, std::uint64_t> values_;
  std::map<int, Collection> collections_;
  std::unique_ptr<ROOT::RNTupleWriter> writer_;
  std::unique_ptr<ROOT::REntry> entry_;
};

}  // namespace

std::unique_ptr<FormatWriter> write_rntuple(OutputFile& file, WrittenColumns const& columns,
                                            WriteOptions const& options) {
  start_root_interpreter();
  return with_root("", [&] { return std::make_unique<NTupleWriter>(file, columns, options.record); });
}

}  // namespace locus::trigger::io
