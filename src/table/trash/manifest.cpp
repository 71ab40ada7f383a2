#include "table/trash/manifest.h"

#include <map>
#include "base/json.h"

#include "base/error.h"
#include "metastore/conventions.h"
#include "metastore/sqlite/records.h"
#include "table/hive/commit/journal.h"

namespace skep::trash {
namespace {

constexpr int kVersion = 1;

std::string shorten(const std::string& location, std::string_view root) {
  return commit::moved_path(location, root, ".");
}

std::string expand(const std::string& stored, std::string_view root) {
  if (stored != "." && !stored.starts_with("./")) return stored;
  if (root.empty()) fail(ErrorCode::corrupt, "it has been taken out of its warehouse");
  return std::string(root) + stored.substr(1);
}

/// The partitions of a table share a few layouts, so each is written once.
class Layouts {
 public:
  size_t position(const StorageDescriptor& storage) {
    const auto [entry, is_new] = positions_.emplace(sqlite::encode_layout(storage), list_.size());
    if (is_new) list_.push_back(Json::parse(entry->first));
    return entry->second;
  }
  const Json& list() const { return list_; }

 private:
  std::map<std::string, size_t> positions_;
  Json list_ = Json::array();
};

Manifest read(const Json& json, std::string_view root) {
  if (const int64_t version = json.at("version"); version > kVersion) {
    fail(ErrorCode::unsupported,
         "it has version {}, but this skep knows only versions up to {}: use a newer skep", version,
         kVersion);
  }
  std::vector<StorageDescriptor> layouts;
  for (const Json& layout : json.at("layouts")) {
    layouts.push_back(sqlite::decode_layout(layout.dump()));
  }
  const auto read_storage = [&](const Json& object) {
    const size_t position = object.at("layout");
    if (position >= layouts.size()) fail(ErrorCode::corrupt, "it has no layout {}", position);
    StorageDescriptor storage = layouts[position];
    storage.location = expand(object.at("location"), root);
    return storage;
  };

  Manifest manifest;
  manifest.is_whole_table = json.at("dropped") == "table";
  json.at("user").get_to(manifest.user);
  const Json& table = json.at("table");
  const auto type = parse_table_type(table.at("type").get<std::string>());
  if (!type) fail(ErrorCode::corrupt, "its table has the unknown type {}", table.at("type").dump());
  manifest.table = {.name = {table.at("database"), table.at("name")},
                    .type = *type,
                    .owner = table.at("owner"),
                    .create_time = table.at("create_time"),
                    .storage = read_storage(table),
                    .partition_keys = sqlite::decode_fields(table.at("partition_keys").dump()),
                    .parameters = table.at("parameters"),
                    .view_original_text = table.at("view_original_text"),
                    .view_expanded_text = table.at("view_expanded_text")};
  for (const Json& partition : json.at("partitions")) {
    manifest.partitions.push_back({.values = partition.at("values"),
                                   .create_time = partition.at("create_time"),
                                   .storage = read_storage(partition),
                                   .parameters = partition.at("parameters")});
  }
  for (const Json& folder : json.at("folders")) {
    manifest.folders.push_back(
        {expand(folder.at("origin"), root), expand(folder.at("shelf"), root)});
  }
  return manifest;
}

}  // namespace

std::string encode(const Manifest& manifest, std::string_view root) {
  Layouts layouts;
  const Table& table = manifest.table;
  Json json{{"version", kVersion},
            {"dropped", manifest.is_whole_table ? "table" : "partitions"},
            {"user", manifest.user},
            {"table",
             {{"database", table.name.database},
              {"name", table.name.table},
              {"type", table_type_name(table.type)},
              {"owner", table.owner},
              {"create_time", table.create_time},
              {"location", shorten(table.storage.location, root)},
              {"layout", layouts.position(table.storage)},
              {"partition_keys", Json::parse(sqlite::encode(table.partition_keys))},
              {"parameters", table.parameters},
              {"view_original_text", table.view_original_text},
              {"view_expanded_text", table.view_expanded_text}}},
            {"partitions", Json::array()},
            {"folders", Json::array()}};
  for (const Partition& partition : manifest.partitions) {
    json["partitions"].push_back({{"values", partition.values},
                                  {"create_time", partition.create_time},
                                  {"location", shorten(partition.storage.location, root)},
                                  {"layout", layouts.position(partition.storage)},
                                  {"parameters", partition.parameters}});
  }
  for (const KeptFolder& folder : manifest.folders) {
    json["folders"].push_back(
        {{"origin", shorten(folder.origin, root)}, {"shelf", shorten(folder.shelf, root)}});
  }
  json["layouts"] = layouts.list();
  try {
    return json.dump() + "\n";
  } catch (const Json::type_error&) {
    fail(ErrorCode::invalid, "the definition of {} has text that is not UTF-8",
         table.name.to_string());
  }
}

Manifest decode_manifest(std::string_view text, std::string_view root) {
  try {
    return read(Json::parse(text), root);
  } catch (const Json::exception& failure) {
    fail(ErrorCode::corrupt, "it is damaged: {}", failure.what());
  }
}

}  // namespace skep::trash
