// What describes tables: Delta's log, Iceberg's metadata, deletion vectors, the journal, the trash,
// names of folders, manifests, the embedded metastore's records, table properties, locations,
// servers' replies and Java's key stores. The targets for parcels and settings have their own
// files.
#include <sys/mman.h>
#include <unistd.h>

#include "format/batch_reader.h"
#include "format/deletes.h"
#include "fuzz/memory_storage.h"
#include "fuzz/parcel_targets.h"
#include "fuzz/scan.h"
#include "fuzz/setting_targets.h"
#include "metastore/glue/objects.h"
#include "metastore/sqlite/records.h"
#include "model/read_setting.h"
#include "model/secrets.h"
#include "net/key_store.h"
#include "net/url.h"
#include "storage/glob.h"
#include "storage/hdfs/location.h"
#include "storage/hdfs/replies.h"
#include "storage/path.h"
#include "storage/s3/location.h"
#include "table/acid/contents.h"
#include "table/acid/names.h"
#include "table/delta/delta_table.h"
#include "table/hive/commit/journal.h"
#include "table/hive/commit/plan.h"
#include "table/hive/symlinks.h"
#include "table/iceberg/iceberg_table.h"
#include "table/lake/deletion_vector.h"
#include "table/lake_module/module.h"
#include "table/projection/projected_key.h"
#include "table/serde.h"
#include "table/spark.h"
#include "table/trash/entry.h"

