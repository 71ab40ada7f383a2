#include "table/iceberg/delete_files.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "format/batch_reader.h"
#include "table/lake/rows.h"

namespace skep::iceberg {
namespace {

void read_delete_file(const DeleteSource& source, const Entry& entry,
                      std::span<const LakeColumn> columns, const BatchHandler& handle) {
  read_batches(source.storage, {source.metadata.resolve(entry.path), entry.size},
               std::make_shared<const FileLayout>(lake_layout(format_of(entry), columns)), handle);
}

/// Equal values, and only they, give equal bytes. NULL equals NULL.
void encode_key(std::span<const ColumnView* const> fields, size_t row, std::string& key) {
  key.clear();
  for (const ColumnView* field : fields) {
    key += field->is_null(row) ? '\0' : '\1';
    if (field->is_null(row)) continue;
    if (field->type.is_text() || field->type.is(TypeKind::binary)) {
      const auto text = field->get<std::string_view>(row);
      const auto size = static_cast<uint32_t>(text.size());
      key.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
    } else {
      const size_t size = slot_size(field->type);
      key.append(field->values<char>() + field->slot(row) * size, size);
    }
  }
}

}  // namespace

void carry(Parcel& parcel, Entry& entry) {
  parcel.carry_enum(entry.content, Entry::Content::equality_deletes);
  parcel(entry.path, entry.format, entry.size, entry.rows, entry.sequence, entry.vector.offset,
         entry.vector.length);
}

std::span<const uint64_t> PositionFile::positions(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (!by_path_) {
    const LakeColumn wanted[] = {numbered(kDeletedPathId, "file_path", TypeKind::string),
                                 numbered(kDeletedPositionId, "pos", TypeKind::bigint)};
    decltype(by_path_)::value_type by_path;
    auto last = by_path.end();
    read_delete_file(source_, entry_, wanted,
                     [&](std::span<const ColumnView> columns, size_t rows) {
                       for (size_t row = 0; row < rows; ++row) {
                         const std::string_view named = text_at(columns[0], row);
                         const int64_t position = number_at(columns[1], row).value_or(-1);
                         if (named.empty() || position < 0) {
                           fail(ErrorCode::corrupt, "a position delete has no path or no position");
                         }
                         if (last == by_path.end() || last->first != named) {
                           last = by_path.try_emplace(std::string(named)).first;
                         }
                         last->second.push_back(position);
                       }
                       return true;
                     });
    by_path_ = std::move(by_path);
  }
  const auto found = by_path_->find(path);
  return found == by_path_->end() ? std::span<const uint64_t>() : found->second;
}

EqualityGroup::EqualityGroup(DeleteSource source, std::vector<Key> keys,
                             std::span<const LakeColumn> columns)
    : source_(source), keys_(std::move(keys)) {
  for (const Key& key : keys_) {
    if (std::ranges::count(positions_, key.position) > 0) continue;
    positions_.push_back(key.position);
    columns_.push_back(columns[key.position]);
  }
}

void EqualityGroup::pack(Parcel& parcel) const {
  parcel.put(files_, keys_.size());
  for (const Key& key : keys_) {
    LakeColumn column = columns_[std::ranges::find(positions_, key.position) - positions_.begin()];
    parcel.put(key.position, key.path, column.field, column.stored);
    carry_mapping(parcel, column.stored, column.mapping);
  }
}

std::shared_ptr<EqualityGroup> EqualityGroup::unpack(Parcel& parcel, DeleteSource source) {
  auto group =
      std::make_shared<EqualityGroup>(source, std::vector<Key>(), std::span<const LakeColumn>());
  for (Entry& file : parcel.take<std::vector<Entry>>()) group->add(std::move(file));
  group->keys_.resize(parcel.carry_count(0));
  for (Key& key : group->keys_) {
    LakeColumn column;
    parcel(key.position, key.path, column.field, column.stored);
    carry_mapping(parcel, column.stored, column.mapping);
    const Type* field = &column.stored;
    for (const size_t child : key.path) {
      parcel.require(child < field->children().size());
      field = &field->child(child);
    }
    if (std::ranges::count(group->positions_, key.position) > 0) continue;
    group->positions_.push_back(key.position);
    group->columns_.push_back(std::move(column));
  }
  return group;
}

void EqualityGroup::add(Entry entry) {
  newest_sequence_ = std::max(newest_sequence_, entry.sequence);
  files_.push_back(std::move(entry));
}

/// A field of a struct that is NULL is NULL too.
std::vector<const ColumnView*> EqualityGroup::key_fields(
    std::span<const ColumnView> columns) const {
  std::vector<const ColumnView*> fields;
  for (const Key& key : keys_) {
    const ColumnView* field =
        &columns[std::ranges::find(positions_, key.position) - positions_.begin()];
    for (const size_t child : key.path) field = &field->children[child];
    fields.push_back(field);
  }
  return fields;
}

std::vector<std::string> EqualityGroup::read_keys(const Entry& file) const {
  std::vector<std::string> keys;
  read_delete_file(source_, file, columns_, [&](std::span<const ColumnView> columns, size_t rows) {
    const auto fields = key_fields(columns);
    for (size_t row = 0; row < rows; ++row) encode_key(fields, row, keys.emplace_back());
    return true;
  });
  return keys;
}

void EqualityGroup::load() {
  const std::lock_guard lock(mutex_);
  if (sequences_) return;
  std::unordered_map<std::string, int64_t> sequences;
  std::mutex merging;
  parallel_for(files_.size(), reading_width(source_.storage, source_.metadata.location),
               [&](size_t i) {
                 std::vector<std::string> keys = read_keys(files_[i]);
                 const std::lock_guard merge(merging);
                 for (std::string& key : keys) {
                   int64_t& newest = sequences[std::move(key)];
                   newest = std::max(newest, files_[i].sequence);
                 }
               });
  sequences_ = std::move(sequences);
}

void EqualityGroup::mark(std::span<const ColumnView> columns, int64_t sequence,
                         std::span<bool> deleted) const {
  const auto fields = key_fields(columns);
  std::string key;
  for (size_t row = 0; row < deleted.size(); ++row) {
    encode_key(fields, row, key);
    const auto found = sequences_->find(key);
    if (found != sequences_->end() && found->second > sequence) deleted[row] = true;
  }
}

}  // namespace skep::iceberg
