#include "table/iceberg/schema.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include "base/json.h"

#include "base/error.h"
#include "table/lake/values.h"

namespace skep::iceberg {
namespace {

using Form = FieldMapping::Form;

struct Primitive {
  std::string_view name;  ///< Without its parameters.
  TypeKind stored;
  Form form = Form::plain;
};

/// As Hive 4 shows them.
constexpr Primitive kPrimitives[] = {
    {"boolean", TypeKind::boolean},
    {"int", TypeKind::int_},
    {"long", TypeKind::bigint},
    {"float", TypeKind::float_},
    {"double", TypeKind::double_},
    {"date", TypeKind::date},
    {"time", TypeKind::bigint, Form::time_of_day},
    {"timestamp", TypeKind::timestamp},
    {"timestamp_ns", TypeKind::timestamp},
    {"timestamptz", TypeKind::timestamp_local},
    {"timestamptz_ns", TypeKind::timestamp_local},
    {"string", TypeKind::string},
    {"uuid", TypeKind::binary, Form::uuid},
    {"fixed", TypeKind::binary},
    {"binary", TypeKind::binary},
    {"geometry", TypeKind::binary},
    {"geography", TypeKind::binary},
    {"unknown", TypeKind::void_},
};

Value from_hex(std::string digits) {
  std::erase(digits, '-');
  std::string bytes;
  for (const char* at = digits.data(); bytes.size() * 2 < digits.size(); at += 2) {
    uint8_t byte = 0;
    if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return {};
    bytes += static_cast<char>(byte);
  }
  return Value(std::move(bytes));
}

Value primitive_default(const Json& given, const Type& type, Form form) {
  const std::string text = given.is_string() ? given.get<std::string>() : given.dump();
  Value value;
  if (form == Form::time_of_day) {
    value = parse_lake_value(TypeKind::timestamp, "1970-01-01 " + text);
  } else {
    value = type.is(TypeKind::binary) ? from_hex(text) : parse_lake_value(type, text);
  }
  if (value.is_null()) {
    fail(ErrorCode::corrupt, "its default, {}, is not of type {}", text, type.to_string());
  }
  return value;
}

Value parse_default(const Json& given, const Type& type, const FieldMapping& mapping) {
  if (given.is_null()) return {};
  if (!type.is_nested()) return primitive_default(given, type, mapping.form);
  Value::Items items;
  const auto add = [&](const Json& item, size_t child) {
    items.push_back(parse_default(item, type.child(child), mapping.children[child]));
  };
  if (type.is(TypeKind::array)) {
    for (const Json& element : given) add(element, 0);
  } else if (type.is(TypeKind::map)) {
    for (size_t i = 0; i < given.at("keys").size(); ++i) {
      add(given.at("keys").at(i), 0);
      add(given.at("values").at(i), 1);
    }
  } else {
    for (const FieldMapping& member : mapping.children) {
      const auto own = given.find(std::to_string(*member.id));
      own == given.end() ? items.push_back(member.absent) : add(*own, items.size());
    }
  }
  return Value(std::move(items));
}

class SchemaParser {
 public:
  SchemaParser(Schema& schema, const std::optional<NameMapping>& names)
      : schema_(schema), names_(names) {}

  LakeColumn field(const Json& entry) {
    const auto name = entry.at("name").get<std::string>();
    const int32_t id = entry.at("id");
    try {
      LakeColumn column = type(entry.at("type"), id);
      column.field.name = to_lower(name);
      column.mapping.id = id;
      if (names_)
        column.mapping.names = names_->contains(id) ? names_->at(id) : std::vector<std::string>();
      column.mapping.absent =
          parse_default(entry.value("initial-default", Json()), column.stored, column.mapping);
      if (entry.contains("doc") && entry["doc"].is_string()) column.comment = entry["doc"];
      return column;
    } catch (const Error& failure) {
      throw failure.within(name);
    }
  }

