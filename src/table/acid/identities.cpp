#include "table/acid/identities.h"

#include "base/error.h"
#include "format/deletes.h"
#include "format/orc/integer_bounds.h"
#include "format/row_ids.h"
#include "storage/file_prefix.h"
#include "storage/path.h"
#include "table/acid/names.h"
#include "table/portable/parcels.h"

namespace skep::acid {

static void carry(Parcel& parcel, RowId& id) { parcel(id.write, id.bucket, id.row); }

namespace {

/// The event columns that a scan reads for an id, and then those that it reads to check the event.
constexpr EventColumn kKeys[] = {kWrite, kBucket, kRow, kCurrentWrite, kOperation};
constexpr size_t kIdKeys = 3;

std::vector<size_t> key_columns_of(const FileLayout& layout, size_t count) {
  std::vector<size_t> positions;
  for (const EventColumn key : std::span(kKeys).first(count)) {
    positions.push_back(layout.columns.size() - kEventColumns + key);
  }
  return positions;
}

RowId id_at(std::span<const ColumnView> keys, size_t row) {
  return {keys[0].get<int64_t>(row), keys[1].get<int32_t>(row), keys[2].get<int64_t>(row)};
}

void set_id(Column& ids, size_t row, const RowId& id) {
  ids.child(0).values<int64_t>()[row] = id.write;
  ids.child(1).values<int32_t>()[row] = static_cast<int32_t>(id.bucket);
  ids.child(2).values<int64_t>()[row] = id.row;
}

FileInfo file_of(const Split& split) {
  return {.path = split.path, .size = split.file_size, .modified = split.modified};
}

OrcFooter footer_of(FileSystem& storage, const FileInfo& file) {
  return read_orc_footer(*file_prefix(storage.open_listed(file), file.size));
}

/// The id of a file's first row, if its footer shows that all its events are inserts of one
/// committed write, and that their ids leave no gap. Since they ascend, positions then tell them.
std::optional<RowId> start_of_run(const OrcFooter& footer, const CommittedIds& writes) {
  int64_t lows[kEventColumns];
  for (size_t column = 0; column < kEventColumns; ++column) {
    const auto bounds = integer_bounds(footer, column, event_fields()[column].name);
    const uint64_t spread = column == kRow ? row_count(footer) - 1 : 0;
    if (!bounds || bounds->low < 0 || bounds->high < bounds->low ||
        static_cast<uint64_t>(bounds->high - bounds->low) != spread) {
      return std::nullopt;
    }
    lows[column] = bounds->low;
  }
  if (lows[kOperation] != kInsert || !writes.has(lows[kCurrentWrite])) return std::nullopt;
  return RowId{lows[kWrite], lows[kBucket], lows[kRow]};
}

/// Marks a run of ascending ids of one write and bucket at a time.
class EventMask final : public DeleteMask {
 public:
  explicit EventMask(const DeletedRows& deleted) : ids_(deleted.ids()), writes_(deleted.writes()) {}

  void mark(std::span<const uint64_t> positions, std::span<const ColumnView> keys,
            std::span<bool> deleted) const override {
    const size_t count = positions.size();
    require_whole_events(keys, count);
    if (keys.size() > kIdKeys) mark_uncommitted(keys[kIdKeys], keys[kIdKeys + 1], deleted);
    for (size_t first = 0, end = 0; first < count; first = end) {
      const RowId start = id_at(keys, first);
      uint64_t reach = 0;
      for (end = first + 1; end < count; ++end) {
        const RowId id = id_at(keys, end);
        const uint64_t distance = static_cast<uint64_t>(id.row) - static_cast<uint64_t>(start.row);
        if (id.write != start.write || id.bucket != start.bucket || distance <= reach ||
            distance >= kLongestRun) {
          break;
        }
        reach = distance;
      }
      if (reach + 1 == end - first) {
        ids_.mark_run(start, deleted.subspan(first, end - first));
        continue;
      }
      // A compaction has left gaps.
      std::array<bool, kLongestRun> marks{};
      ids_.mark_run(start, {marks.data(), reach + 1});
      for (size_t row = first; row < end; ++row) {
        deleted[row] |= marks[keys[2].get<int64_t>(row) - start.row];
      }
    }
  }

