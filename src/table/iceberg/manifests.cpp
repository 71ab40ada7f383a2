#include "table/iceberg/manifests.h"

#include <algorithm>

#include "base/error.h"
#include "format/batch_reader.h"
#include "table/iceberg/bounds.h"
#include "table/lake/rows.h"

namespace skep::iceberg {
namespace {

constexpr int64_t kAddedStatus = 1;
constexpr int64_t kDeletedStatus = 2;

constexpr TypeKind kNumber = TypeKind::bigint;

LakeColumn record(int32_t id, const std::string& name, const std::vector<LakeColumn>& members) {
  std::vector<Field> fields;
  fields.reserve(members.size());
  for (const LakeColumn& member : members) fields.push_back(member.field);
  LakeColumn column = numbered(id, name, Type::struct_(std::move(fields)));
  for (const LakeColumn& member : members) column.mapping.children.push_back(member.mapping);
  return column;
}

std::shared_ptr<const FileLayout> avro_layout(const std::vector<LakeColumn>& columns) {
  return std::make_shared<const FileLayout>(lake_layout(FileFormat::avro, columns));
}

/// The positions of the columns that `list_layout` reads.
namespace listed {
enum : uint8_t { path, length, spec_id, content, sequence, added_rows, existing_rows, summaries };
}

std::shared_ptr<const FileLayout> list_layout() {
  const LakeColumn summary = record(508, "summary",
                                    {numbered(509, "contains_null", TypeKind::boolean),
                                     numbered(510, "lower_bound", TypeKind::binary),
                                     numbered(511, "upper_bound", TypeKind::binary)});
  LakeColumn summaries = numbered(507, "partitions", Type::array(summary.stored));
  summaries.mapping.children = {summary.mapping};
  return avro_layout(
      {numbered(500, "manifest_path", TypeKind::string), numbered(501, "manifest_length", kNumber),
       numbered(502, "partition_spec_id", kNumber), numbered(517, "content", kNumber),
       numbered(515, "sequence_number", kNumber), numbered(512, "added_rows_count", kNumber),
       numbered(513, "existing_rows_count", kNumber), summaries});
}

/// The positions of the fields that `entry_layout` reads of a file.
namespace of_file {
enum : uint8_t {
  content,
  path,
  format,
  rows,
  size,
  key,
  equality_ids,
  referenced_path,
  offset,
  length,
  null_counts,
  lower_bounds,
  upper_bounds,
  partition
};
}

Bytes bytes_at(const ColumnView& column, std::optional<size_t> row) {
  return row && !column.is_null(*row) ? Bytes(column.get<std::string_view>(*row)) : std::nullopt;
}

/// Where a map by field id has its value for `id`.
std::optional<size_t> find_key(const ColumnView& maps, size_t row, int32_t id) {
  for (const size_t i : element_rows(maps, row)) {
    if (number_at(maps.children[0], i) == id) return i;
  }
  return std::nullopt;
}

Bytes bound_at(const ColumnView& maps, size_t row, int32_t id) {
  const auto place = find_key(maps, row, id);
  return place ? bytes_at(maps.children[1], place) : std::nullopt;
}

uint64_t size_at(const ColumnView& column, size_t row, std::string_view name) {
  const int64_t size = number_at(column, row).value_or(-1);
  if (size < 0) fail(ErrorCode::corrupt, "an entry of the Iceberg manifest has no {}", name);
  return size;
}

/// All but the sequence and the partition.
void fill_entry(Entry& entry, const std::vector<ColumnView>& file, size_t row) {
  const int64_t content = number_at(file[of_file::content], row).value_or(0);
  if (content < 0 || content > static_cast<int64_t>(Entry::Content::equality_deletes)) {
    fail(ErrorCode::unsupported, "skep does not know Iceberg's content type {}", content);
  }
  if (!text_at(file[of_file::key], row).empty()) {
    fail(ErrorCode::unsupported, "skep cannot read an encrypted Iceberg table");
  }
  entry.content = static_cast<Entry::Content>(content);
  entry.path = text_at(file[of_file::path], row);
  entry.format = to_lower(text_at(file[of_file::format], row));
  entry.size = size_at(file[of_file::size], row, "file size");
  entry.rows = number_at(file[of_file::rows], row).value_or(0);
  if (entry.content == Entry::Content::data) return;

  const ColumnView& ids = file[of_file::equality_ids];
  for (const size_t i : element_rows(ids, row)) {
    entry.equality_ids.push_back(static_cast<int32_t>(number_at(ids.children[0], i).value_or(-1)));
  }
  entry.referenced_path = text_at(file[of_file::referenced_path], row);
  const Bytes first = bound_at(file[of_file::lower_bounds], row, kDeletedPathId);
  if (entry.referenced_path.empty() && first &&
      first == bound_at(file[of_file::upper_bounds], row, kDeletedPathId)) {
    entry.referenced_path = *first;
  }
  if (entry.format == "puffin") {
    entry.vector = {size_at(file[of_file::offset], row, "content offset"),
                    size_at(file[of_file::length], row, "content size")};
  }
}

}  // namespace

ManifestReader::ManifestReader(FileSystem& storage, const Metadata& metadata, const Schema& schema,
                               const FieldPredicate& predicate)
    : storage_(storage), metadata_(metadata) {
  for (const auto& [id, domain] : predicate) {
    // The rest are not stored as the predicate has them.
    const FieldPlace place = find_field(schema, id).value();
    if (place.form == FieldMapping::Form::plain && !place.is_in_nanoseconds) {
      conditions_.push_back({id, place.stored, domain});
    }
  }
  for (const auto& [spec_id, spec] : metadata.specs) {
    SpecPlan& plan = plans_[spec_id];
    for (const PartitionField& part : spec) {
      const auto condition = std::ranges::find(conditions_, part.source_id, &ColumnCondition::id);
      if (condition != conditions_.end()) {
        plan.predicate[plan.types.size()] =
            part.transform.project(condition->domain, condition->type);
      }
      const auto source = find_field(metadata, schema, part.source_id);
      plan.types.push_back(part.transform.result(source ? source->stored : TypeKind::string));
    }
  }
}

const ManifestReader::SpecPlan& ManifestReader::plan_of(int64_t spec_id) const {
  const auto found = plans_.find(spec_id);
  if (found != plans_.end()) return found->second;
  fail(ErrorCode::corrupt, "the Iceberg metadata lacks the partition spec {}", spec_id);
}

std::vector<Manifest> ManifestReader::list(const Version& version) const {
  std::vector<Manifest> manifests;
  if (version.manifest_list.empty()) {
    if (plans_.size() > 1) {
      fail(ErrorCode::unsupported,
           "skep cannot read an Iceberg snapshot with several specs and no manifest list");
    }
    for (const std::string& path : version.manifests) {
      manifests.push_back({{metadata_.resolve(path)}, metadata_.specs.begin()->first});
    }
    return manifests;
  }
  const auto take = [&](std::span<const ColumnView> columns, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      const auto number = [&](size_t column) { return number_at(columns[column], row); };
      const int64_t spec_id = number(listed::spec_id).value_or(-1);
      if (!admits_summaries(plan_of(spec_id), columns[listed::summaries], row)) continue;
      Manifest& manifest = manifests.emplace_back();
      manifest.file = {metadata_.resolve(text_at(columns[listed::path], row)),
                       size_at(columns[listed::length], row, "length")};
      manifest.spec_id = static_cast<int32_t>(spec_id);
      manifest.has_deletes = number(listed::content).value_or(0) != 0;
      manifest.sequence = number(listed::sequence).value_or(0);
      if (number(listed::added_rows) >= 0 && number(listed::existing_rows) >= 0) {
        manifest.rows =
            static_cast<uint64_t>(*number(listed::added_rows)) + *number(listed::existing_rows);
      }
    }
    return true;
  };
  read_batches(storage_, {metadata_.resolve(version.manifest_list)}, list_layout(), take);
  return manifests;
}

