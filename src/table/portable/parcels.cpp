// Each struct is taken apart by a structured binding, so that a new member cannot be forgotten.
#include "table/portable/parcels.h"

#include "base/error.h"

namespace skep {
namespace {

using Kind = PortableDeletes::Kind;

void carry_mappings(Parcel& parcel, std::span<const Field> fields,
                    std::vector<FieldMapping>& mappings) {
  mappings.resize(parcel.carry_count(mappings.size()));
  for (size_t i = 0; i < mappings.size(); ++i)
    carry_mapping(parcel, i < fields.size() ? fields[i].type : Type(), mappings[i]);
}

void pack_deletes(Parcel& parcel, const Deletes& deletes) {
  const auto* portable = dynamic_cast<const PortableDeletes*>(&deletes);
  if (portable == nullptr) throw InternalError("these deletes cannot go to another process");
  Kind kind = portable->kind();
  parcel.carry_enum(kind, Kind::iceberg);
  parcel.put(portable->key_columns);
  portable->pack(parcel);
}

std::shared_ptr<Deletes> unpack_any_deletes(Parcel& parcel,
                                            const std::shared_ptr<FileSystem>& storage) {
  Kind kind{};
  parcel.carry_enum(kind, Kind::iceberg);
  auto key_columns = parcel.take<std::vector<size_t>>();
  auto deletes = kind == Kind::acid    ? acid::unpack_deletes(parcel, storage)
                 : kind == Kind::delta ? delta::unpack_deletes(parcel, storage)
                                       : iceberg::unpack_deletes(parcel, storage);
  deletes->key_columns = std::move(key_columns);
  return deletes;
}

}  // namespace

void carry(Parcel& parcel, FileInfo& file) {
  auto& [path, size, is_directory, modified] = file;
  parcel(path, size, is_directory, modified);
}

void carry(Parcel& parcel, FileLayout& layout) {
  auto& [format, columns, properties, row_format, mapping] = layout;
  bool has_mapping = mapping != nullptr;
  parcel.carry_enum(format, FileFormat::rcfile);
  parcel.carry_enum(row_format, RowFormat::binary);
  parcel(columns, properties, has_mapping);
  if (!has_mapping) return;
  ColumnMapping copy = mapping ? *mapping : ColumnMapping();
  auto& [mapped, settings] = copy;
  carry_mappings(parcel, columns, mapped);
  parcel.require(mapped.size() >= columns.size());
  parcel(settings);
  if (!parcel.is_packing()) mapping = std::make_shared<const ColumnMapping>(std::move(copy));
}

void carry_mapping(Parcel& parcel, const Type& type, FieldMapping& mapping) {
  auto& [id, names, absent, form, within, children] = mapping;
  parcel.carry_enum(form, FieldMapping::Form::time_of_day);
  parcel(id, names, within);
  carry_value(parcel, type, absent);
  parcel.descend([&] { carry_mappings(parcel, type.children(), mapping.children); });
}

void pack_split(Parcel& parcel, const Split& split, std::span<const Field> keys) {
  const auto& [path, size, offset, length, layout, values, deletes, modified, ids, is_growing] =
      split;
  parcel.put(path, size, offset, length, modified, is_growing);
  Row copy = values;
  carry_row(parcel, keys, copy);
  parcel.put_shared(layout.get(), [&] { parcel.put(*split.layout); });
  parcel.put_shared(deletes.get(), [&] { pack_deletes(parcel, *split.deletes); });
}

Split unpack_split(Parcel& parcel, std::span<const Field> keys,
                   const std::shared_ptr<FileSystem>& storage) {
  Split split;
  parcel(split.path, split.file_size, split.offset, split.length, split.modified, split.is_growing);
  carry_row(parcel, keys, split.partition_values);
  split.layout = parcel.take_shared<FileLayout>(
      [&] { return std::make_shared<FileLayout>(parcel.take<FileLayout>()); });
  split.deletes =
      parcel.take_shared_or_null<Deletes>([&] { return unpack_any_deletes(parcel, storage); });
  if (split.deletes) {
    for (const size_t column : split.deletes->key_columns)
      parcel.require(column < split.layout->columns.size());
  }
  return split;
}

}  // namespace skep
