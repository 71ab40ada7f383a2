// Compares the columns that a file says it has with those that the metastore declares.
#include <fmt/format.h>

#include <algorithm>

#include "check/repairs.h"
#include "check/symptom.h"
#include "command/sql_text.h"
#include "model/nested_types.h"
#include "table/column_edit.h"

namespace skep::check {
namespace {

using Target = Symptom::Target;

const Field* find_field(std::span<const Field> fields, std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const Field& field) { return equals_ignoring_case(field.name, name); });
  return found == fields.end() ? nullptr : &*found;
}

/// Formats have fewer types than Hive, so some that differ are how they always store a column.
bool is_usual_storage(const Type& stored, const Type& declared) {
  const auto is_bytes = [](const Type& type) {
    return type.is_text() || type.is(TypeKind::binary);
  };
  return (is_bytes(stored) && is_bytes(declared)) ||
         (stored.is_temporal() && declared.is_temporal()) ||
         (stored.is(TypeKind::int_) && (declared.is_integer() || declared.is(TypeKind::date)));
}

/// The part of `other` that stands for the part `position` of `type`, if it has one.
const Field* partner_of(const Type& type, size_t position, const Type& other) {
  if (type.is(TypeKind::struct_))
    return find_field(other.children(), type.children()[position].name);
  return position < other.children().size() ? &other.children()[position] : nullptr;
}

/// Whether `type` has a field, at any depth, that `other` lacks.
bool has_more_fields(const Type& type, const Type& other) {
  for (size_t i = 0; i < type.children().size(); ++i) {
    const Field* partner = partner_of(type, i, other);
    if (partner == nullptr || has_more_fields(type.child(i), partner->type)) return true;
  }
  return false;
}

/// Whether files that suit `declared` read the same once the column is `wanted`.
bool keeps_values(const Type& declared, const Type& wanted) {
  if (!declared.is_nested() || !wanted.is_nested()) return widens(declared, wanted);
  if (declared.kind() != wanted.kind()) return false;
  for (size_t i = 0; i < declared.children().size(); ++i) {
    const Field* partner = partner_of(declared, i, wanted);
    if (partner == nullptr || !keeps_values(declared.child(i), partner->type)) return false;
  }
  return true;
}

bool agrees(const Type& stored, const Type& declared) {
  if (stored.is(TypeKind::void_) || declared.is(TypeKind::void_)) return true;
  if (!stored.is_nested() && !declared.is_nested())
    return stored == declared || declared.is(TypeKind::string) || widens(stored, declared) ||
           is_usual_storage(stored, declared);
  if (stored.kind() != declared.kind()) return false;
  for (size_t i = 0; i < stored.children().size(); ++i) {
    const Field* partner = partner_of(stored, i, declared);
    if (partner != nullptr && !agrees(stored.child(i), partner->type)) return false;
  }
  return true;
}

bool goes_by_position(const std::vector<Field>& stored, const FileLayout& layout) {
  if (layout.format == FileFormat::parquet)
    return flag(layout.properties, "parquet.column.index.access");
  const auto is_placeholder = [](const Field& field) { return field.name.starts_with("_col"); };
  return layout.format == FileFormat::orc &&
         (flag(layout.properties, "orc.force.positional.evolution") ||
          std::ranges::all_of(stored, is_placeholder));
}

std::string definition(const Field& column) {
  const bool is_known = !holds(column.type, TypeKind::void_);
  return sql_name(to_lower(column.name)) + " " +
         (is_known ? command::type_text(column.type) : "string");
}

std::string add_column(const Field& column) { return "ADD COLUMNS (" + definition(column) + ")"; }

}  // namespace

std::string change_column(const std::string& name, const Field& column) {
  return "CHANGE COLUMN " + sql_name(name) + " " + definition(column);
}

std::vector<Field> as_stored(const std::vector<Field>& stored, const FileLayout& layout) {
  std::vector<Field> columns = layout.columns;
  const bool by_position = goes_by_position(stored, layout);
  for (size_t i = 0; i < columns.size(); ++i) {
    const Field* in_place = i < stored.size() ? &stored[i] : nullptr;
    if (const Field* found = by_position ? in_place : find_field(stored, columns[i].name))
      columns[i].type = found->type;
  }
  return columns;
}

Diagnosis compare_columns(const std::vector<Field>& stored, const Reading& reading) {
  const FileLayout& layout = *reading.layout;
  const std::vector<Field>& keys = reading.keys;
  const std::vector<Field>& declared = layout.columns;
  const bool by_position = goes_by_position(stored, layout);
  Diagnosis diagnosis{.is_all_declared = true};
  std::vector<Symptom>& symptoms = diagnosis.symptoms;
  for (size_t i = 0; i < stored.size(); ++i) {
    const Field& column = stored[i];
    const Field* in_place = i < declared.size() ? &declared[i] : nullptr;
    const Field* reader = by_position ? in_place : find_field(declared, column.name);
    if (reader != nullptr ? has_more_fields(column.type, reader->type)
                          : find_field(keys, column.name) == nullptr)
      diagnosis.is_all_declared = false;
    if (reader != nullptr && !agrees(column.type, reader->type)) {
      symptoms.push_back({&kColumnMismatch,
                          fmt::format("{} is {} there, and {} in the table", reader->name,
                                      column.type, reader->type),
                          change_column(reader->name, {reader->name, column.type}), Target::columns,
                          !keeps_values(reader->type, column.type)});
    } else if (reader != nullptr || by_position || find_field(keys, column.name) != nullptr) {
      continue;
    } else if (in_place != nullptr && find_field(stored, in_place->name) == nullptr) {
      const Field renamed{column.name,
                          agrees(column.type, in_place->type) ? in_place->type : column.type};
      symptoms.push_back(
          {&kColumnMismatch,
           fmt::format("it has {} where the table has {}", column.name, in_place->name),
           change_column(in_place->name, renamed), Target::columns, true, add_column(column)});
    } else {
      symptoms.push_back({&kUndeclaredColumn, fmt::format("it has {} {}", column.name, column.type),
                          add_column(column), Target::columns, false});
    }
    symptoms.back().column = to_lower(reader != nullptr ? reader->name : column.name);
  }
  return diagnosis;
}

}  // namespace skep::check
