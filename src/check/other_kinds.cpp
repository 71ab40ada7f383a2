// Tables whose rows are not simply those of their folders: Delta, Iceberg, manifests and views.
#include <fmt/format.h>

#include <algorithm>

#include "check/examinations.h"
#include "check/repairs.h"
#include "format/deletes.h"
#include "query/analyze.h"
#include "table/delta/registration.h"
#include "table/hive/ownership.h"
#include "table/hive/symlinks.h"
#include "table/lake/lake_snapshot.h"
#include "table/lake/lake_table.h"

namespace skep::check {
namespace {

/// Spark registers a Delta table with no columns, or with this one, and leaves the rest to the log.
bool has_own_columns(const Table& table) {
  const std::vector<FieldSchema>& columns = table.storage.columns;
  return columns.size() > 1 ||
         (columns.size() == 1 && (columns[0].name != "col" || columns[0].type != "array<string>"));
}

std::string describe(const std::vector<FieldSchema>& columns, size_t position) {
  return position < columns.size() ? columns[position].name + " " + columns[position].type
                                   : "nothing";
}

void examine_delta_schema(const Survey& survey, Findings& findings) {
  if (!has_own_columns(survey.table)) return;
  Warehouse quiet = survey.warehouse;
  quiet.warn = [](std::string_view) {};
  Table synced = survey.table;
  delta::copy_schema(quiet, synced);
  const std::vector<FieldSchema>& listed = survey.table.storage.columns;
  const std::vector<FieldSchema>& logged = synced.storage.columns;
  for (size_t i = 0; i < std::max(listed.size(), logged.size()); ++i) {
    if (equals_ignoring_case(describe(listed, i), describe(logged, i))) continue;
    findings.add(kDeltaSchema,
                 fmt::format("column {} is {} in the log, and {} in the metastore", i + 1,
                             describe(logged, i), describe(listed, i)),
                 {"MSCK REPAIR TABLE " + sql_name(survey.table.name) + " SYNC METADATA"});
  }
}

/// Only if nothing at all is left, and a DROP would not touch files that are back by then.
Repair forget_if_gone(const Survey& survey) {
  if (survey.has_folder || owns_files(survey.table)) return {};
  return {"DROP TABLE " + sql_name(survey.table.name)};
}

void examine_deletes(const Survey& survey, std::span<const std::shared_ptr<const Deletes>> deletes,
                     Findings& findings) {
  std::vector<std::string> failures(deletes.size());
  survey.for_each(deletes.size(), [&](size_t i) {
    try {
      deletes[i]->mask();
    } catch (const Error& failure) {
      if (failure.code() == ErrorCode::unsupported) return;
      if (failure.code() != ErrorCode::not_found) throw;
      failures[i] = on_one_line(failure);
    }
  });
  std::erase(failures, "");
  for (const std::string& failure : std::set(failures.begin(), failures.end()))
    findings.add(kMissingFiles, failure);
}

}  // namespace

void examine_lake_table(const Survey& survey, size_t sample, TableSummary& summary,
                        Findings& findings) {
  std::shared_ptr<const Snapshot> snapshot;
  LakeFiles files;
  try {
    snapshot = open_lake_snapshot(survey.warehouse, survey.table, survey.settings, {});
    files = dynamic_cast<const LakeSnapshot&>(*snapshot).select({});
  } catch (const Error& failure) {
    if (failure.code() == ErrorCode::not_found)
      return findings.add(kMissingFiles, on_one_line(failure), forget_if_gone(survey));
    if (failure.code() != ErrorCode::unsupported) throw;
    std::erase(summary.readers, "skep");
    return;
  }
  std::set<std::string_view> listed;
  for (const FileInfo& file : survey.parts[0].files) listed.insert(file.path);
  Size size{files.partitions, files.count};
  std::vector<std::string> unlisted;
  std::vector<std::shared_ptr<const Deletes>> deletes;
  for (size_t i = 0; i < files.count; ++i) {
    Split file = files.file(i);
    size.bytes += file.file_size;
    if (file.deletes && deletes.size() < sample) deletes.push_back(file.deletes);
    if (!listed.contains(file.path)) unlisted.push_back(std::move(file.path));
  }
  survey.for_each(unlisted.size(), [&](size_t i) {
    if (survey.warehouse.storage->stat(unlisted[i])) unlisted[i].clear();
  });
  std::erase(unlisted, "");
  for (const std::string& path : unlisted)
    findings.add(kMissingFiles, path + " is in the table's present version");
  summary.size = size;
  examine_deletes(survey, deletes, findings);
  if (survey.kind == TableKind::delta) examine_delta_schema(survey, findings);
}

void examine_manifests(const Survey& survey, Findings& findings) {
  for (const Part& part : survey.parts) {
    try {
      follow_manifests(*survey.warehouse.storage, part.partition.storage, part.files);
    } catch (const Error& failure) {
      if (failure.code() != ErrorCode::not_found) throw;
      findings.add(kMissingFiles, on_one_line(failure));
    }
  }
}

void examine_view(const QueryContext& context, const Table& view, TableSummary& summary,
                  Findings& findings) {
  // Hive may have a function that skep lacks, in Java.
  bool lacks_function = false;
  QueryContext watched = context;
  watched.probe_engine_function = [&](const Call& call) {
    auto found = context.probe_engine_function(call);
    lacks_function = lacks_function || !found;
    return found;
  };
  try {
    analyze_view(watched, view);
  } catch (const Error& failure) {
    const ErrorCode code = failure.code();
    // Its dialect may be one of which skep knows only a part.
    if (lacks_function || code == ErrorCode::unsupported || code == ErrorCode::syntax) {
      std::erase(summary.readers, "skep");
      return;
    }
    if (code != ErrorCode::not_found && code != ErrorCode::invalid) throw;
    summary.readers.clear();
    findings.add(kBrokenView, on_one_line(failure) + "; the query: " + view.view_expanded_text,
                 retire_view(view, *context.warehouse.metastore));
  }
}

}  // namespace skep::check