bool ManifestReader::admits_summaries(const SpecPlan& plan, const ColumnView& summaries,
                                      size_t row) const {
  const auto elements = element_rows(summaries, row);
  if (elements.size() != plan.types.size()) return true;
  return std::ranges::all_of(plan.predicate, [&](const auto& condition) {
    const std::vector<ColumnView>& fields = summaries.children[0].children;
    const size_t i = elements[condition.first];
    ValueBounds bounds =
        decode_bounds(plan.types[condition.first], bytes_at(fields[1], i), bytes_at(fields[2], i));
    bounds.has_nulls = fields[0].is_null(i) || fields[0].template get<bool>(i);
    return bounds.admits(condition.second);
  });
}

std::shared_ptr<const FileLayout> ManifestReader::entry_layout(const Manifest& manifest) const {
  // Most of a manifest is bounds. A column asked for by an id that no field has costs nothing.
  const bool needs_bounds = manifest.has_deletes || !conditions_.empty();
  const auto by_field_id = [&](int32_t id, const std::string& name, TypeKind value) {
    LakeColumn map = numbered(needs_bounds ? id : -1, name, Type::map(kNumber, value));
    map.mapping.children.resize(2);
    return map;
  };
  std::vector<LakeColumn> file = {numbered(134, "content", kNumber),
                                  numbered(100, "file_path", TypeKind::string),
                                  numbered(101, "file_format", TypeKind::string),
                                  numbered(103, "record_count", kNumber),
                                  numbered(104, "file_size_in_bytes", kNumber),
                                  numbered(131, "key_metadata", TypeKind::binary),
                                  numbered(135, "equality_ids", Type::array(kNumber)),
                                  numbered(143, "referenced_data_file", TypeKind::string),
                                  numbered(144, "content_offset", kNumber),
                                  numbered(145, "content_size_in_bytes", kNumber),
                                  by_field_id(110, "null_value_counts", kNumber),
                                  by_field_id(125, "lower_bounds", TypeKind::binary),
                                  by_field_id(128, "upper_bounds", TypeKind::binary)};
  const std::vector<Type>& types = plan_of(manifest.spec_id).types;
  std::vector<LakeColumn> values;
  for (const PartitionField& part : metadata_.specs.at(manifest.spec_id)) {
    const bool is_void = part.transform.kind == Transform::Kind::void_;
    LakeColumn value =
        numbered(is_void ? -1 : part.id, std::to_string(values.size()), types[values.size()]);
    value.mapping.names = {{part.name}};
    values.push_back(std::move(value));
  }
  if (!values.empty()) file.push_back(record(102, "partition", values));
  return avro_layout({numbered(0, "status", kNumber), numbered(3, "sequence_number", kNumber),
                      record(2, "data_file", file)});
}

