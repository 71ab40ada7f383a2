// Iceberg's schemas as Hive's types and a mapping by field id.
#pragma once

#include "base/json_fwd.h"

#include "table/iceberg/metadata.h"

namespace skep::iceberg {

/// By field id: the names in files that were written without ids.
using NameMapping = std::map<int32_t, std::vector<std::string>>;

// Both throw the JSON library's errors.
NameMapping parse_name_mapping(const Json& fields);
Schema parse_schema(const Json& schema, const std::optional<NameMapping>& names);

/// A field that lies in no array or map.
struct FieldPlace {
  const LakeColumn* column;
  std::vector<size_t> path;  ///< Through the column's structs.
  Type stored;
  FieldMapping::Form form;
  bool is_in_nanoseconds;
};

std::optional<FieldPlace> find_field(const Schema& schema, int32_t id);

/// In `preferred`, or else in the newest schema that has it.
std::optional<FieldPlace> find_field(const Metadata& metadata, const Schema& preferred, int32_t id);

}  // namespace skep::iceberg
