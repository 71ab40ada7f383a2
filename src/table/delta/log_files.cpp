#include "table/delta/log_files.h"

#include "base/error.h"
#include "base/parallel.h"
#include "format/batch_reader.h"
#include "table/lake/rows.h"
#include "table/lake_module/module.h"

namespace skep::delta {
namespace {

std::shared_ptr<const FileLayout> checkpoint_layout(std::string_view columns) {
  const Type row = Type::parse(columns);
  return std::make_shared<const FileLayout>(
      FileFormat::parquet, std::vector<Field>(row.children().begin(), row.children().end()));
}

std::vector<std::string> texts_at(const ColumnView& lists, size_t row) {
  std::vector<std::string> texts;
  for (const size_t i : element_rows(lists, row)) texts.emplace_back(text_at(lists.children[0], i));
  return texts;
}

Metadata metadata_at(const ColumnView& column, size_t row) {
  const auto& [schema, keys, configuration, format] =
      std::tie(column.children[0], column.children[1], column.children[2], column.children[3]);
  Metadata metadata{.schema = std::string(text_at(schema, row)),
                    .partition_columns = texts_at(keys, row),
                    .file_format = std::string(text_at(format.children[0], row))};
  for (const size_t i : element_rows(configuration, row)) {
    metadata.configuration.emplace(text_at(configuration.children[0], i),
                                   text_at(configuration.children[1], i));
  }
  return metadata;
}

void read_protocol_and_metadata(FileSystem& storage, LogFile& file) {
  static const auto kLayout = checkpoint_layout(
      "struct<protocol:struct<minReaderVersion:bigint,readerFeatures:array<string>>,"
      "metaData:struct<schemaString:string,partitionColumns:array<string>,"
      "configuration:map<string,string>,format:struct<provider:string>>>");
  Actions& actions = file.actions;
  read_batches(storage, file.info, kLayout, [&](std::span<const ColumnView> columns, size_t rows) {
    const ColumnView& protocol = columns[0];
    for (size_t row = 0; row < rows; ++row) {
      if (!protocol.is_null(row)) {
        actions.protocol = {number_at(protocol.children[0], row).value_or(0),
                            texts_at(protocol.children[1], row)};
      }
      if (!columns[1].is_null(row)) actions.metadata = metadata_at(columns[1], row);
    }
    return !actions.protocol || !actions.metadata;
  });
}

std::shared_ptr<const DeletionVector> vector_at(const ColumnView& column, size_t row) {
  const std::vector<ColumnView>& fields = column.children;
  if (column.is_null(row) || fields[0].is_null(row)) return nullptr;
  return std::make_shared<const DeletionVector>(
      std::string(text_at(fields[0], row)), std::string(text_at(fields[1], row)),
      number_at(fields[2], row), number_at(fields[3], row).value_or(0),
      number_at(fields[4], row).value_or(0));
}

FileAction add_at(const ColumnView& column, size_t row) {
  const auto& [path, size, values, vector] =
      std::tie(column.children[0], column.children[1], column.children[2], column.children[3]);
  if (path.is_null(row) || number_at(size, row).value_or(-1) < 0) {
    fail(ErrorCode::corrupt, "the Delta checkpoint lists a file with no path or no size");
  }
  FileAction add{.path = std::string(text_at(path, row)),
                 .size = size.get<uint64_t>(row),
                 .vector = vector_at(vector, row)};
  for (const size_t i : element_rows(values, row)) {
    add.partition.add(text_at(values.children[0], i), text_at(values.children[1], i));
  }
  return add;
}

/// A checkpoint's removes are only for VACUUM.
void read_adds_and_sidecars(FileSystem& storage, LogFile& file) {
  static const auto kLayout = checkpoint_layout(
      "struct<add:struct<path:string,size:bigint,partitionValues:map<string,string>,"
      "deletionVector:struct<storageType:string,pathOrInlineDv:string,offset:bigint,"
      "sizeInBytes:bigint,cardinality:bigint>>,sidecar:struct<path:string>>");
  uint64_t first_row = 0;
  read_batches(storage, file.info, kLayout, [&](std::span<const ColumnView> columns, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      if (!columns[0].is_null(row)) {
        file.actions.adds.emplace_back(add_at(columns[0], row)).row = first_row + row;
      } else if (!columns[1].is_null(row)) {
        file.actions.sidecars.push_back({std::string(text_at(columns[1].children[0], row))});
      }
    }
    first_row += rows;
    return true;
  });
}

void read_json(FileSystem& storage, LogFile& file) {
  try {
    const auto input = storage.open_listed(file.info);
    std::string text(input->size(), '\0');
    input->read(0, text);
    file.actions = lake_module().parse_actions(std::move(text));
  } catch (const Error& failure) {
    throw failure.with("file", file.info.path);
  }
}

}  // namespace

std::vector<LogFile> read_log_files(FileSystem& storage, std::span<const FileInfo> files,
                                    Wanted wanted, const std::function<void()>& check_cancelled) {
  std::vector<LogFile> read(files.size());
  if (files.empty()) return read;
  parallel_for(files.size(), reading_width(storage, files[0].path), [&](size_t i) {
    check_cancelled();
    LogFile& file = read[i];
    file.info = files[i];
    if (!file.is_parquet()) {
      read_json(storage, file);
    } else if (wanted == Wanted::files) {
      read_adds_and_sidecars(storage, file);
    } else {
      read_protocol_and_metadata(storage, file);
    }
  });
  return read;
}

}  // namespace skep::delta
