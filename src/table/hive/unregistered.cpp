#include "table/hive/unregistered.h"

#include <algorithm>

#include "model/format_value.h"
#include "model/partition_name.h"
#include "storage/path.h"
#include "storage/place.h"
#include "table/columns.h"
#include "table/hive/commit/journal.h"
#include "table/hive/listing.h"

namespace skep {
namespace {

// Of each level, since each costs a listing.
constexpr size_t kMostRemoteFolders = 16;
constexpr size_t kMostLocalFolders = 2000;
constexpr size_t kFewPartitions = 1000;

struct Folder {
  std::string path;
  Row values;
};

class Search {
 public:
  Search(const Warehouse& warehouse, const Table& table, const PartitionFilter& filter,
         bool is_strict)
      : warehouse_(warehouse),
        table_(table),
        filter_(filter),
        keys_(parse_columns(table.partition_keys)),
        is_strict_(is_strict) {}

  std::optional<std::string> run() const {
    const std::string home = commit::journal_home(table_);
    if (home.empty()) return std::nullopt;
    std::vector<Folder> folders{{home}};
    for (size_t level = 0; level < keys_.size(); ++level) {
      std::vector<Folder> children;
      for (const Folder& folder : folders) add_children(folder, children);
      if (level + 1 == keys_.size()) keep_selected(children, most_folders(home));
      children.resize(std::min(children.size(), most_folders(home)));
      folders = std::move(children);
    }
    for (const Folder& folder : folders) {
      if (!has_data(folder.path)) continue;
      // A writer publishes its files before it commits their partition.
      if (commit::look_at_journal(*warehouse_.storage, home).has_work()) break;
      if (!is_of_another_partition(folder.path)) return folder.path;
    }
    return std::nullopt;
  }

 private:
  size_t most_folders(const std::string& home) const {
    if (is_strict_) return SIZE_MAX;
    return warehouse_.storage->traits(home).is_remote ? kMostRemoteFolders : kMostLocalFolders;
  }

  std::vector<FileInfo> list(const std::string& folder) const {
    try {
      return warehouse_.storage->list(folder);
    } catch (const Error& failure) {
      if (failure.code() != ErrorCode::not_found) throw;
      return {};
    }
  }

  bool has_data(const std::string& folder) const {
    return std::ranges::any_of(list(folder), [&](const FileInfo& entry) {
      return !is_hidden(file_name(entry.path)) && (entry.is_directory || entry.size > 0);
    });
  }

  /// A filter that names its strings or dates spares a listing of what may be many folders.
  void add_children(const Folder& folder, std::vector<Folder>& children) const {
    const size_t level = folder.values.size();
    const Type& type = keys_[level].type;
    const std::span key(&table_.partition_keys[level], 1);
    const auto found = filter_.predicate.find(level);
    const Domain domain = found == filter_.predicate.end() ? Domain() : found->second;
    const auto add = [&](std::string path, const Value& value) {
      children.push_back({std::move(path), folder.values});
      children.back().values.push_back(value);
    };
    const bool has_one_spelling = type.is(TypeKind::string) || type.is(TypeKind::date);
    if (has_one_spelling && !domain.allows_null &&
        std::ranges::all_of(domain.ranges, &Range::is_point)) {
      for (const Range& point : domain.ranges) {
        std::string text;
        append_value(text, type, point.low->value, TimeZone());
        if (!text.empty())
          add(join_path(folder.path, make_partition_name(key, {&text, 1})), point.low->value);
      }
      return;
    }
    for (const FileInfo& entry : list(folder.path)) {
      const auto text = parse_partition_name(key, file_name(entry.path));
      if (!entry.is_directory || !text) continue;
      const Value value = parse_partition_value(type, text->front());
      if (domain.contains(value)) add(entry.path, value);
    }
  }

  void keep_selected(std::vector<Folder>& folders, size_t most) const {
    if (!filter_.select) return;
    std::vector<Folder> selected;
    for (size_t first = 0; first < folders.size() && selected.size() < most;
         first += kFewPartitions) {
      std::vector<Row> rows(std::min(kFewPartitions, folders.size() - first));
      for (size_t i = 0; i < rows.size(); ++i) rows[i] = folders[first + i].values;
      const std::vector<bool> wanted = filter_.select(rows);
      for (size_t i = 0; i < rows.size(); ++i) {
        if (wanted[i]) selected.push_back(folders[first + i]);
      }
    }
    folders = std::move(selected);
  }

  /// A renamed partition of an external table keeps its folder.
  bool is_of_another_partition(const std::string& folder) const {
    const std::vector<std::string> names = warehouse_.metastore->list_partition_names(table_, {});
    if (names.size() > kFewPartitions) return false;
    const Place place(folder);
    return std::ranges::any_of(warehouse_.metastore->get_partitions(table_, names),
                               [&](const Partition& partition) {
                                 return !partition.storage.location.empty() &&
                                        Place(partition.storage.location).contains(place);
                               });
  }

  const Warehouse& warehouse_;
  const Table& table_;
  const PartitionFilter& filter_;
  std::vector<Field> keys_;
  bool is_strict_;
};

}  // namespace

void look_for_unregistered(const Warehouse& warehouse, const Table& table,
                           const PartitionFilter& filter, bool is_strict) {
  std::optional<std::string> folder;
  try {
    folder = Search(warehouse, table, filter, is_strict).run();
  } catch (const Error& failure) {
    // The query's answer does not depend on it.
    if (failure.code() == ErrorCode::cancelled) throw;
  }
  if (!folder) return;
  const std::string name = table.name.to_string();
  const Error finding =
      error(ErrorCode::invalid, "no partition of {} matches, but the folder {} does, and has data",
            name, *folder)
          .with("to register it", "MSCK REPAIR TABLE " + name);
  if (is_strict) throw Error(finding);
  warehouse.warn(finding.what());
}

}  // namespace skep