 private:
  LakeColumn type(const Json& given, int32_t id) {
    if (given.is_string()) return primitive(given.get<std::string>(), id);
    const auto kind = given.at("type").get<std::string>();
    std::vector<LakeColumn> parts;
    if (kind == "list") {
      parts.push_back(type(given.at("element"), given.at("element-id")));
    } else if (kind == "map") {
      parts.push_back(type(given.at("key"), given.at("key-id")));
      parts.push_back(type(given.at("value"), given.at("value-id")));
    } else {
      for (const Json& entry : given.at("fields")) parts.push_back(field(entry));
    }
    const auto around = [&](bool is_stored) {
      std::vector<Field> fields;
      fields.reserve(parts.size());
      for (const LakeColumn& part : parts) {
        fields.push_back({part.field.name, is_stored ? part.stored : part.field.type});
      }
      if (kind == "list") return Type::array(fields[0].type);
      return kind == "map" ? Type::map(fields[0].type, fields[1].type) : Type::struct_(fields);
    };
    LakeColumn column{.field = {"", around(false)}, .stored = around(true)};
    for (LakeColumn& part : parts) column.mapping.children.push_back(std::move(part.mapping));
    return column;
  }

  LakeColumn primitive(std::string text, int32_t id) {
    const std::string name = text.substr(0, text.find_first_of("(["));
    if (name == "decimal") {
      std::erase(text, ' ');
      return {.field = {"", Type::parse(text)}, .stored = Type::parse(text)};
    }
    const auto* known = std::ranges::find(kPrimitives, name, &Primitive::name);
    if (known == std::end(kPrimitives)) {
      fail(ErrorCode::unsupported, "skep cannot read Iceberg's type {}", text);
    }
    if (name.ends_with("_ns")) schema_.nanosecond_fields.push_back(id);
    return {.field = {"", known->form == Form::plain ? known->stored : TypeKind::string},
            .stored = known->stored,
            .mapping = {.form = known->form}};
  }

  Schema& schema_;
  const std::optional<NameMapping>& names_;
};

bool descend(const Type& type, const FieldMapping& mapping, int32_t id, FieldPlace& place) {
  if (mapping.id == id) {
    place.stored = type;
    place.form = mapping.form;
    return true;
  }
  for (size_t i = 0; type.is(TypeKind::struct_) && i < mapping.children.size(); ++i) {
    place.path.push_back(i);
    if (descend(type.child(i), mapping.children[i], id, place)) return true;
    place.path.pop_back();
  }
  return false;
}

}  // namespace

NameMapping parse_name_mapping(const Json& fields) {
  NameMapping mapping;
  for (const Json& field : fields) {
    if (field.contains("field-id")) field.at("names").get_to(mapping[field["field-id"]]);
    if (field.contains("fields")) mapping.merge(parse_name_mapping(field["fields"]));
  }
  return mapping;
}

Schema parse_schema(const Json& schema, const std::optional<NameMapping>& names) {
  Schema parsed;
  for (const Json& entry : schema.at("fields")) {
    try {
      parsed.columns.push_back(SchemaParser(parsed, names).field(entry));
    } catch (const Error& failure) {
      parsed.refusal = std::string("column ") + failure.what();
    }
  }
  return parsed;
}

std::optional<FieldPlace> find_field(const Schema& schema, int32_t id) {
  for (const LakeColumn& column : schema.columns) {
    FieldPlace place{.column = &column,
                     .is_in_nanoseconds = std::ranges::count(schema.nanosecond_fields, id) > 0};
    if (descend(column.stored, column.mapping, id, place)) return place;
  }
  return std::nullopt;
}

std::optional<FieldPlace> find_field(const Metadata& metadata, const Schema& preferred,
                                     int32_t id) {
  if (auto place = find_field(preferred, id)) return place;
  for (const auto& [number, schema] : std::views::reverse(metadata.schemas)) {
    if (auto place = find_field(schema, id)) return place;
  }
  return std::nullopt;
}

}  // namespace skep::iceberg
