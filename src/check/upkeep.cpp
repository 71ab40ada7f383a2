// What decays as a table is used: its partitions' columns, its statistics, the size of its files.
#include <fmt/format.h>

#include <algorithm>

#include "check/examinations.h"
#include "check/repairs.h"
#include "command/sql_text.h"
#include "model/parse_value.h"
#include "model/partition_name.h"
#include "table/column_edit.h"
#include "table/columns.h"
#include "table/hive/statistics_marks.h"
#include "table/serde.h"

namespace skep::check {
namespace {

constexpr size_t kManyFiles = 32;
constexpr uint64_t kSmallFile = 8 << 20;
/// Once so many of a table's files have been read for their rewrite, the rest wait for the next
/// check.
constexpr size_t kMostFilesRead = 2000;
/// A metastore's stamp is in whole seconds.
constexpr int64_t kStampSlack = 2000;

std::optional<std::string> first_difference(const std::vector<FieldSchema>& own,
                                            const std::vector<FieldSchema>& wanted) {
  const auto [ours, theirs] = std::ranges::mismatch(own, wanted, [](const auto& a, const auto& b) {
    return a.name == b.name && equals_ignoring_case(a.type, b.type);
  });
  if (ours == own.end() && theirs == wanted.end()) return std::nullopt;
  if (ours == own.end()) return "it lacks " + theirs->name;
  if (theirs == wanted.end()) return "it still has " + ours->name;
  return fmt::format("it has {} {} where the table has {} {}", ours->name, ours->type, theirs->name,
                     theirs->type);
}

std::string replace_columns(const Table& table) {
  std::vector<std::string> columns;
  columns.reserve(table.storage.columns.size());
  for (const auto& [name, type, comment] : table.storage.columns) {
    columns.push_back(sql_name(name) + " " + command::type_text(type) +
                      (comment.empty() ? "" : " COMMENT " + sql_text(comment)));
  }
  return "REPLACE COLUMNS (" + join(columns, ", ") + ")";
}

/// Whether its files go by position, and the table has a column or a field in another place.
bool would_be_misread(const Table& table, const Part& part) {
  const StorageDescriptor& own = part.partition.storage;
  const auto goes_by_name = [&](std::string_view format, const char* positional_key) {
    return own.serde == find_storage_format(format)->serde &&
           !flag(table.parameters, positional_key);
  };
  if (part.files.empty() || goes_by_name("ORC", "orc.force.positional.evolution") ||
      goes_by_name("PARQUET", "parquet.column.index.access"))
    return false;
  const auto edit =
      ColumnEdit::between(parse_columns(own.columns), parse_columns(table.storage.columns));
  return find_misreading(edit, {.by_position = true}, {.by_position = true}).has_value();
}

/// Whether nothing has come since the metastore took its figures, so that what is less was lost.
bool has_only_lost(const Part& part) {
  const Properties& parameters = part.partition.parameters;
  // SET LOCATION removes the mark, and leaves the figures of the old folder.
  if (!parameters.contains(kAccuracyKey) && parameters.contains("last_modified_time")) return false;
  const auto stamp = parse_integer(find_property(parameters, "transient_lastDdlTime").value_or(""),
                                   TypeKind::bigint);
  return std::ranges::all_of(part.files, [&](const FileInfo& file) {
    return (file.modified - kStampSlack) / 1000 <= stamp.value_or(0);
  });
}

Row typed_values(const Table& table, const Part& part) {
  Row row;
  for (const Field& key : parse_columns(table.partition_keys))
    row.push_back(parse_partition_value(key.type, part.partition.values.at(row.size())));
  return row;
}

std::string rewrite(const Survey& survey, const Part& part, const Row& values) {
  const Table& table = survey.table;
  std::vector<std::string> columns;
  for (const Field& column : data_columns(survey.warehouse, table))
    columns.push_back(sql_name(column.name));
  std::string statement =
      fmt::format("INSERT OVERWRITE TABLE {0}{1} SELECT {2} FROM {0}", sql_name(table.name),
                  partition_clause(table, part.partition.values), join(columns, ", "));
  for (size_t i = 0; i < values.size(); ++i) {
    const FieldSchema& key = table.partition_keys[i];
    const std::string text = sql_text(part.partition.values[i]);
    statement += (i == 0 ? " WHERE " : " AND ") + sql_name(key.name);
    // Compared with a string, a large number would become a double and match its neighbours.
    statement += values[i].is_null()    ? " IS NULL"
                 : key.type == "string" ? " = " + text
                                        : fmt::format(" = CAST({} AS {})", text, key.type);
  }
  return statement;
}

/// A rewrite goes by the table's layout, and by values that only this partition has.
Repair merge_files(const Survey& survey, const Part& part, const std::map<Row, size_t>& spellings) {
  const Row values = typed_values(survey.table, part);
  const bool is_spelled_well = std::ranges::equal(
      values, part.partition.values, [](const Value& value, const std::string& text) {
        return !value.is_null() || text == kDefaultPartition;
      });
  if (!is_spelled_well || spellings.at(values) > 1 ||
      survey.table.type == TableType::materialized_view)
    return {};
  // A value that is read as NULL would be lost for good.
  return with_setting("skep.strict.reads", "true", {rewrite(survey, part, values)});
}

}  // namespace

void examine_partition_columns(const Survey& survey, Findings& findings) {
  const Table& table = survey.table;
  // Spark and the Avro SerDe never look at a partition's columns.
  if (survey.kind == TableKind::spark || table.storage.columns.empty() ||
      table.storage.serde == find_storage_format("AVRO")->serde) {
    return;
  }
  for (const Part& part : survey.parts) {
    const std::vector<FieldSchema>& own = part.partition.storage.columns;
    const auto difference =
        own.empty() ? std::nullopt : first_difference(own, table.storage.columns);
    if (!difference) continue;
    findings.add(kPartitionColumns, part.name + ": " + *difference);
    if (would_be_misread(table, part)) continue;
    findings.add_repair(kPartitionColumns,
                        {alter(table, replace_columns(table), part.partition.values)});
  }
}

void examine_statistics(const Survey& survey, Findings& findings) {
  for (const Part& part : survey.parts) {
    const Properties& parameters = part.partition.parameters;
    const auto figure = [&](const char* key) {
      return parse_integer(find_property(parameters, key).value_or("")).value_or(-1);
    };
    const int64_t recorded = figure("totalSize");
    const auto size = static_cast<int64_t>(part.size());
    if (!part.is_present || recorded < 0 || recorded == size) continue;
    const bool has_fewer = figure("numFiles") > static_cast<int64_t>(part.files.size());
    const bool is_loss = size < recorded && has_fewer && has_only_lost(part);
    // Hive 1 and Spark store the mark as `false`.
    const bool is_marked =
        find_property(parameters, kAccuracyKey).value_or("").find("true") != std::string::npos;
    if (!is_loss && !is_marked && figure("numRows") <= 0) continue;
    findings.add(is_loss ? kMissingFiles : kStaleStatistics,
                 fmt::format("{}: the metastore counts {} in {}, and the folder has {} in {}",
                             part.label(), counted(recorded, "byte"),
                             counted(std::max<int64_t>(figure("numFiles"), 0), "file"), size,
                             part.files.size()),
                 {analyze(survey.table, part.partition.values)});
  }
}

void examine_file_sizes(const Survey& survey, Contents contents, Findings& findings) {
  std::map<Row, size_t> spellings;
  size_t files_read = 0;
  for (const Part& part : survey.parts) {
    const size_t buckets = std::max(1, part.partition.storage.bucket_count);
    const size_t count = part.files.size();
    if (count < kManyFiles || count < 4 * buckets || part.size() / count >= kSmallFile) continue;
    // A rewrite would lose the columns that the partition does not declare.
    const std::vector<FieldSchema>& own = part.partition.storage.columns;
    if (survey.kind == TableKind::hive && !own.empty() &&
        first_difference(own, survey.table.storage.columns))
      continue;
    if (spellings.empty()) {
      for (const Part& other : survey.parts) ++spellings[typed_values(survey.table, other)];
    }
    const bool is_read = contents == Contents::declared && files_read < kMostFilesRead;
    files_read += is_read ? count : 0;
    const bool may_rewrite = is_read && survives_rewrite(survey, part);
    findings.add(kSmallFiles,
                 fmt::format("{}: {} files of {} on average{}", part.label(), count,
                             format_size(part.size() / count),
                             may_rewrite ? "" : ", which may hold more than the columns show"));
    if (!may_rewrite) continue;
    findings.propose(kSmallFiles, {part.folder},
                     [repair = merge_files(survey, part, spellings)](auto) { return repair; });
  }
}

}  // namespace skep::check
