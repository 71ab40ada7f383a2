#include "query/foreign/view_text.h"

#include <fmt/format.h>

#include "base/json.h"

#include "base/error.h"
#include "query/typing/builder.h"
#include "table/columns.h"
#include "table/spark.h"

namespace skep::plan {
namespace {

/// Spark stores the settings under which a view was made. These values change what its text means.
constexpr std::pair<std::string_view, std::string_view> kUnreadableSparkSettings[] = {
    {"spark.sql.ansi.doubleQuotedIdentifiers", "true"},
    {"spark.sql.caseSensitive", "true"},
    {"spark.sql.decimalOperations.allowPrecisionLoss", "false"},
    {"spark.sql.groupByOrdinal", "false"},
    {"spark.sql.legacy.ctePrecedencePolicy", "legacy"},
    {"spark.sql.legacy.exponentLiteralAsDecimal.enabled", "true"},
    {"spark.sql.legacy.setopsPrecedence.enabled", "true"},
    {"spark.sql.orderByOrdinal", "false"},
    {"spark.sql.parser.escapedStringLiterals", "true"},
};

/// The values of `prefix`0, `prefix`1 and so on.
std::vector<std::string> numbered(const Properties& parameters, std::string_view prefix) {
  std::vector<std::string> values;
  while (const auto value = find_property(parameters, fmt::format("{}{}", prefix, values.size()))) {
    values.emplace_back(*value);
  }
  return values;
}

ViewText read_hive_view(const Table& view) {
  ViewText stored{
      .text = view.view_expanded_text.empty() ? view.view_original_text : view.view_expanded_text,
      .database = view.name.database};
  for (const auto* part : {&view.storage.columns, &view.partition_keys}) {
    for (const FieldSchema& column : *part) stored.columns.push_back({column.name});
  }
  return stored;
}

bool is_spark_view(const Table& view) {
  return view.parameters.contains("view.query.out.numCols") ||
         view.parameters.contains("view.catalogAndNamespace.numParts") ||
         view.parameters.contains("view.default.database");
}

ViewText read_spark_view(const Table& view) {
  for (const auto& [key, value] : kUnreadableSparkSettings) {
    const auto stored = find_property(view.parameters, fmt::format("view.sqlConfig.{}", key));
    if (stored && equals_ignoring_case(*stored, value)) {
      fail(ErrorCode::unsupported, "Spark stored it with {}={}, which is not supported", key,
           value);
    }
  }
  ViewText stored = read_hive_view(view);
  stored.dialect = Dialect::spark;
  stored.catalog = "spark_catalog";
  const std::vector<std::string> home = numbered(view.parameters, "view.catalogAndNamespace.part.");
  if (!home.empty() && (home.size() != 2 || home[0] != stored.catalog)) {
    fail(ErrorCode::unsupported, "Spark stored it from {}, which is not in this metastore",
         join(home, "."));
  }
  stored.database = to_lower(
      home.empty()
          ? find_property(view.parameters, "view.default.database").value_or(stored.database)
          : home[1]);
  const auto columns = spark_columns(view);
  stored.columns = columns ? *columns : parse_columns(view.storage.columns);
  stored.query_columns = numbered(view.parameters, "view.query.out.col.");
  if (!stored.query_columns.empty() && stored.query_columns.size() != stored.columns.size()) {
    fail(ErrorCode::corrupt, "its view.query.out properties do not match its columns");
  }
  return stored;
}

/// Trino and Athena keep JSON in base64, inside a comment.
ViewText read_trino_view(const Table& view) {
  constexpr std::string_view kOpening = "/* Presto View: ";
  constexpr std::string_view kClosing = " */";
  std::string_view encoded = view.view_original_text;
  if (!encoded.starts_with(kOpening) || !encoded.substr(kOpening.size()).ends_with(kClosing)) {
    fail(ErrorCode::unsupported,
         "it is a Trino materialized view or a damaged Trino view, which skep cannot read");
  }
  encoded = encoded.substr(kOpening.size(), encoded.size() - kOpening.size() - kClosing.size());
  const Environment environment;
  const Expr decoded =
      Builder(environment).call("unbase64", {string_literal(std::string(encoded))});
  try {
    const auto json = Json::parse(decoded->constant.value_or(Value(std::string())).string());
    const auto optional_name = [&](const char* key, const std::string& otherwise) {
      return json.contains(key) && !json[key].is_null() ? to_lower(json[key].get<std::string>())
                                                        : otherwise;
    };
    ViewText stored{Dialect::trino, json.at("originalSql"),
                    optional_name("catalog", "awsdatacatalog"),
                    optional_name("schema", view.name.database)};
    for (const auto& column : json.at("columns")) {
      stored.columns.push_back(
          {column.at("name"), parse_type(column.at("type").get<std::string>(), Dialect::trino)});
    }
    return stored;
  } catch (const Json::exception& failure) {
    fail(ErrorCode::corrupt, "its Trino definition is damaged: {}", failure.what());
  }
}

}  // namespace

ViewText read_view_text(const Table& view) {
  if (flag(view.parameters, "presto_view")) return read_trino_view(view);
  return is_spark_view(view) ? read_spark_view(view) : read_hive_view(view);
}

}  // namespace skep::plan
