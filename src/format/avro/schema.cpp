#include "format/avro/schema.h"

#include <algorithm>
#include <charconv>
#include <map>
#include "base/json.h"

#include "base/error.h"
#include "base/utf8.h"

namespace skep::avro {
namespace {

constexpr int kMaxJsonDepth = 400;
constexpr uint32_t kMaxConstantSize = 1 << 30;

constexpr std::string_view kKindNames[] = {"null",   "boolean", "int",    "long",  "float",
                                           "double", "bytes",   "string", "fixed", "enum",
                                           "array",  "map",     "record", "union"};

constexpr std::pair<Kind, uint32_t> kConstantSizes[] = {
    {Kind::null, 0}, {Kind::boolean, 1}, {Kind::float_, 4}, {Kind::double_, 8}};

std::optional<Kind> find_kind(std::string_view name, Kind last) {
  if (name == "error" && last == Kind::record) return Kind::record;
  const auto position = std::ranges::find(kKindNames, name) - std::begin(kKindNames);
  if (position > static_cast<int>(last)) return std::nullopt;
  return static_cast<Kind>(position);
}

/// Old Hive wrote numbers in strings.
int number_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return 0;
  const std::string text = found->is_string() ? found->get<std::string>() : found->dump();
  int number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc() ||
      number < 0) {
    fail(ErrorCode::invalid, "\"{}\" cannot be {}", key, text);
  }
  return number;
}

std::string text_at(const Json& object, const char* key, const std::string& otherwise = "") {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : otherwise;
}

const Json& required(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) fail(ErrorCode::invalid, "a type or field has no \"{}\"", key);
  return *found;
}

class Parser {
 public:
  explicit Parser(std::deque<Node>& nodes) : nodes_(nodes) {}

  const Node& parse(const Json& json, const std::string& space) {
    if (json.is_array()) {
      Node& node = add(Kind::union_);
      for (const Json& branch : json) {
        node.members.push_back(&parse(branch, space));
        if (node.members.back()->kind == Kind::union_) {
          fail(ErrorCode::invalid, "a union holds a union");
        }
      }
      return node;
    }
    if (json.is_string()) {
      const auto name = json.get<std::string>();
      const auto kind = find_kind(name, Kind::string);
      return kind ? add(*kind) : find_named(name, space);
    }
    const Json& type = required(json, "type");
    const auto kind =
        type.is_string() ? find_kind(type.get<std::string>(), Kind::record) : std::nullopt;
    return kind ? parse_object(json, add(*kind), space) : parse(type, space);
  }

 private:
  Node& add(Kind kind) {
    Node& node = nodes_.emplace_back(Node{kind});
    for (const auto& [sized, size] : kConstantSizes) {
      if (kind == sized) node.size = size;
    }
    return node;
  }

  const Node& find_named(const std::string& name, const std::string& space) const {
    const std::string full_names[] = {space + "." + name, name, "." + name};
    for (const std::string& full_name : full_names) {
      if (const auto found = named_.find(full_name); found != named_.end()) return *found->second;
    }
    fail(ErrorCode::invalid, "the type '{}' is not defined", name);
  }

  /// Returns the namespace of the types inside.
  std::string define(const Json& json, Node& node, const std::string& outer_space) {
    node.name = required(json, "name").get<std::string>();
    std::string space = text_at(json, "namespace", outer_space);
    if (const size_t dot = node.name.rfind('.'); dot != std::string::npos) {
      space = node.name.substr(0, dot);
      node.name.erase(0, dot + 1);
    }
    named_[space + "." + node.name] = &node;
    return space;
  }

  const Node& parse_object(const Json& json, Node& node, const std::string& space) {
    node.logical_type = text_at(json, "logicalType");
    if (node.logical_type == "decimal") {
      node.precision = number_at(json, "precision");
      node.scale = number_at(json, "scale");
    } else if (node.logical_type.ends_with("char")) {
      node.max_length = number_at(json, "maxLength");
    }
    switch (node.kind) {
      case Kind::array: node.members = {&parse(required(json, "items"), space)}; break;
      case Kind::map: node.members = {&parse(required(json, "values"), space)}; break;
      case Kind::record: parse_fields(json, node, define(json, node, space)); break;
      case Kind::fixed:
        define(json, node, space);
        required(json, "size");
        node.size = number_at(json, "size");
        break;
      case Kind::enum_:
        define(json, node, space);
        required(json, "symbols").get_to(node.symbols);
        if (json.contains("default")) node.default_symbol = text_at(json, "default");
        break;
      default: break;
    }
    return node;
  }

  void parse_fields(const Json& json, Node& record, const std::string& space) {
    uint64_t size = 0;
    for (const Json& entry : required(json, "fields").get_ref<const Json::array_t&>()) {
      RecordField field{required(entry, "name").get<std::string>()};
      field.type = &parse(required(entry, "type"), space);
      if (entry.contains("aliases")) entry["aliases"].get_to(field.aliases);
      if (entry.contains("default")) field.default_json = entry["default"].dump();
      if (entry.contains("field-id")) field.id = number_at(entry, "field-id");
      size += field.type->size.value_or(kMaxConstantSize);
      record.fields.push_back(std::move(field));
    }
    if (size < kMaxConstantSize) record.size = static_cast<uint32_t>(size);
  }

  std::deque<Node>& nodes_;
  std::map<std::string, const Node*> named_;
};

/// Writes JSON values in the binary form of a type.
class DefaultEncoder {
 public:
  std::string bytes;