std::vector<Entry> ManifestReader::entries(const Manifest& manifest) const {
  const SpecPlan& plan = plan_of(manifest.spec_id);
  std::vector<Entry> entries;
  const auto take = [&](std::span<const ColumnView> columns, size_t rows) {
    const std::vector<ColumnView>& file = columns[2].children;
    for (size_t row = 0; row < rows; ++row) {
      const uint64_t status = size_at(columns[0], row, "status");
      if (status == kDeletedStatus) continue;
      Entry entry{.sequence = number_at(columns[1], row).value_or(manifest.sequence),
                  .spec_id = manifest.spec_id};
      if (columns[1].is_null(row) && status != kAddedStatus && manifest.sequence != 0) {
        fail(ErrorCode::corrupt,
             "an existing entry of the Iceberg manifest has no sequence number");
      }
      for (size_t i = 0; i < plan.types.size(); ++i) {
        entry.partition.push_back(file[of_file::partition].children[i].value(row));
      }
      const bool is_wanted = std::ranges::all_of(plan.predicate, [&](const auto& condition) {
        return condition.second.contains(entry.partition[condition.first]);
      });
      if (!is_wanted || (!manifest.has_deletes && !admits_bounds(columns[2], row))) continue;
      fill_entry(entry, file, row);
      entries.push_back(std::move(entry));
    }
    return true;
  };
  read_batches(storage_, manifest.file, entry_layout(manifest), take);
  return entries;
}

bool ManifestReader::admits_bounds(const ColumnView& file, size_t row) const {
  const std::vector<ColumnView>& fields = file.children;
  return std::ranges::all_of(conditions_, [&](const ColumnCondition& condition) {
    ValueBounds bounds =
        decode_bounds(condition.type, bound_at(fields[of_file::lower_bounds], row, condition.id),
                      bound_at(fields[of_file::upper_bounds], row, condition.id));
    const ColumnView& counts = fields[of_file::null_counts];
    if (const auto place = find_key(counts, row, condition.id)) {
      const auto nulls = number_at(counts.children[1], *place);
      bounds.has_nulls = nulls != 0;
      bounds.has_values = nulls != number_at(fields[of_file::rows], row) || !bounds.low.is_null();
    }
    return bounds.admits(condition.domain);
  });
}

FileFormat format_of(const Entry& entry) {
  if (entry.format == "parquet") return FileFormat::parquet;
  if (entry.format == "orc") return FileFormat::orc;
  if (entry.format == "avro") return FileFormat::avro;
  throw error(ErrorCode::unsupported, "skep cannot read Iceberg's file format '{}'", entry.format)
      .with("file", entry.path);
}

}  // namespace skep::iceberg
