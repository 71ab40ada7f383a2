#include "table/delta/schema.h"

#include <algorithm>
#include "base/json.h"

#include "base/error.h"
#include "table/spark.h"

namespace skep::delta {
namespace {

constexpr int64_t kNewestReaderVersion = 3;
constexpr int kMaxDepth = 100;

/// The features of variants ask nothing of a reader until a column has that type.
constexpr std::string_view kReaderFeatures =
    "columnMapping deletionVectors timestampNtz typeWidening typeWidening-preview v2Checkpoint "
    "vacuumProtocolCheck variantType variantType-preview variantShredding variantShredding-preview";

enum class MappingMode { none, name, id };

void check_protocol(const Protocol& protocol) {
  if (protocol.reader_version < 1 || protocol.reader_version > kNewestReaderVersion) {
    fail(ErrorCode::unsupported,
         "it needs Delta's reader version {}, and skep has versions 1 to {}",
         protocol.reader_version, kNewestReaderVersion);
  }
  std::vector<std::string> unknown = protocol.reader_features;
  std::erase_if(unknown, [](const std::string& name) { return has_word(kReaderFeatures, name); });
  if (!unknown.empty()) {
    fail(ErrorCode::unsupported, "it needs Delta's reader feature {}, which skep lacks",
         join(unknown, " and "));
  }
}

MappingMode mapping_mode(const Protocol& protocol, const Metadata& metadata) {
  const bool is_allowed = protocol.reader_version == 2 ||
                          std::ranges::count(protocol.reader_features, "columnMapping") > 0;
  const std::string mode =
      to_lower(find_property(metadata.configuration, "delta.columnMapping.mode").value_or("none"));
  if (!is_allowed || mode == "none") return MappingMode::none;
  if (mode == "name") return MappingMode::name;
  if (mode == "id") return MappingMode::id;
  fail(ErrorCode::unsupported, "skep does not know Delta's column mapping mode '{}'", mode);
}

bool is_widening(std::string_view from_name, std::string_view to_name) {
  if (from_name == "date") return to_name == "timestamp_ntz";
  const Type from = spark_type(from_name);
  const Type to = spark_type(to_name);
  if (to.is(TypeKind::double_)) {
    return from.is(TypeKind::float_) || (from.is_integer() && !from.is(TypeKind::bigint));
  }
  if (to.is_integer()) return from.is_integer() && from.kind() <= to.kind();
  if (to.is_text()) return from.is_text();
  if (!to.is(TypeKind::decimal)) return false;
  const int digits = to.precision() - to.scale();
  constexpr int kIntegerDigits[] = {3, 5, 10, 19};
  if (from.is_integer()) {
    return digits >=
           kIntegerDigits[static_cast<int>(from.kind()) - static_cast<int>(TypeKind::tinyint)];
  }
  return from.is(TypeKind::decimal) && to.scale() >= from.scale() &&
         digits >= from.precision() - from.scale();
}

void check_type_changes(const Json& notes) {
  for (const Json& change : notes.value("delta.typeChanges", Json::array())) {
    const auto from = change.at("fromType").get<std::string>();
    const auto to = change.at("toType").get<std::string>();
    if (!is_widening(from, to)) {
      fail(ErrorCode::unsupported, "its type changed from {} to {}, which is no widening", from,
           to);
    }
  }
}

class SchemaParser {
 public:
  explicit SchemaParser(MappingMode mode) : mode_(mode) {}

  LakeColumn field(const Json& entry, int depth) const {
    const auto name = entry.at("name").get<std::string>();
    const Json notes = entry.contains("metadata") && entry["metadata"].is_object()
                           ? entry["metadata"]
                           : Json::object();
    LakeColumn column{.field = {to_lower(name)}};
    try {
      check_type_changes(notes);
      column.field.type = type(entry.at("type"), column.mapping, depth);
    } catch (const Error& failure) {
      throw failure.within((depth == 0 ? "column " : "field ") + name);
    }
    column.stored = column.field.type;
    column.mapping.names = {
        {mode_ == MappingMode::none
             ? name
             : notes.at("delta.columnMapping.physicalName").get<std::string>()}};
    if (mode_ == MappingMode::id) column.mapping.id = notes.at("delta.columnMapping.id");
    if (notes.contains("comment") && notes["comment"].is_string())
      column.comment = notes["comment"];
    return column;
  }

 private:
  Type type(const Json& given, FieldMapping& mapping, int depth) const {
    if (depth > kMaxDepth) fail(ErrorCode::corrupt, "its type is nested too deeply");
    if (given.is_string()) return spark_type(given.get<std::string>());
    const auto kind = given.at("type").get<std::string>();
    const auto child = [&](const char* key) {
      return type(given.at(key), mapping.children.emplace_back(), depth + 1);
    };
    if (kind == "udt") return type(given.at("sqlType"), mapping, depth + 1);
    if (kind == "array") return Type::array(child("elementType"));
    if (kind == "map") {
      Type key = child("keyType");
      return Type::map(std::move(key), child("valueType"));
    }
    std::vector<Field> fields;
    for (const Json& entry : given.at("fields")) {
      LakeColumn member = field(entry, depth + 1);
      fields.push_back(std::move(member.field));
      mapping.children.push_back(std::move(member.mapping));
    }
    return Type::struct_(std::move(fields));
  }

  MappingMode mode_;
};

}  // namespace

LakeSchema read_schema(const Protocol& protocol, const Metadata& metadata) {
  check_protocol(protocol);
  if (!metadata.file_format.empty() && !equals_ignoring_case(metadata.file_format, "parquet")) {
    fail(ErrorCode::unsupported, "its files are {}, and skep reads Delta tables only in Parquet",
         metadata.file_format);
  }
  const SchemaParser parser(mapping_mode(protocol, metadata));
  LakeSchema schema;
  try {
    const Json root = Json::parse(metadata.schema);
    for (const Json& entry : root.at("fields")) schema.columns.push_back(parser.field(entry, 0));
  } catch (const Json::exception& failure) {
    fail(ErrorCode::corrupt, "the schema in the Delta log is damaged: {}", failure.what());
  }
  for (const std::string& name : metadata.partition_columns) {
    const auto key = std::ranges::find_if(schema.columns, [&](const LakeColumn& column) {
      return equals_ignoring_case(column.field.name, name);
    });
    if (key == schema.columns.end() || key->field.type.is_nested()) {
      fail(ErrorCode::corrupt, "the Delta log partitions by {}, which is no primitive column",
           name);
    }
    schema.keys.push_back(key - schema.columns.begin());
  }
  return schema;
}

}  // namespace skep::delta