  /// Whether `value` suits `type`. If not, `bytes` ends in rubbish.
  bool encode(const Node& type, const Json& value) {
    if (++steps_ > kMaxSteps) return false;
    switch (type.kind) {
      case Kind::null: return value.is_null();
      case Kind::boolean: return value.is_boolean() && put_raw(value.get<bool>());
      case Kind::int_:
      case Kind::long_: {
        const auto number = exact_integer<int64_t>(value);
        return value.is_number_integer() && number && put_long(*number);
      }
      case Kind::float_:
      case Kind::double_: return encode_real(type, value);
      case Kind::string: return value.is_string() && put_string(value.get<std::string>());
      case Kind::bytes:
      case Kind::fixed: return value.is_string() && encode_bytes(type, value.get<std::string>());
      case Kind::enum_: {
        if (!value.is_string()) return false;
        const auto found = std::ranges::find(type.symbols, value.get<std::string>());
        return found != type.symbols.end() && put_long(found - type.symbols.begin());
      }
      case Kind::array: return value.is_array() && encode_items(type, value);
      case Kind::map: return value.is_object() && encode_items(type, value);
      case Kind::record: return value.is_object() && encode_record(type, value);
      case Kind::union_: return encode_union(type, value);
    }
    return false;
  }

 private:
  static constexpr int kMaxSteps = 2000;  // Defaults of recursive records may never end.

  template <class T>
  bool put_raw(T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return true;
  }

  bool put_long(int64_t value) {
    uint64_t rest = static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    return put_raw(static_cast<char>(rest));
  }

  bool put_string(const std::string& text) {
    put_long(std::ssize(text));
    bytes += text;
    return true;
  }

  bool encode_real(const Node& type, const Json& value) {
    const bool is_word = value == "NaN" || value == "Infinity" || value == "-Infinity";
    if (!is_word && !value.is_number()) return false;
    const double real = is_word ? std::stod(value.get<std::string>()) : value.get<double>();
    return type.kind == Kind::float_ ? put_raw(static_cast<float>(real)) : put_raw(real);
  }

  /// Each code point stands for one byte.
  bool encode_bytes(const Node& type, const std::string& text) {
    std::string raw;
    for (size_t at = 0; at < text.size();) raw += static_cast<char>(utf8::next(text, at));
    if (type.kind == Kind::bytes) return put_string(raw);
    bytes += raw;
    return raw.size() == type.size;
  }

  bool encode_items(const Node& type, const Json& value) {
    if (!value.empty()) put_long(std::ssize(value));
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (type.kind == Kind::map) put_string(item.key());
      if (!encode(*type.members[0], *item)) return false;
    }
    return put_long(0);
  }

  bool encode_record(const Node& type, const Json& value) {
    return std::ranges::all_of(type.fields, [&](const RecordField& field) {
      if (value.contains(field.name)) return encode(*field.type, value[field.name]);
      return field.default_json && encode(*field.type, Json::parse(*field.default_json));
    });
  }

  /// The first branch that suits. Old schemas often break the rule that it be the very first.
  bool encode_union(const Node& type, const Json& value) {
    const size_t start = bytes.size();
    for (size_t i = 0; i < type.members.size(); ++i) {
      if (put_long(static_cast<int64_t>(i)) && encode(*type.members[i], value)) return true;
      bytes.resize(start);
    }
    return false;
  }

  int steps_ = 0;
};

/// Python writes these defaults bare, which is not JSON.
std::string with_quoted_reals(std::string json) {
  if (Json::accept(json, /*ignore_comments=*/true)) return json;
  bool is_in_string = false;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      at += json[at] == '\\' ? 1 : 0;
      continue;
    }
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"}) {
      if (json.compare(at, word.size(), word) != 0) continue;
      json.insert(at + word.size(), 1, '"').insert(at, 1, '"');
      at += word.size() + 1;
      break;
    }
  }
  return json;
}

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::vector<const Node*> Node::value_branches() const {
  if (kind != Kind::union_) return {this};
  std::vector<const Node*> branches = members;
  std::erase_if(branches, [](const Node* branch) { return branch->kind == Kind::null; });
  return branches;
}

const Node& Node::without_null() const {
  const std::vector<const Node*> branches = value_branches();
  return branches.size() == 1 && members.size() > 1 ? *branches[0] : *this;
}

Schema::Schema(std::string_view json) {
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxJsonDepth) fail(ErrorCode::invalid, "it is nested too deeply");
    return true;
  };
  try {
    const Json parsed =
        Json::parse(with_quoted_reals(utf8::repair(json)), limit_depth, /*allow_exceptions=*/true,
                    /*ignore_comments=*/true);
    root_ = &Parser(nodes_).parse(parsed, "");
    if (root_->kind != Kind::record) {
      fail(ErrorCode::invalid, "its type is {}, and a table needs a record", name_of(root_->kind));
    }
  } catch (const Json::exception& cause) {
    const std::string_view text = cause.what();
    fail(ErrorCode::invalid, "bad Avro schema: {}", text.substr(text.find(' ') + 1));
  } catch (const Error& cause) {
    throw cause.within("bad Avro schema");
  }
}

std::string encode_default(const RecordField& field) {
  DefaultEncoder encoder;
  if (!encoder.encode(*field.type, Json::parse(field.default_json.value()))) {
    fail(ErrorCode::invalid, "the default {} does not suit its Avro type", *field.default_json);
  }
  return encoder.bytes;
}

}  // namespace skep::avro
