#include "table/iceberg/metadata.h"

#include <algorithm>
#include "base/json.h"

#include "base/error.h"
#include "format/codec/stream.h"
#include "storage/path.h"
#include "table/iceberg/schema.h"

namespace skep::iceberg {
namespace {

constexpr int kNewestFormatVersion = 3;
constexpr int32_t kFirstPartitionFieldId = 1000;
constexpr int kMaxJsonDepth = 400;

/// Iceberg names such a file `.gz.metadata.json`, where Hadoop's codecs go by the last extension.
class GzipFile final : public InputFile {
 public:
  explicit GzipFile(std::string bytes) : bytes_(std::move(bytes)) {}

  const std::string& path() const override { return path_; }
  uint64_t size() const override { return bytes_.size(); }
  void read(uint64_t offset, std::span<char> buffer) const override {
    bytes_.copy(buffer.data(), buffer.size(), offset);
  }

 private:
  std::string path_ = "metadata.gz";
  std::string bytes_;
};

std::string read_text(FileSystem& storage, std::string_view path) {
  constexpr size_t kStep = 1 << 16;
  constexpr size_t kLargest = size_t{1} << 30;
  std::string bytes = read_whole_file(storage, path);
  if (!bytes.starts_with("\x1F\x8B")) return bytes;
  const auto stream = open_decompressed(std::make_shared<GzipFile>(std::move(bytes)));
  std::string text;
  for (size_t got = kStep; got == kStep;) {
    if (text.size() > kLargest) fail(ErrorCode::unsupported, "the Iceberg metadata is too large");
    text.resize(text.size() + kStep);
    got = stream->read(std::span(text).last(kStep));
    text.resize(text.size() - kStep + got);
  }
  return text;
}

Json parse_json(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxJsonDepth)
      fail(ErrorCode::corrupt, "the Iceberg metadata is nested too deeply");
    return true;
  });
}

template <class T>
std::optional<T> optional_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return std::nullopt;
  return found->get<T>();
}

const Json& list_at(const Json& object, const char* key) {
  static const Json kNothing = Json::array();
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? kNothing : *found;
}

int64_t time_of(const Json& object) {
  int64_t micros = 0;
  if (__builtin_mul_overflow(object.at("timestamp-ms").get<int64_t>(), 1000, &micros)) {
    fail(ErrorCode::corrupt, "the Iceberg metadata has a time that is out of range");
  }
  return micros;
}

void read_schemas(const Json& root, Metadata& metadata) {
  std::optional<NameMapping> names;
  const Json::json_pointer property("/properties/schema.name-mapping.default");
  if (root.contains(property)) names = parse_name_mapping(parse_json(root.at(property)));
  if (root.contains("schemas")) {
    for (const Json& schema : root["schemas"]) {
      metadata.schemas[schema.at("schema-id")] = parse_schema(schema, names);
    }
    metadata.current_schema_id = root.at("current-schema-id");
  } else {
    metadata.schemas[0] = parse_schema(root.at("schema"), names);
  }
}

PartitionSpec parse_spec(const Json& fields) {
  PartitionSpec spec;
  for (const Json& field : fields) {
    const bool has_one_source = field.contains("source-id");
    spec.push_back(
        {.id = field.value("field-id", kFirstPartitionFieldId + static_cast<int32_t>(spec.size())),
         .source_id = has_one_source ? field["source-id"].get<int32_t>() : -1,
         .name = field.at("name"),
         .transform = has_one_source ? Transform::parse(field.at("transform").get<std::string>())
                                     : Transform()});
  }
  return spec;
}

void read_specs(const Json& root, Metadata& metadata) {
  for (const Json& spec : list_at(root, "partition-specs")) {
    metadata.specs[spec.at("spec-id")] = parse_spec(spec.at("fields"));
  }
  if (metadata.specs.empty()) metadata.specs[0] = parse_spec(root.at("partition-spec"));
}

Version parse_version(const Json& entry) {
  if (optional_at<std::string>(entry, "key-id")) {
    fail(ErrorCode::unsupported, "skep cannot read an encrypted Iceberg table");
  }
  Version version{.id = entry.at("snapshot-id"),
                  .parent_id = optional_at<int64_t>(entry, "parent-snapshot-id"),
                  .time = time_of(entry),
                  .schema_id = optional_at<int32_t>(entry, "schema-id"),
                  .manifest_list = optional_at<std::string>(entry, "manifest-list").value_or("")};
  if (version.manifest_list.empty()) entry.at("manifests").get_to(version.manifests);
  for (const auto& [key, value] : list_at(entry, "summary").items()) {
    version.summary[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return version;
}

void read_versions(const Json& root, Metadata& metadata) {
  for (const Json& entry : list_at(root, "snapshots")) {
    metadata.versions.push_back(parse_version(entry));
  }
  for (const Json& entry : list_at(root, "snapshot-log")) {
    metadata.log.emplace_back(time_of(entry), entry.at("snapshot-id").get<int64_t>());
  }
  const auto current = optional_at<int64_t>(root, "current-snapshot-id");
  if (current != -1) metadata.current_version_id = current;
}

/// What follows `folder` in `path`, if `path` lies under it.
std::optional<std::string_view> below(std::string_view path, std::string_view folder) {
  while (folder.ends_with('/')) folder.remove_suffix(1);
  if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/'))
    return std::nullopt;
  return path.substr(folder.size() + 1);
}

void locate(Metadata& metadata, const Table& table, const std::string& file,
            const std::string& recorded) {
  const std::string& given = table.storage.location;
  const bool was_moved =
      !given.empty() && below(file, qualify_path(given)) && !below(file, qualify_path(recorded));
  metadata.location = qualify_path(was_moved ? given : recorded);
  if (was_moved) metadata.old_location = recorded;
}

}  // namespace

const Version* Metadata::find_version(int64_t id) const {
  const auto found = std::ranges::find(versions, id, &Version::id);
  return found == versions.end() ? nullptr : &*found;
}

std::string Metadata::resolve(std::string_view path) const {
  if (old_location.empty()) return qualify_path(path);
  if (const auto rest = below(path, old_location)) return join_path(location, *rest);
  const std::string qualified = qualify_path(path);
  const auto rest = below(qualified, qualify_path(old_location));
  return rest ? join_path(location, *rest) : qualified;
}

Metadata read_metadata(FileSystem& storage, const Table& table) {
  const auto given = find_property(table.parameters, "metadata_location");
  if (given.value_or("").empty()) {
    fail(ErrorCode::unsupported,
         "skep finds an Iceberg table by the property metadata_location, which this one lacks");
  }
  const std::string path = qualify_path(*given);
  try {
    const Json root = parse_json(read_text(storage, path));
    const int format = root.at("format-version");
    if (format < 1 || format > kNewestFormatVersion) {
      fail(ErrorCode::unsupported, "it has Iceberg's format version {}, and skep reads 1 to {}",
           format, kNewestFormatVersion);
    }
    Metadata metadata;
    read_schemas(root, metadata);
    read_specs(root, metadata);
    read_versions(root, metadata);
    locate(metadata, table, path, root.at("location"));
    return metadata;
  } catch (const Json::exception& failure) {
    throw error(ErrorCode::corrupt, "the Iceberg metadata is damaged: {}", failure.what())
        .with("metadata_location", path);
  } catch (const Error& failure) {
    throw failure.with("metadata_location", path);
  }
}

}  // namespace skep::iceberg
