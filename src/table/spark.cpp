#include "table/spark.h"

#include <algorithm>
#include "base/json.h"

#include "base/error.h"
#include "model/parse_value.h"

namespace skep {
namespace {

constexpr std::string_view kSchema = "spark.sql.sources.schema";
constexpr int kMaxDepth = 100;

constexpr std::pair<std::string_view, TypeKind> kTypeNames[] = {
    {"byte", TypeKind::tinyint}, {"short", TypeKind::smallint},
    {"long", TypeKind::bigint},  {"timestamp_ntz", TypeKind::timestamp},
    {"null", TypeKind::void_},
};

struct Provider {
  std::string_view name;
  FileFormat format;
  RowFormat rows = RowFormat::delimited;
};

/// Each may also be named by its package or class.
constexpr Provider kProviders[] = {
    {"parquet", FileFormat::parquet},
    {"orc", FileFormat::orc},
    {"csv", FileFormat::text, RowFormat::spark_csv},
    {"json", FileFormat::text, RowFormat::spark_json},
};

constexpr std::string_view kPackages[] = {"", "org.apache.spark.sql.", "com.databricks.spark.",
                                          "org.apache.spark.sql.execution.datasources."};

/// Reader options that choose among the files.
constexpr std::string_view kRefusedOptions[] = {"paths", "pathglobfilter", "modifiedbefore",
                                                "modifiedafter"};

std::vector<Field> fields_of(const Json& type, int depth);

Type type_of(const Json& type, int depth) {
  if (depth > kMaxDepth) fail(ErrorCode::corrupt, "Spark's schema is nested too deeply");
  if (type.is_string()) return spark_type(type.get<std::string>());
  const auto kind = type.at("type").get<std::string>();
  const auto child = [&](const char* key) { return type_of(type.at(key), depth + 1); };
  if (kind == "array") return Type::array(child("elementType"));
  if (kind == "map") return Type::map(child("keyType"), child("valueType"));
  if (kind == "udt") return child("sqlType");
  return Type::struct_(fields_of(type, depth + 1));
}

std::vector<Field> fields_of(const Json& type, int depth) {
  std::vector<Field> fields;
  for (const Json& field : type.at("fields")) {
    // A char or varchar is listed as a string, with its real type beside it.
    const Json::json_pointer declared("/metadata/__CHAR_VARCHAR_TYPE_STRING");
    fields.push_back(
        {field.at("name").get<std::string>(),
         type_of(field.contains(declared) ? field.at(declared) : field.at("type"), depth)});
  }
  return fields;
}

std::optional<std::string_view> find_option(const Table& table, std::string_view name) {
  for (const auto& [key, value] : table.storage.serde_parameters) {
    if (equals_ignoring_case(key, name)) return value;
  }
  return std::nullopt;
}

void require_registered_partitions(const Table& table) {
  const auto declared = find_property(table.parameters, std::string(kSchema) + ".numPartCols");
  if (table.partition_keys.empty() && declared.value_or("0") == "0") return;
  if (!table.partition_keys.empty() &&
      find_property(table.parameters, "spark.sql.partitionProvider") == "catalog") {
    return;
  }
  throw error(ErrorCode::unsupported,
              "Spark finds this table's partitions by listing folders, and skep reads only "
              "registered ones")
      .with("to register them", "run MSCK REPAIR TABLE in Spark");
}

/// With the names in Spark's own case.
std::optional<std::vector<Field>> declared_columns(const Table& table) {
  const auto text = spark_schema_text(table.parameters);
  if (!text) return std::nullopt;
  try {
    auto columns = fields_of(Json::parse(*text), 0);
    std::erase_if(columns, [&](const Field& column) {
      return std::ranges::any_of(table.partition_keys, [&](const FieldSchema& key) {
        return equals_ignoring_case(key.name, column.name);
      });
    });
    return columns.empty() ? std::nullopt : std::optional(std::move(columns));
  } catch (const Json::exception& failure) {
    fail(ErrorCode::corrupt, "Spark's schema in {} is damaged: {}", kSchema, failure.what());
  }
}

Type with_lower_names(const Type& type) {
  std::vector<Field> fields;
  std::vector<Type> types;
  for (const Field& child : type.children()) {
    types.push_back(with_lower_names(child.type));
    fields.push_back({to_lower(child.name), types.back()});
  }
  if (type.is(TypeKind::struct_)) return Type::struct_(std::move(fields));
  return type.is_nested() ? type.with_children(types) : type;
}

const Provider& find_provider(const Table& table) {
  const std::string name =
      to_lower(find_property(table.parameters, "spark.sql.sources.provider").value_or(""));
  for (const Provider& provider : kProviders) {
    for (const std::string_view package : kPackages) {
      const std::string known = std::string(package) + std::string(provider.name);
      if (name == known || name.starts_with(known + ".")) return provider;
    }
  }
  fail(ErrorCode::unsupported,
       "skep cannot read Spark's data source '{}'; it reads parquet, orc, csv and json", name);
}

/// Spark's sources of text take their options alone, in any case, and know none of Hive's
/// properties.
Properties text_options(const Table& table) {
  Properties options;
  for (const auto& [key, value] : table.storage.serde_parameters) options[to_lower(key)] = value;
  options["serialization.encoding"] =
      find_option(table, "encoding").value_or(find_option(table, "charset").value_or("UTF-8"));
  return options;
}

}  // namespace

std::optional<std::string> spark_schema_text(const Properties& parameters) {
  if (const auto whole = find_property(parameters, kSchema)) return std::string(*whole);
  const auto count = find_property(parameters, std::string(kSchema) + ".numParts");
  if (!count) return std::nullopt;
  std::string text;
  for (int64_t i = 0; i < parse_integer(*count).value_or(1); ++i) {
    const auto part =
        find_property(parameters, std::string(kSchema) + ".part." + std::to_string(i));
    if (!part) fail(ErrorCode::corrupt, "part {} of Spark's schema is missing", i);
    text += *part;
  }
  return text;
}

Type spark_type(std::string_view name) {
  for (const auto& [spark_name, kind] : kTypeNames) {
    if (name == spark_name) return kind;
  }
  try {
    return Type::parse(name);
  } catch (const Error&) {
    fail(ErrorCode::unsupported, "skep cannot read Spark's type {}", name);
  }
}

std::optional<std::vector<Field>> spark_columns(const Table& table) {
  auto columns = declared_columns(table);
  if (!columns) return std::nullopt;
  for (Field& column : *columns) column = {to_lower(column.name), with_lower_names(column.type)};
  return columns;
}

FileLayout spark_layout(const Table& table, std::vector<Field> data_columns,
                        Properties properties) {
  const Provider& provider = find_provider(table);
  for (const std::string_view option : kRefusedOptions) {
    if (find_option(table, option)) {
      fail(ErrorCode::unsupported, "skep cannot apply Spark's option {}", option);
    }
  }
  if (!spark_schema_text(table.parameters)) {
    fail(ErrorCode::unsupported, "Spark infers this table's schema from its files; skep does not");
  }
  require_registered_partitions(table);
  if (provider.format != FileFormat::text)
    return {provider.format, std::move(data_columns), std::move(properties)};
  return {provider.format, declared_columns(table).value_or(std::move(data_columns)),
          text_options(table), provider.rows};
}

std::string spark_location(const Table& table) {
  return std::string(find_option(table, "path").value_or(table.storage.location));
}

}  // namespace skep
