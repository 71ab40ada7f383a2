#include "metastore/glue/statistics.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/base64.h"
#include "metastore/column_statistics.h"
#include "metastore/glue/objects.h"
#include "model/type.h"

namespace skep::glue {
namespace {

using Kind = StatisticsKind;

constexpr size_t kMostRead = 100;
constexpr size_t kMostWritten = 25;
constexpr double kSecondsPerDay = 86'400;

struct Shape {
  Kind kind;
  const char* type;
  const char* data;
};

/// Glue has nothing for timestamps, whose counts go as those of integers.
constexpr Shape kShapes[] = {
    {Kind::boolean, "BOOLEAN", "BooleanColumnStatisticsData"},
    {Kind::integer, "LONG", "LongColumnStatisticsData"},
    {Kind::timestamp, "LONG", "LongColumnStatisticsData"},
    {Kind::real, "DOUBLE", "DoubleColumnStatisticsData"},
    {Kind::decimal, "DECIMAL", "DecimalColumnStatisticsData"},
    {Kind::date, "DATE", "DateColumnStatisticsData"},
    {Kind::text, "STRING", "StringColumnStatisticsData"},
    {Kind::binary, "BINARY", "BinaryColumnStatisticsData"},
};

const Shape& shape_of(Kind kind) { return *std::ranges::find(kShapes, kind, &Shape::kind); }

Json write_bound(Kind kind, const Type& type, const Value& bound) {
  if (kind == Kind::real) return bound.real();
  if (kind == Kind::date) return bound.integer() * static_cast<int64_t>(kSecondsPerDay);
  if (kind != Kind::decimal) return bound.integer();
  std::string digits;
  append_base64(digits, decimal_bound_bytes(bound));
  return {{"UnscaledValue", digits}, {"Scale", type.scale()}};
}

Value read_bound(Kind kind, const Type& type, const Json& bound) {
  if (kind == Kind::decimal) {
    std::string bytes;
    append_from_base64(bytes, text(bound, "UnscaledValue"));
    return decimal_bound(bytes, static_cast<int>(std::clamp(number(bound, "Scale"), -99.0, 99.0)),
                         type);
  }
  if (kind == Kind::integer) {
    const auto integer = exact_integer<int64_t>(bound);
    return integer ? Value(*integer) : Value();
  }
  if (kind == Kind::real && bound.is_number()) return Value(bound.get<double>());
  if (kind != Kind::date || !bound.is_number()) return {};
  const double days = std::floor(bound.get<double>() / kSecondsPerDay);
  return std::abs(days) < INT32_MAX ? Value(static_cast<int64_t>(days)) : Value();
}

Json write_column(const ColumnStatistics& column) {
  const Kind kind = *statistics_kind(column.type);
  Json data;
  data["NumberOfNulls"] = column.null_count;
  if (kind == Kind::boolean) {
    data["NumberOfTrues"] = column.true_count;
    data["NumberOfFalses"] = column.false_count;
  } else if (kind != Kind::binary) {
    data["NumberOfDistinctValues"] = column.distinct_count;
  }
  if (kind == Kind::text || kind == Kind::binary) {
    data["MaximumLength"] = column.longest;
    data["AverageLength"] = column.average_length;
  }
  const Type type = Type::parse(column.type);
  if (!column.low.is_null()) data["MinimumValue"] = write_bound(kind, type, column.low);
  if (!column.high.is_null()) data["MaximumValue"] = write_bound(kind, type, column.high);

  Json written{{"ColumnName", column.column}, {"ColumnType", column.type}};
  written["AnalyzedTime"] = std::time(nullptr);
  written["StatisticsData"]["Type"] = shape_of(kind).type;
  written["StatisticsData"][shape_of(kind).data] = std::move(data);
  return written;
}

std::optional<ColumnStatistics> read_column(const Json& stored) {
  ColumnStatistics column{to_lower(text(stored, "ColumnName")),
                          to_lower(text(stored, "ColumnType"))};
  const auto kind = statistics_kind(column.type);
  if (!kind) return std::nullopt;
  const Json& data = member(member(stored, "StatisticsData"), shape_of(*kind).data);
  if (data.is_null()) return std::nullopt;
  const auto count = [&](const char* name) {
    return static_cast<int64_t>(std::clamp(number(data, name), 0.0, 9e18));
  };
  column.null_count = count("NumberOfNulls");
  column.distinct_count = count("NumberOfDistinctValues");
  column.longest = count("MaximumLength");
  column.average_length = number(data, "AverageLength");
  column.true_count = count("NumberOfTrues");
  column.false_count = count("NumberOfFalses");
  const Type type = Type::parse(column.type);
  column.low = read_bound(*kind, type, member(data, "MinimumValue"));
  column.high = read_bound(*kind, type, member(data, "MaximumValue"));
  return column;
}

Json request_for(const Table& table, const Values& partition) {
  Json request = request_about(table.name);
  if (!partition.empty()) request["PartitionValues"] = partition;
  return request;
}

/// A column that has no statistics is among the errors of a read.
void check_errors(const Json& reply, const Table& table, bool allows_absent) {
  for (const Json& entry : items(reply, "Errors")) {
    const Json& detail = member(entry, "Error");
    const std::string name = text(detail, "ErrorCode");
    if (allows_absent && code_of(name) == ErrorCode::not_found) continue;
    fail(code_of(name), "Glue refused the statistics of a column of {}: {}: {}",
         table.name.to_string(), name, text(detail, "ErrorMessage"));
  }
}

}  // namespace

std::vector<ColumnStatistics> read_statistics(Client& client, const Table& table,
                                              const Values& partition) {
  const std::vector<FieldSchema>& columns = table.storage.columns;
  std::vector<ColumnStatistics> found;
  for (size_t first = 0; first < columns.size(); first += kMostRead) {
    Json request = request_for(table, partition);
    for (size_t i = first; i < std::min(first + kMostRead, columns.size()); ++i) {
      request["ColumnNames"].push_back(columns[i].name);
    }
    const Json reply = client.read(
        partition.empty() ? "GetColumnStatisticsForTable" : "GetColumnStatisticsForPartition",
        std::move(request));
    check_errors(reply, table, true);
    for (const Json& stored : items(reply, "ColumnStatisticsList")) {
      if (auto column = read_column(stored)) found.push_back(*std::move(column));
    }
  }
  return in_column_order(table, std::move(found));
}

void write_statistics(Client& client, const Table& table, const Values& partition,
                      std::span<const ColumnStatistics> columns) {
  const std::vector<ColumnStatistics> stored = to_stored_form(columns);
  for (size_t first = 0; first < stored.size(); first += kMostWritten) {
    Json request = request_for(table, partition);
    for (size_t i = first; i < std::min(first + kMostWritten, stored.size()); ++i) {
      request["ColumnStatisticsList"].push_back(write_column(stored[i]));
    }
    const char* operation =
        partition.empty() ? "UpdateColumnStatisticsForTable" : "UpdateColumnStatisticsForPartition";
    check_errors(client.write(operation, std::move(request)), table, false);
  }
}

}  // namespace skep::glue
