#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleWriteOptions.hxx>
#include <ROOT/RNTupleWriter.hxx>

#include <algorithm>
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

/// Columns as the records that ROOT takes: the event values, or the objects of one collection.
struct Records {
  std::vector<WrittenColumn const*> members;
  std::vector<std::size_t> member_offsets;
  std::size_t record_bytes = 0;
  /// Those of some events, and of the one being filled.
  std::vector<char> transposed, current;

  void add_member(WrittenColumn const& column) {
    std::size_t const width = width_of(column.type);
    members.push_back(&column);
    member_offsets.push_back((record_bytes + width - 1) / width * width);
    record_bytes = member_offsets.back() + width;
  }

  void transpose(Batch const& batch, std::int32_t first, std::int32_t end) {
    if (members.empty()) return;
    std::size_t const count = members[0]->first(batch, end) - members[0]->first(batch, first);
    std::size_t const stride = record_bytes;
    transposed.resize(count * stride);
    for (std::size_t m = 0; count > 0 && m < members.size(); ++m) {
      char const* const from = members[m]->bytes(batch, first);
      char* const to = transposed.data() + member_offsets[m];
      with_type(members[m]->type, [=](auto zero) {
        for (std::size_t i = 0; i < count; ++i)
          std::memcpy(to + i * stride, from + i * sizeof zero, sizeof zero);
      });
    }
  }

  /// Makes `event` the current one. Those transposed begin with `first`.
  void select(Batch const& batch, std::int32_t first, std::int32_t event) {
    if (members.empty()) return;
    auto const start = [&](std::int32_t one) {
      return transposed.data() +
             record_bytes * (members[0]->first(batch, one) - members[0]->first(batch, first));
    };
    current.resize(start(event + 1) - start(event));
    std::copy(start(event), start(event + 1), current.begin());
  }
};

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
        values_.add_member(column);
      }
    }
    for (auto& [index, collection] : collections_) add_collection(*model, index, collection);

    ROOT::RNTupleWriteOptions options;
    options.SetCompression(root_compression);
    options.SetUseImplicitMT(ROOT::RNTupleWriteOptions::EImplicitMT::kOff);
    options.SetApproxZippedClusterSize(32 << 20);
    writer_ = ROOT::RNTupleWriter::Recreate(std::move(model), "Events", file.temporary_name(), options);
    entry_ = writer_->GetModel().CreateBareEntry();
    values_.current.resize(values_.record_bytes);
    for (std::size_t m = 0; m < values_.members.size(); ++m)
      entry_->BindRawPtr<void>(values_.members[m]->name, &values_.current[values_.member_offsets[m]]);
    for (auto& [index, collection] : collections_)
      entry_->BindRawPtr<void>(name_of_collection(index), &collection.current);
  }

  ~NTupleWriter() override {
    RootMessages const messages;
    entry_.reset();
    writer_.reset();
  }

  void write(Batch const& batch) override {
    with_root("", [&] {
      for (std::int32_t first = 0; first < batch.events; first += events_at_once) {
        std::int32_t const end = std::min(batch.events, first + events_at_once);
        values_.transpose(batch, first, end);
        for (auto& [index, collection] : collections_) collection.transpose(batch, first, end);
        for (std::int32_t event = first; event < end; ++event) {
          values_.select(batch, first, event);
          for (auto& [index, collection] : collections_) collection.select(batch, first, event);
          writer_->Fill(*entry_);
        }
      }
    });
  }

  void finish() override {
    with_root("", [&] { writer_->CommitDataset(); });
  }

 private:
  static constexpr std::int32_t events_at_once = 128;

  static std::string name_of_collection(int index) { return "_collection" + std::to_string(index); }

  static void add_collection(ROOT::RNTupleModel& model, int index, Records& collection) {
    std::string const whole = name_of_collection(index);
    std::vector<std::unique_ptr<ROOT::RFieldBase>> fields;
    fields.reserve(collection.members.size());
    for (auto const* member : collection.members) fields.push_back(number_field(member->name, member->type));
    auto record = std::make_unique<ROOT::RRecordField>("_0", std::move(fields));
    collection.member_offsets = record->GetOffsets();
    collection.record_bytes = record->GetValueSize();
    model.AddField(ROOT::RVectorField::CreateUntyped(whole, std::move(record)));

    for (auto const* member : collection.members) {
      auto const source = [&](std::string const& name) {
        return name == member->name ? whole : whole + "._0." + member->name;
      };
      auto list = std::make_unique<ROOT::RRVecField>(member->name, number_field("_0", member->type));
      model.AddProjectedField(std::move(list), source).ThrowOnError();
    }
  }

  Records values_;
  std::map<int, Records> collections_;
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
