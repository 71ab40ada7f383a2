#include "metastore/sqlite/records.h"

#include "base/json.h"

#include "base/error.h"
#include "model/column_names.h"
#include "model/format_value.h"
#include "model/partition_name.h"

namespace skep::sqlite {
namespace {

// Keys are spelt out rather than taken from members' names, which are free to change.

Json write_fields(const std::vector<FieldSchema>& fields) {
  Json list = Json::array();
  for (const FieldSchema& field : fields) {
    list.push_back({{"name", field.name}, {"type", field.type}, {"comment", field.comment}});
  }
  return list;
}

std::vector<FieldSchema> read_fields(const Json& list) {
  std::vector<FieldSchema> fields;
  for (const Json& field : list) {
    fields.push_back({field.at("name"), field.at("type"), field.at("comment")});
  }
  return fields;
}

StorageDescriptor read_layout(const Json& layout) {
  StorageDescriptor storage;
  storage.columns = read_fields(layout.at("columns"));
  lower_column_names(storage.columns);
  layout.at("input_format").get_to(storage.input_format);
  layout.at("output_format").get_to(storage.output_format);
  layout.at("serde").get_to(storage.serde);
  layout.at("serde_parameters").get_to(storage.serde_parameters);
  layout.at("bucket_count").get_to(storage.bucket_count);
  layout.at("bucket_columns").get_to(storage.bucket_columns);
  for (const Json& column : layout.at("sort_columns")) {
    storage.sort_columns.push_back({column.at("name"), column.at("ascending")});
  }
  layout.at("skewed_columns").get_to(storage.skew.columns);
  layout.at("skewed_values").get_to(storage.skew.values);
  layout.at("stored_as_directories").get_to(storage.skew.stored_as_directories);
  return storage;
}

/// As text, which holds every number and date exactly. Empty for NULL.
std::string write_bound(const std::string& type, const Value& value) {
  std::string text;
  if (!value.is_null()) append_value(text, Type::parse(type), value, TimeZone());
  return text;
}

ColumnStatistics read_statistics(const Json& figures) {
  ColumnStatistics column;
  figures.at("type").get_to(column.type);
  figures.at("nulls").get_to(column.null_count);
  figures.at("distinct").get_to(column.distinct_count);
  const Type type = Type::parse(column.type);
  column.low = parse_partition_value(type, figures.at("low").get<std::string>());
  column.high = parse_partition_value(type, figures.at("high").get<std::string>());
  figures.at("longest").get_to(column.longest);
  figures.at("average_length").get_to(column.average_length);
  figures.at("trues").get_to(column.true_count);
  figures.at("falses").get_to(column.false_count);
  return column;
}

std::string dump(const Json& json) {
  try {
    return json.dump();
  } catch (const Json::type_error&) {
    fail(ErrorCode::invalid, "a metastore holds only UTF-8 text, and this has other bytes: {}",
         json.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

template <class Read>
auto parse(std::string_view text, Read read) {
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& failure) {
    fail(ErrorCode::corrupt, "the embedded metastore has a damaged record: {}", failure.what());
  }
}

}  // namespace

std::string encode(const Properties& properties) { return dump(properties); }
std::string encode(const std::vector<std::string>& values) { return dump(values); }
std::string encode(const std::vector<FieldSchema>& fields) { return dump(write_fields(fields)); }

std::string encode(const ColumnStatistics& column) {
  return dump({
      {"type", column.type},
      {"nulls", column.null_count},
      {"distinct", column.distinct_count},
      {"low", write_bound(column.type, column.low)},
      {"high", write_bound(column.type, column.high)},
      {"longest", column.longest},
      {"average_length", column.average_length},
      {"trues", column.true_count},
      {"falses", column.false_count},
  });
}

std::string encode_layout(const StorageDescriptor& storage) {
  Json sort_columns = Json::array();
  for (const SortColumn& column : storage.sort_columns) {
    sort_columns.push_back({{"name", column.name}, {"ascending", column.ascending}});
  }
  return dump({
      {"columns", write_fields(storage.columns)},
      {"input_format", storage.input_format},
      {"output_format", storage.output_format},
      {"serde", storage.serde},
      {"serde_parameters", storage.serde_parameters},
      {"bucket_count", storage.bucket_count},
      {"bucket_columns", storage.bucket_columns},
      {"sort_columns", sort_columns},
      {"skewed_columns", storage.skew.columns},
      {"skewed_values", storage.skew.values},
      {"stored_as_directories", storage.skew.stored_as_directories},
  });
}

Properties decode_properties(std::string_view text) {
  return parse(text, [](const Json& json) { return json.get<Properties>(); });
}

std::vector<std::string> decode_values(std::string_view text) {
  return parse(text, [](const Json& json) { return json.get<std::vector<std::string>>(); });
}

std::vector<FieldSchema> decode_fields(std::string_view text) { return parse(text, read_fields); }
StorageDescriptor decode_layout(std::string_view text) { return parse(text, read_layout); }

ColumnStatistics decode_statistics(std::string column, std::string_view text) {
  ColumnStatistics statistics = parse(text, read_statistics);
  statistics.column = std::move(column);
  return statistics;
}

}  // namespace skep::sqlite
