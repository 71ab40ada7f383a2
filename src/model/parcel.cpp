#include "model/parcel.h"

#include <cstring>

#include "base/error.h"

namespace skep {
namespace {

/// `get` is the accessor that applies.
template <class Get>
void carry_held(Parcel& parcel, Value& value, Get get) {
  if (parcel.is_packing()) return parcel.put((value.*get)());
  value = Value(parcel.take<std::decay_t<decltype((value.*get)())>>());
}

void carry_union(Parcel& parcel, const Type& type, Value::Items& items) {
  parcel.require(items.size() == 2);
  Value& tag = items.at(0);
  carry_value(parcel, TypeKind::bigint, tag);
  parcel.require(!tag.is_null() && static_cast<size_t>(tag.integer()) < type.children().size());
  carry_value(parcel, type.child(tag.integer()), items.at(1));
}

void carry_items(Parcel& parcel, const Type& type, Value& value) {
  Value::Items items = parcel.is_packing() ? value.items() : Value::Items();
  items.resize(parcel.carry_count(items.size()));
  if (type.is(TypeKind::union_)) {
    carry_union(parcel, type, items);
  } else {
    const size_t parts = type.children().size();
    parcel.require(type.is(TypeKind::struct_) ? items.size() == parts : items.size() % parts == 0);
    for (size_t i = 0; i < items.size(); ++i) carry_value(parcel, type.child(i % parts), items[i]);
  }
  if (!parcel.is_packing()) value = Value(std::move(items));
}

/// For a set or a map.
template <class Item, class Container>
void carry_sorted(Parcel& parcel, Container& container) {
  std::vector<Item> items(container.begin(), container.end());
  parcel(items);
  if (!parcel.is_packing()) container = {items.begin(), items.end()};
}

}  // namespace

void Parcel::require(bool holds) const {
  if (holds || is_packing_) return;
  fail(ErrorCode::corrupt, "the description of a task is damaged, or from another version of skep");
}

void Parcel::carry_bytes(void* data, size_t size) {
  if (is_packing_) {
    bytes_.append(static_cast<const char*>(data), size);
    return;
  }
  require(size <= bytes_.size() - position_);
  std::memcpy(data, bytes_.data() + position_, size);
  position_ += size;
}

size_t Parcel::carry_count(size_t count) {
  (*this)(count);
  require(count <= bytes_.size() - position_);
  return count;
}

void carry(Parcel& parcel, bool& flag) {
  uint8_t byte = flag ? 1 : 0;
  parcel(byte);
  parcel.require(byte <= 1);
  if (!parcel.is_packing()) flag = byte == 1;
}

void carry(Parcel& parcel, std::string& text) {
  const size_t size = parcel.carry_count(text.size());
  if (!parcel.is_packing()) text.resize(size);
  parcel.carry_bytes(text.data(), size);
}

void carry(Parcel& parcel, std::set<int64_t>& numbers) { carry_sorted<int64_t>(parcel, numbers); }

void carry(Parcel& parcel, Properties& properties) {
  carry_sorted<std::pair<std::string, std::string>>(parcel, properties);
}

/// By its parts, since the name of a struct's field may hold any character.
void carry(Parcel& parcel, Type& type) {
  TypeKind kind = type.kind();
  std::string name = type.is_nested() ? "" : type.to_string();
  std::vector<Field> parts(type.children().begin(), type.children().end());
  parcel.carry_enum(kind, TypeKind::union_);
  parcel.descend([&] { parcel(name, parts); });
  if (parcel.is_packing()) return;
  if (kind == TypeKind::array) parcel.require(parts.size() == 1);
  if (kind == TypeKind::map) parcel.require(parts.size() == 2);
  std::vector<Type> types;
  types.reserve(parts.size());
  for (const Field& part : parts) types.push_back(part.type);
  switch (kind) {
    case TypeKind::array: type = Type::array(types.at(0)); break;
    case TypeKind::map: type = Type::map(types.at(0), types.at(1)); break;
    case TypeKind::struct_: type = Type::struct_(std::move(parts)); break;
    case TypeKind::union_: type = Type::union_(types); break;
    default: type = Type::parse(name);
  }
  parcel.require(type.is(kind));
}

void carry(Parcel& parcel, Field& field) { parcel(field.name, field.type); }
void carry(Parcel& parcel, FieldSchema& field) { parcel(field.name, field.type); }
void carry(Parcel& parcel, SortColumn& column) { parcel(column.name, column.ascending); }

void carry(Parcel& parcel, Table& table) {
  auto& [columns, location, input, output, serde, options, buckets, keys, order, skew] =
      table.storage;
  parcel(columns, location, input, output, serde, options, buckets, keys, order);
  parcel.carry_enum(table.type, TableType::materialized_view);
  parcel(table.name.database, table.name.table, table.create_time, table.partition_keys,
         table.parameters);
}

void carry_value(Parcel& parcel, const Type& type, Value& value) {
  bool is_null = value.is_null();
  parcel(is_null);
  if (is_null) return;
  if (type.is_nested()) return carry_items(parcel, type, value);
  if (type.is(TypeKind::boolean)) return carry_held(parcel, value, &Value::boolean);
  if (type.is(TypeKind::decimal)) return carry_held(parcel, value, &Value::unscaled);
  if (type.is_floating()) return carry_held(parcel, value, &Value::real);
  if (type.is_text() || type.is(TypeKind::binary)) return carry_held(parcel, value, &Value::string);
  carry_held(parcel, value, &Value::integer);
}

void carry_row(Parcel& parcel, std::span<const Field> fields, Row& row) {
  if (!parcel.is_packing()) row.resize(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) carry_value(parcel, fields[i].type, row.at(i));
}

}  // namespace skep
