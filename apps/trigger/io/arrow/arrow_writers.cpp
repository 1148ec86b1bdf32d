#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_builders.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/writer.h>

#include "io/arrow/arrow_leaves.hpp"
#include "io/arrow/arrow_status.hpp"
#include "io/formats.hpp"
#include "io/output/format_writer.hpp"

namespace locus::trigger::io {
namespace {

/// Hands Arrow's bytes to an OutputFile. Arrow writes from destructors too, so a failure is not
/// thrown through it but kept for `rethrow`.
class Sink final : public arrow::io::OutputStream {
 public:
  explicit Sink(OutputFile& file) : file_(file) {}

  arrow::Status Write(void const* bytes, std::int64_t count) override {
    position_ += count;
    try {
      if (!failure_ && is_wanted)
        file_.write({static_cast<char const*>(bytes), static_cast<std::size_t>(count)});
    } catch (...) {
      failure_ = std::current_exception();
    }
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// Cleared on giving up, so that a pipe gets no footer that would make a part look whole.
  bool is_wanted = true;

 private:
  OutputFile& file_;
  std::int64_t position_ = 0;
  std::exception_ptr failure_;
};

std::shared_ptr<arrow::Schema> arrow_schema(WrittenColumns const& columns, std::string const& record) {
  arrow::FieldVector fields;
  for (WrittenColumn const& column : columns) {
    auto type = arrow_type(column.type);
    if (column.collection >= 0) type = arrow::list(arrow::field("element", type, false));
    fields.push_back(arrow::field(column.name, type, false));
  }
  return arrow::schema(fields, record.empty() ? nullptr : arrow::key_value_metadata({record_key}, {record}));
}

std::shared_ptr<arrow::ArrayData> arrow_column(WrittenColumn const& column, Batch const& batch,
                                               std::shared_ptr<arrow::DataType> const& type) {
  auto const borrow = [](Buffer const& buffer) {
    return arrow::Buffer::Wrap(buffer.data<char>(), buffer.bytes());
  };
  Buffer const& values = batch.columns[column.slot].values;
  auto const bytes =
      column.type != ValueType::boolean
          ? borrow(values)
          : value_of(arrow::internal::BytesToBits({values.data<std::uint8_t>(), values.bytes()}));
  auto flat =
      arrow::ArrayData::Make(arrow_type(column.type), column.first(batch, batch.events), {nullptr, bytes}, 0);
  if (column.collection < 0) return flat;
  return arrow::ArrayData::Make(type, batch.events, {nullptr, borrow(batch.offsets[column.collection])},
                                {flat}, 0);
}

void begin_unit(parquet::arrow::FileWriter& writer) { check(writer.NewBufferedRowGroup()); }
void begin_unit(arrow::ipc::RecordBatchWriter& /*writer*/) {}

template <class Writer>
class ArrowWriter final : public FormatWriter {
 public:
  template <class Open>
  ArrowWriter(OutputFile& file, WrittenColumns const& columns, WriteOptions const& options, Open const& open)
      : columns_(columns),
        schema_(arrow_schema(columns, options.record)),
        sink_(std::make_shared<Sink>(file)),
        writer_(value_of(open(sink_, schema_))) {}
  ~ArrowWriter() override { sink_->is_wanted = false; }

  void write(Batch const& batch) override {
    arrow::ArrayDataVector arrays;
    for (auto const& column : columns_)
      arrays.push_back(arrow_column(column, batch, schema_->field(column.slot)->type()));
    begin_unit(*writer_);
    check(writer_->WriteRecordBatch(*arrow::RecordBatch::Make(schema_, batch.events, std::move(arrays))));
    sink_->rethrow();
  }

  void finish() override {
    check(writer_->Close());
    sink_->rethrow();
  }

  /// The threads that the library's writer uses, if any.
  std::shared_ptr<arrow::internal::ThreadPool> pool;

 private:
  WrittenColumns const& columns_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<Sink> sink_;
  std::shared_ptr<Writer> writer_;
};

std::shared_ptr<parquet::WriterProperties> parquet_properties(WrittenColumns const& columns) {
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::ZSTD)->enable_page_checksum();
  for (WrittenColumn const& column : columns) {
    std::string const path = column.name + (column.collection >= 0 ? ".list.element" : "");
    // Readers skip row groups by the ranges of event values, such as runs. Other ranges only cost time.
    if (column.collection >= 0 || column.type == ValueType::boolean) properties.disable_statistics(path);
    if (column.type == ValueType::float32 || column.type == ValueType::float64)
      properties.disable_dictionary(path)->encoding(path, parquet::Encoding::BYTE_STREAM_SPLIT);
    else if (column.collection < 0 &&
             width_of(column.type) == 8)  // Such as event numbers, which mostly rise.
      properties.disable_dictionary(path)->encoding(path, parquet::Encoding::DELTA_BINARY_PACKED);
  }
  return properties.build();
}

}  // namespace

std::unique_ptr<FormatWriter> write_parquet(OutputFile& file, WrittenColumns const& columns,
                                            WriteOptions const& options) {
  parquet::ArrowWriterProperties::Builder threads;
  std::shared_ptr<arrow::internal::ThreadPool> pool;
  if (options.threads > 1) {
    pool = value_of(arrow::internal::ThreadPool::Make(options.threads));
    threads.set_use_threads(true)->set_executor(pool.get());
  }
  auto writer = std::make_unique<ArrowWriter<parquet::arrow::FileWriter>>(
      file, columns, options, [&](auto& sink, auto& schema) {
        auto opened = parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(), sink,
                                                       parquet_properties(columns), threads.build());
        if (opened.ok() && schema->HasMetadata()) check((*opened)->AddKeyValueMetadata(schema->metadata()));
        return opened;
      });
  writer->pool = pool;
  return writer;
}

std::unique_ptr<FormatWriter> write_arrow_file(OutputFile& file, WrittenColumns const& columns,
                                               WriteOptions const& options) {
  return std::make_unique<ArrowWriter<arrow::ipc::RecordBatchWriter>>(
      file, columns, options,
      [](auto& sink, auto& schema) { return arrow::ipc::MakeFileWriter(sink, schema); });
}

std::unique_ptr<FormatWriter> write_arrow_stream(OutputFile& file, WrittenColumns const& columns,
                                                 WriteOptions const& options) {
  return std::make_unique<ArrowWriter<arrow::ipc::RecordBatchWriter>>(
      file, columns, options,
      [](auto& sink, auto& schema) { return arrow::ipc::MakeStreamWriter(sink, schema); });
}

}  // namespace locus::trigger::io
