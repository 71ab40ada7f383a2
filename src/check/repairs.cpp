#include "check/repairs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.h"
#include "command/sql_text.h"
#include "hiveql/keywords.h"
#include "table/hive/ownership.h"
#include "table/kind.h"

namespace skep::check {
namespace {

std::string sibling(const Table& table, std::string_view suffix) {
  return sql_name(TableName{table.name.database, table.name.table + std::string(suffix)});
}

Repair retire(const Table& table, std::string_view suffix) {
  Table retired = table;
  retired.name.table += suffix;
  return {alter(table, "RENAME TO " + sql_name(retired.name)),
          alter(retired, set_property(kAcceptedKey, "all"))};
}

}  // namespace

std::string sql_name(const std::string& name) {
  const auto is_plain = [](char c) { return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z'); };
  const bool is_bare = !name.empty() && name[0] >= 'a' && std::ranges::all_of(name, is_plain) &&
                       std::ranges::count(hiveql::keywords(), to_upper(name)) == 0;
  return is_bare ? name : command::quoted_name(name);
}

std::string sql_name(const TableName& name) {
  return sql_name(name.database) + "." + sql_name(name.table);
}

std::string sql_text(std::string_view text) {
  std::string literal = command::quoted_text(text);
  for (size_t at = 0; (at = literal.find("${", at)) != std::string::npos;)
    literal.replace(at, 1, "\\u0024");  // Or it would be taken for a variable.
  return literal;
}

std::string partition_clause(const Table& table, std::span<const std::string> values) {
  std::vector<std::string> pairs;
  for (size_t i = 0; i < std::min(values.size(), table.partition_keys.size()); ++i)
    pairs.push_back(sql_name(table.partition_keys[i].name) + "=" + sql_text(values[i]));
  return pairs.empty() ? "" : " PARTITION (" + join(pairs, ", ") + ")";
}

std::string set_property(std::string_view key, std::string_view value) {
  return fmt::format("SET TBLPROPERTIES ({}={})", sql_text(key), sql_text(value));
}

std::string alter(const Table& table, std::string_view clause,
                  std::span<const std::string> values) {
  return fmt::format("ALTER {} {}{} {}", table.type == TableType::view ? "VIEW" : "TABLE",
                     sql_name(table.name), partition_clause(table, values), clause);
}

std::string analyze(const Table& table, std::span<const std::string> values) {
  return fmt::format("ANALYZE TABLE {}{} COMPUTE STATISTICS", sql_name(table.name),
                     partition_clause(table, values));
}

Repair with_setting(std::string_view name, std::string_view value, Repair statements) {
  statements.insert(statements.begin(), fmt::format("SET {}={}", name, value));
  statements.push_back(fmt::format("RESET {}", name));
  return statements;
}

Repair force_columns(std::string statement) {
  return with_setting("skep.force.schema.change", "true", {std::move(statement)});
}

Repair keep_files(const Table& table) {
  if (table_kind(table) == TableKind::transactional) return {};
  const std::string statement = keeping_statement(table);
  return {alter(table, statement.substr(statement.rfind("SET TBLPROPERTIES")))};
}

Repair set_aside(const Table& table, std::span<const std::string> paths) {
  const std::string aside = sibling(table, "_set_aside");
  Repair repair{
      fmt::format("CREATE EXTERNAL TABLE IF NOT EXISTS {} (line string) TBLPROPERTIES ({}='all')",
                  aside, sql_text(kAcceptedKey))};
  for (const std::string& path : paths) {
    if (!utf8::is_valid(path)) continue;  // No statement can name it.
    repair.push_back(fmt::format("LOAD DATA INPATH {} INTO TABLE {}", sql_text(path), aside));
  }
  if (repair.size() == 1) return {};
  return with_setting("hive.fileformat.check", "false", std::move(repair));
}

Repair retire_view(const Table& view, Metastore& metastore) {
  std::string suffix = "_broken";
  for (int number = 2; metastore.find_table({view.name.database, view.name.table + suffix});
       ++number)
    suffix = fmt::format("_broken_{}", number);
  return retire(view, suffix);
}

Repair read_as_transactional(const Table& table, std::span<const Partition> partitions) {
  constexpr std::string_view kSuffix = "_plain";
  Repair repair = retire(table, kSuffix);
  repair.push_back(fmt::format(
      "CREATE EXTERNAL TABLE {} LIKE {} LOCATION {} TBLPROPERTIES ('transactional'='true')",
      sql_name(table.name), sibling(table, kSuffix), sql_text(table.storage.location)));
  for (const Partition& partition : partitions) {
    repair.push_back(
        alter(table, fmt::format("ADD{} LOCATION {}", partition_clause(table, partition.values),
                                 sql_text(partition.storage.location))));
  }
  return repair;
}

Repair drop_folder(const Table& table, const std::string& folder) {
  const std::string holder = sibling(table, "_abandoned");
  return with_setting(kForceSharedLocation, "true",
                      {fmt::format("CREATE EXTERNAL TABLE {} (line string) LOCATION {} "
                                   "TBLPROPERTIES ('external.table.purge'='true')",
                                   holder, sql_text(folder)),
                       "DROP TABLE " + holder});
}

}  // namespace skep::check