 private:
  static constexpr size_t kLongestRun = 2 * kBatchRows;

  void mark_uncommitted(const ColumnView& writes, const ColumnView& operations,
                        std::span<bool> deleted) const {
    require_operation(operations, deleted.size(), kInsert);
    std::optional<int64_t> write;
    bool is_committed = false;
    for (size_t row = 0; row < deleted.size(); ++row) {
      if (const auto current = writes.get<int64_t>(row); current != write) {
        write = current;
        // Rows from before the table was transactional have the write id 0.
        is_committed = current == 0 || writes_.has(current);
      }
      deleted[row] |= !is_committed;
    }
  }

  const RowIdSet& ids_;
  const CommittedIds& writes_;
};

/// For a file in which each row's id follows that of the row before.
class RunMask final : public DeleteMask {
 public:
  RunMask(const DeletedRows& deleted, RowId first) : ids_(deleted.ids()), first_(first) {}

  bool needs_keys() const override { return false; }

  void mark(std::span<const uint64_t> positions, std::span<const ColumnView> /*keys*/,
            std::span<bool> deleted) const override {
    if (positions.empty()) return;
    if (positions.back() - positions.front() + 1 == positions.size()) {
      return ids_.mark_run(id_of(positions.front()), deleted);
    }
    // A filter has left gaps.
    for (size_t i = 0; i < positions.size();) {
      const uint64_t start = positions[i];
      std::array<bool, kBatchRows> marks{};
      ids_.mark_run(id_of(start), marks);
      for (; i < positions.size() && positions[i] - start < kBatchRows; ++i) {
        deleted[i] |= marks[positions[i] - start];
      }
    }
  }

 private:
  RowId id_of(uint64_t position) const {
    return {first_.write, first_.bucket, first_.row + static_cast<int64_t>(position)};
  }

  const RowIdSet& ids_;
  RowId first_;
};

void pack_deleted(Parcel& parcel, const DeletedRows& deleted) {
  const auto& [highest, open, aborted] = deleted.writes();
  parcel.put(deleted.files(), highest, open, aborted);
}

std::shared_ptr<const DeletedRows> unpack_deleted(Parcel& parcel,
                                                  const std::shared_ptr<FileSystem>& storage) {
  std::vector<FileInfo> files;
  CommittedIds writes;
  parcel(files, writes.highest, writes.open, writes.aborted);
  return std::make_shared<DeletedRows>(storage, std::move(files), std::move(writes));
}

struct EventDeletes final : PortableDeletes {
  Kind kind() const override { return Kind::acid; }
  void pack(Parcel& parcel) const override {
    parcel.put_shared(deleted.get(), [&] { pack_deleted(parcel, *deleted); });
    parcel.put_shared(nullptr, [] {});  // It has no `Originals`.
    parcel.put(file);
  }

  std::unique_ptr<const DeleteMask> load() const override {
    // A small file's ids cost less to read than its footer does to fetch a second time.
    constexpr uint64_t kSmallFile = 64 << 10;
    if (file.size > kSmallFile) {
      const auto first = start_of_run(footer_of(deleted->storage(), file), deleted->writes());
      if (first) return std::make_unique<RunMask>(*deleted, *first);
    }
    return std::make_unique<EventMask>(*deleted);
  }

  std::shared_ptr<const DeletedRows> deleted;
  FileInfo file;
};

struct EventIds final : RowIds {
  void fill(std::span<const uint64_t> positions, std::span<const ColumnView> keys,
            Column& ids) const override {
    require_whole_events(keys, positions.size());
    for (size_t row = 0; row < positions.size(); ++row) set_id(ids, row, id_at(keys, row));
  }
};

/// The original files of one bucket. Their rows are counted when a later one needs its first id.
class Originals {
 public:
  Originals(std::shared_ptr<const DeletedRows> deleted, std::optional<RowId> first)
      : deleted_(std::move(deleted)), first_(first) {}

  const DeletedRows& deleted() const { return *deleted_; }
  size_t count() const { return files_.size(); }

  void pack(Parcel& parcel) const { parcel.put(first_, files_); }
  void unpack(Parcel& parcel) { parcel(first_, files_); }

  /// Returns its number.
  size_t add(FileInfo file) {
    files_.push_back(std::move(file));
    return files_.size() - 1;
  }

