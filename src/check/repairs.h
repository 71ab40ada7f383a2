// The statements that mend faults. Names and values in them stay text, whatever they hold.
#pragma once

#include <span>

#include "check/findings.h"
#include "metastore/metastore.h"

namespace skep::check {

/// In back-quotes only if it needs them.
std::string sql_name(const std::string& name);
std::string sql_name(const TableName& name);
std::string sql_text(std::string_view text);

/// ` PARTITION (key='value', ...)`, or nothing if there are no values.
std::string partition_clause(const Table& table, std::span<const std::string> values);
std::string set_property(std::string_view key, std::string_view value);

/// Of the partition with these values, or of the table.
std::string alter(const Table& table, std::string_view clause,
                  std::span<const std::string> values = {});
std::string analyze(const Table& table, std::span<const std::string> values);

/// `statements`, with a setting changed while they run.
Repair with_setting(std::string_view name, std::string_view value, Repair statements);
/// Changes columns even though skep's guard would object: here the files are known to want it.
Repair force_columns(std::string statement);

/// Makes a DROP leave the files. Nothing for a transactional table, which must stay managed.
Repair keep_files(const Table& table);

/// Moves files to an external table beside `table`, where nothing reads or deletes them.
Repair set_aside(const Table& table, std::span<const std::string> paths);

/// Keeps its definition under another name, since a dropped view cannot be brought back.
Repair retire_view(const Table& view, Metastore& metastore);

/// Declares an external ORC table anew, as one that reads transactional files. The old definition
/// stays under another name.
Repair read_as_transactional(const Table& table, std::span<const Partition> partitions);

/// Drops a folder that belongs to no table, by way of a table of its own.
Repair drop_folder(const Table& table, const std::string& folder);

}  // namespace skep::check
