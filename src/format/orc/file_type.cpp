#include "format/orc/file_type.h"

#include <algorithm>

#include "format/orc/protobuf.h"

namespace skep::orc_format {
namespace {

constexpr int kDeepest = 500;
constexpr size_t kMostMembers = 256;

/// In the order of `Kind`.
constexpr std::pair<TypeKind, std::string_view> kKinds[] = {
    {TypeKind::boolean, "boolean"},
    {TypeKind::tinyint, "tinyint"},
    {TypeKind::smallint, "smallint"},
    {TypeKind::int_, "int"},
    {TypeKind::bigint, "bigint"},
    {TypeKind::float_, "float"},
    {TypeKind::double_, "double"},
    {TypeKind::string, "string"},
    {TypeKind::binary, "binary"},
    {TypeKind::timestamp, "timestamp"},
    {TypeKind::array, "array"},
    {TypeKind::map, "map"},
    {TypeKind::struct_, "struct"},
    {TypeKind::union_, "uniontype"},
    {TypeKind::decimal, "decimal"},
    {TypeKind::date, "date"},
    {TypeKind::varchar, "varchar"},
    {TypeKind::char_, "char"},
    {TypeKind::timestamp_local, "timestamp with local time zone"},
};

bool has_sound_width(const FileType& type) {
  const size_t width = type.children.size();
  switch (type.kind) {
    case Kind::list: return width == 1;
    case Kind::map: return width == 2;
    case Kind::struct_: return width == type.names.size();
    case Kind::union_: return width >= 1 && width <= kMostMembers;
    default: return width == 0;
  }
}

FileType parse_type(std::span<const std::string_view> messages, uint32_t& next_id, int depth) {
  if (next_id == messages.size() || depth > kDeepest) damaged("its types do not form a tree");
  const Message message(messages[next_id]);
  const auto small = [&](int field) {
    return static_cast<uint32_t>(std::min<uint64_t>(message.number(field).value_or(0), INT32_MAX));
  };
  FileType type{.kind = Kind{small(TypeField::kind)},
                .id = next_id++,
                .length = small(TypeField::length),
                .precision = small(TypeField::precision),
                .scale = small(TypeField::scale)};
  if (type.kind == Kind::struct_) {
    for (const auto name : message.texts(TypeField::names)) type.names.emplace_back(name);
  }
  for (const auto bytes : message.texts(TypeField::attributes)) {
    const Message pair(bytes);
    type.attributes.emplace(pair.text(PairField::key).value_or(""),
                            pair.text(PairField::value).value_or(""));
  }
  for (const uint64_t child : message.numbers(TypeField::children)) {
    if (child != next_id) damaged("its types do not form a tree");
    type.children.push_back(parse_type(messages, next_id, depth + 1));
  }
  if (!has_sound_width(type)) damaged("a type has the wrong number of parts");
  return type;
}

}  // namespace

std::string FileType::to_string() const {
  const auto number = static_cast<size_t>(kind);
  if (number >= std::size(kKinds)) return "number " + std::to_string(number);
  std::string text(kKinds[number].second);
  if (kind == Kind::varchar || kind == Kind::char_) text += "(" + std::to_string(length) + ")";
  if (kind == Kind::decimal) {
    text += "(" + std::to_string(precision) + "," + std::to_string(scale) + ")";
  }
  for (size_t i = 0; i < children.size(); ++i) {
    text += i == 0 ? '<' : ',';
    if (kind == Kind::struct_) text += names[i] + ":";
    text += children[i].to_string();
  }
  return children.empty() ? text : text + ">";
}

FileType parse_types(std::span<const std::string_view> messages) {
  if (messages.empty()) damaged("its footer has no types");
  uint32_t next_id = 0;
  return parse_type(messages, next_id, 0);
}

std::optional<TypeKind> table_kind(Kind kind) {
  const auto number = static_cast<size_t>(kind);
  return number < std::size(kKinds) ? std::optional(kKinds[number].first) : std::nullopt;
}

std::optional<Kind> file_kind(TypeKind kind) {
  for (size_t number = 0; number < std::size(kKinds); ++number) {
    if (kKinds[number].first == kind) return Kind{number};
  }
  return std::nullopt;
}

std::optional<BlockCodec> block_codec(Codec codec) {
  switch (codec) {
    case Codec::zlib: return BlockCodec::deflate;
    case Codec::snappy: return BlockCodec::snappy;
    case Codec::lz4: return BlockCodec::lz4;
    case Codec::zstd: return BlockCodec::zstd;
    default: return std::nullopt;
  }
}

}  // namespace skep::orc_format
