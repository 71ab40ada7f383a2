#include "table/hive/statistics_marks.h"

#include "base/json.h"

namespace skep {

void mark_accurate(Properties& parameters, std::span<const std::string> columns) {
  Json marks = Json::parse(parameters[kAccuracyKey], nullptr, /*allow_exceptions=*/false);
  if (!marks.is_object()) marks = Json::object();
  marks["BASIC_STATS"] = "true";
  for (const std::string& column : columns) {
    Json& by_column = marks["COLUMN_STATS"];
    if (!by_column.is_object()) by_column = Json::object();
    by_column[column] = "true";
  }
  parameters[kAccuracyKey] = marks.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool has_column_statistics(const Properties& parameters) {
  const std::string_view marks = find_property(parameters, kAccuracyKey).value_or("");
  return marks.find("\"COLUMN_STATS\"") != std::string_view::npos;
}

}  // namespace skep
