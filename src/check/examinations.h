// One function for each thing that a check looks at. Each adds what it finds.
#pragma once

#include "check/findings.h"
#include "check/survey.h"
#include "query/query_context.h"

namespace skep::check {

/// What a sample of a table's files shows.
enum class Contents {
  faulty,
  sound,     ///< But they may hold more than the table's columns show.
  declared,  ///< The table has a column for all that the sample holds.
};

// folders.cpp
/// Whether a writer is at work or has died, so that the files say nothing yet.
bool examine_journal(const Survey& survey, Findings& findings);
void examine_staging(const Survey& survey, Findings& findings);
void examine_missing_folders(const Survey& survey, Findings& findings);
/// Partitions with one folder, inside the table's.
void examine_twin_partitions(const Survey& survey, Findings& findings);
/// `files` lie in the table's folder and in no partition's. `is_shared` tells those that another
/// table reads.
void examine_uncovered(const Table& table, std::span<const FileInfo> files,
                       const std::set<std::string>& partition_names,
                       const std::function<bool(const FileInfo&)>& is_shared, Findings& findings);

// upkeep.cpp
void examine_partition_columns(const Survey& survey, Findings& findings);
/// For a table whose files are sound, since these repairs read or rewrite them.
void examine_statistics(const Survey& survey, Findings& findings);
void examine_file_sizes(const Survey& survey, Contents contents, Findings& findings);

// contents.cpp
/// Opens about `sample` files, and more if any is at fault.
Contents examine_contents(const Survey& survey, size_t sample, Findings& findings);
/// Whether a rewrite of its rows would keep all that its files hold. Reads them all.
bool survives_rewrite(const Survey& survey, const Part& part);

// other_kinds.cpp
/// Gives `summary` the size of the table's present version. Loads the deletes of `sample` files.
void examine_lake_table(const Survey& survey, size_t sample, TableSummary& summary,
                        Findings& findings);
void examine_manifests(const Survey& survey, Findings& findings);
void examine_view(const QueryContext& context, const Table& view, TableSummary& summary,
                  Findings& findings);

// transactions.cpp
/// Returns whether there are any.
bool examine_misplaced_deltas(const Survey& survey, Findings& findings);
void examine_deltas(const Survey& survey, Findings& findings);
/// Those of the whole catalog.
void examine_transactions(const Warehouse& warehouse, const Settings& settings, Findings& findings);

// inventory.cpp
/// All that the metastore alone tells.
TableSummary summarize(const Warehouse& warehouse, const Table& table);
/// Adds the size, and the formats that partitions have.
void add_files(const Survey& survey, TableSummary& summary);

}  // namespace skep::check