namespace skep::fuzz {
namespace {

const std::string kRoot(MemoryStorage::kRoot);
constexpr int64_t kNow = 1'705'000'000'000;
constexpr size_t kMostFiles = 20;

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is BatchReader's.
void read_file(std::shared_ptr<InputFile> file, const Split& split, const BatchHandler& handle) {
  read_converted(*find_format_reader(split.layout->format), file, split, handle);
}

void apply(const DeleteMask& mask) {
  constexpr uint64_t kPositions[] = {0, 1, 2, 7, 65'535, 65'536, 70'000, uint64_t{1} << 32};
  bool deleted[std::size(kPositions)] = {};
  if (!mask.needs_keys()) mask.mark(kPositions, {}, deleted);
}

void list_files(Input& input, const LakeSnapshot& snapshot) {
  const std::span<const Field> columns = snapshot.columns();
  const size_t keys = snapshot.schema().keys.size();
  PartitionFilter filter;
  if (input.one_in(2)) filter.predicate = choose_predicate(input, columns.last(keys));
  if (input.one_in(2))
    filter.data_predicate = choose_predicate(input, columns.first(columns.size() - keys));
  const LakeFiles files = snapshot.select(filter);
  for (size_t i = 0; i < std::min(files.count, kMostFiles); ++i) {
    files.partition_name(i);
    const Split split = files.file(i);
    if (split.deletes) succeeds([&] { apply(split.deletes->mask()); });
  }
}

template <auto kOpen, auto... kHistories>
void lake(Input& input) {
  const Warehouse warehouse{"hive", nullptr, std::make_shared<MemoryStorage>(input.rest())};
  const Table table{.name = {"default", "t"},
                    .storage = {.location = kRoot},
                    .parameters = {{"metadata_location", kRoot + "/metadata.json"}}};
  if (input.one_in(8)) (kHistories(warehouse, table).rows({}), ...);
  const AsOf times[] = {{}, {}, {}, {.version = 1}, {.instant = kNow * 1000}};
  list_files(input, *kOpen(warehouse, table, {}, input.choose_among(times)));
}

/// Its cardinality, then the vector, past the checksum that would stop most changes.
void deletion_vector(Input& input) {
  const int32_t cardinality = parse_number(input.line(), 0, INT32_MAX).value_or(0);
  apply(*parse_deletion_vector(input.rest(), cardinality));
}

void journal(Input& input) {
  MemoryStorage storage(input.rest());
  const commit::Journal listed = commit::list_journal(storage, kRoot);
  commit::next_key(listed, {});
  for (const auto& [key, file] : listed.links) commit::read_link(storage, listed, key);
  for (const auto& [key, file] : listed.plans) {
    listed.outcome_of(key);
    if (!commit::is_of_whole_table(key)) commit::may_touch(key, kRoot, kRoot + "/p=a");
    commit::Plan plan = commit::read_plan(storage, listed, key);
    commit::normalize(plan);
    commit::encode_plan(plan);
  }
}

void trash_entries(Input& input) {
  MemoryStorage storage(input.rest());
  for (const trash::Entry& entry : trash::list_entries(storage, kRoot)) {
    entry.may_be_of({"sales", "orders"});
    const auto manifest = trash::read_entry(storage, entry);
    if (!manifest) continue;
    for (size_t i = 0; i < manifest->folders.size(); ++i) trash::kept_path(entry, *manifest, i);
    trash::encode(*manifest, kRoot);
  }
}

void acid_name(Input& input) {
  acid::parse_event_file(input.rest());
  acid::parse_original_bucket(input.rest());
  const auto folder = acid::parse_folder(std::string(input.rest()));
  if (!folder) return;
  const auto again = acid::parse_folder(acid::folder_name(*folder));
  require(again && again->first == folder->first && again->last == folder->last,
          "a folder's name reads back");
}

void acid_contents(Input& input) {
  MemoryStorage storage(input.rest());
  for (const FileInfo& file : acid::list_contents(storage, {.path = kRoot}).events)
    require(file.size > 0, "an empty file of events is left out");
}

void symlink_manifests(Input& input) {
  MemoryStorage storage(input.rest());
  follow_manifests(storage, {.input_format = ".SymlinkTextInputFormat"},
                   storage.list(kRoot + "/manifests"));
}

void embedded_record(Input& input) {
  const std::string_view text = input.rest();
  succeeds([&] { sqlite::encode(sqlite::decode_properties(text)); });
  succeeds([&] { sqlite::encode(sqlite::decode_values(text)); });
  succeeds([&] { sqlite::encode(sqlite::decode_fields(text)); });
  succeeds([&] { sqlite::encode_layout(sqlite::decode_layout(text)); });
  sqlite::encode(sqlite::decode_statistics("c", text));
}

void spark_schema(Input& input) { spark_columns({.parameters = input.properties()}); }

/// The type of the key `k`, then the table's properties.
void projected_key(Input& input) {
  const Field key{"k", Type::parse(input.line())};
  if (key.type.is_nested()) return;
  const projection::ProjectedKey projected({.parameters = input.properties()}, key, kNow);
  // Each of up to a million values may rightly be tried.
  if (projected.count() < 500) projected.values(choose_predicate(input, {&key, 1})[0]);
}

void location(Input& input) {
  const std::string_view text = input.rest();
  require(form_decode(percent_encode(text)) == text, "an escaped URL reads back");
  form_decode(text);
  origin_of(text);
  hide_passwords(text);
  if (!scheme_of(text).empty()) {  // The scheme is what leads to these.
    succeeds([&] { s3::Location::parse(text); });
    succeeds([&] { hdfs::find_name_nodes(hdfs::parse_location(text), {}); });
  }
  succeeds([&] { read_duration({{"key", std::string(text)}}, "key", {}); });
  succeeds([&] { to_local_path(text); });
  MemoryStorage storage("\n==> a/b.txt\n\n==> a/c/d\n\n==> e\n");
  // A long pattern may rightly be copied for each of ten thousand alternatives.
  expand_glob(storage, qualify_path(text.substr(0, 200)));
}

void hdfs_reply(Input& input) {
  succeeds([&] { hdfs::parse_status(input.rest()); });
  succeeds([&] { hdfs::parse_page(input.rest()); });
  succeeds([&] { hdfs::parse_boolean(input.rest()); });
  succeeds([&] { hdfs::parse_token(input.rest()); });
  hdfs::parse_exception(input.rest());
}

void glue_reply(Input& input) {
  const auto reply = Json::parse(input.rest(), nullptr, /*allow_exceptions=*/false);
  if (!reply.is_object()) return;
  succeeds([&] { glue::to_database(reply); });
  glue::to_partition(reply, glue::to_table(reply, "default"));
}

/// What follows the mark of a JKS file. The other formats are OpenSSL's to parse.
void java_key_store(Input& input) {
  static const int kFile = memfd_create("store", 0);
  const std::string content = "\xfe\xed\xfe\xed" + std::string(input.rest());
  require(ftruncate(kFile, 0) == 0 &&
              pwrite(kFile, content.data(), content.size(), 0) == std::ssize(content),
          "the store is written");
  read_key_store({"/proc/self/fd/" + std::to_string(kFile), input.one_in(2) ? "secret" : ""},
                 /*needs_key=*/false);
}

constexpr Target kTargets[] = {
    {"delta", lake<delta::open_table, delta::history_table>},
    {"iceberg", lake<iceberg::open_table, iceberg::history_table, iceberg::snapshots_table>},
    {"vector", deletion_vector},
    {"journal", journal},
    {"trash", trash_entries},
    {"acid", acid_name},
    {"contents", acid_contents},
    {"symlinks", symlink_manifests},
    {"record", embedded_record},
    {"spark", spark_schema},
    {"projection", projected_key},
    {"location", location},
    {"hdfs", hdfs_reply},
    {"glue", glue_reply},
    {"jks", java_key_store},
    {"table", table_parcel},
    {"splits", splits_parcel},
    {"site", site_file},
    {"metastore", metastore_options},
    {"memory", memory_size},
    {"history", shell_history},
};

}  // namespace

std::span<const Target> prepare_targets() {
  supply_batch_reader(read_file);
  lake_module();  // libFuzzer must know its counters from the start.
  return kTargets;
}

}  // namespace skep::fuzz
