// Reads the nested rows of checkpoints and manifests.
#pragma once

#include <ranges>
#include <thread>

#include "column/column_view.h"
#include "table/hive/commit/journal.h"

namespace skep {

/// How many metadata files to read at once. On a local disk, decoding them is what takes time.
inline size_t reading_width(FileSystem& storage, std::string_view path) {
  return storage.traits(path).is_remote ? commit::call_width(storage, path)
                                        : std::max(1U, std::thread::hardware_concurrency());
}

/// Empty if it is NULL.
inline std::string_view text_at(const ColumnView& column, size_t row) {
  return column.is_null(row) ? std::string_view() : column.get<std::string_view>(row);
}

/// Of a bigint column.
inline std::optional<int64_t> number_at(const ColumnView& column, size_t row) {
  if (column.is_null(row)) return std::nullopt;
  return column.get<int64_t>(row);
}

/// The rows of an array's or map's children that belong to `row`. None if it is NULL.
inline auto element_rows(const ColumnView& column, size_t row) {
  const ListRef list = column.is_null(row) ? ListRef{} : column.get<ListRef>(row);
  return std::views::iota(list.offset, list.offset + list.size);
}

}  // namespace skep