  RowId first_id(size_t number) {
    if (!first_) {
      throw error(ErrorCode::unsupported, "the name of {} has no bucket, so its rows have no ids",
                  files_[number].path)
          .with("to go on", "rewrite the rows with INSERT OVERWRITE");
    }
    const std::scoped_lock lock(mutex_);
    while (starts_.size() <= number) {
      const FileInfo& earlier = files_[starts_.size() - 1];
      try {
        const uint64_t rows = row_count(footer_of(deleted_->storage(), earlier));
        starts_.push_back(starts_.back() + static_cast<int64_t>(rows));
      } catch (const Error& failure) {
        throw failure.within(earlier.path);
      }
    }
    return {first_->write, first_->bucket, starts_[number]};
  }

 private:
  std::shared_ptr<const DeletedRows> deleted_;
  std::optional<RowId> first_;
  std::vector<FileInfo> files_;
  std::mutex mutex_;
  std::vector<int64_t> starts_{0};
};

struct Original final : PortableDeletes, RowIds {
  Kind kind() const override { return Kind::acid; }
  void pack(Parcel& parcel) const override {
    parcel.put_shared(&bucket->deleted(), [&] { pack_deleted(parcel, bucket->deleted()); });
    parcel.put_shared(bucket.get(), [&] { bucket->pack(parcel); });
    parcel.put(number);
  }

  std::unique_ptr<const DeleteMask> load() const override {
    return std::make_unique<RunMask>(bucket->deleted(), bucket->first_id(number));
  }

  void fill(std::span<const uint64_t> positions, std::span<const ColumnView> /*keys*/,
            Column& ids) const override {
    const RowId first = bucket->first_id(number);
    for (size_t i = 0; i < positions.size(); ++i) {
      set_id(ids, i, {first.write, first.bucket, first.row + static_cast<int64_t>(positions[i])});
    }
  }

  std::shared_ptr<Originals> bucket;
  size_t number = 0;
};

}  // namespace

void identify_events(Split& file, const PartitionRows& partition, bool is_sound) {
  auto ids = std::make_shared<EventIds>();
  ids->partition = partition.name;
  ids->key_columns = key_columns_of(*file.layout, kIdKeys);
  file.row_ids = std::move(ids);
  if (is_sound && !partition.deleted->has_files()) return;
  auto deletes = std::make_shared<EventDeletes>();
  deletes->deleted = partition.deleted;
  deletes->file = file_of(file);
  deletes->key_columns = key_columns_of(*file.layout, is_sound ? kIdKeys : std::size(kKeys));
  file.deletes = std::move(deletes);
}

void identify_originals(std::span<Split> files, const PartitionRows& partition, int64_t write,
                        int64_t statement) {
  std::map<std::optional<int64_t>, std::shared_ptr<Originals>> buckets;
  for (Split& file : files) {
    const auto number = parse_original_bucket(file_name(file.path));
    std::shared_ptr<Originals>& bucket = buckets[number];
    if (!bucket) {
      bucket = std::make_shared<Originals>(
          partition.deleted,
          number ? std::optional(RowId{write, bucket_property(*number, statement)}) : std::nullopt);
    }
    const auto original = std::make_shared<Original>();
    original->partition = partition.name;
    original->bucket = bucket;
    original->number = bucket->add(file_of(file));
    file.row_ids = original;
    if (partition.deleted->has_files()) file.deletes = original;
  }
}

std::shared_ptr<Deletes> unpack_deletes(Parcel& parcel,
                                        const std::shared_ptr<FileSystem>& storage) {
  const auto deleted =
      parcel.take_shared<const DeletedRows>([&] { return unpack_deleted(parcel, storage); });
  const auto bucket = parcel.take_shared_or_null<Originals>([&] {
    auto files = std::make_shared<Originals>(deleted, std::nullopt);
    files->unpack(parcel);
    return files;
  });
  if (!bucket) {
    auto events = std::make_shared<EventDeletes>();
    events->deleted = deleted;
    parcel(events->file);
    return events;
  }
  auto original = std::make_shared<Original>();
  original->bucket = bucket;
  parcel(original->number);
  parcel.require(original->number < bucket->count());
  return original;
}

}  // namespace skep::acid
