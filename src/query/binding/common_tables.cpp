#include "query/binding/common_tables.h"

#include <algorithm>
#include <set>

namespace skep::plan {

CommonTables::CommonTables(const Place& place, const std::vector<ast::CommonTable>& definitions)
    : place_(place) {
  std::set<std::string_view> names;
  for (const ast::CommonTable& definition : definitions) {
    if (!names.insert(definition.name).second) {
      fail(ErrorCode::invalid, "WITH defines {} twice", definition.name);
    }
    entries_.push_back({&definition});
  }
}

RelationPtr CommonTables::scan(const std::string& name) {
  for (Entry& entry : entries_) {
    if (entry.syntax->name != name || !is_visible(entry)) continue;
    if (entry.unique_name.empty()) compile(entry);
    return make_relation(CommonTableScan{entry.unique_name, entry.rows},
                         place_.analysis.new_slots(entry.columns));
  }
  return place_.common_tables == nullptr ? nullptr : place_.common_tables->scan(name);
}

RelationPtr CommonTables::wrap(const RelationPtr& body) const {
  if (used_.definitions.empty()) return body;
  return place_.analysis.limits.checked(
      make_relation(With{used_.definitions, body}, body->columns));
}

/// Inside its own definition, a name means the table that it hides. Outside Hive, so does the name
/// of a later definition.
bool CommonTables::is_visible(const Entry& entry) const {
  if (entry.is_open || place_.dialect == Dialect::hive) return !entry.is_open;
  return std::none_of(entries_.data(), &entry,
                      [](const Entry& earlier) { return earlier.is_open; });
}

void CommonTables::compile(Entry& entry) {
  Place inside = place_;
  inside.common_tables = this;
  entry.is_open = true;
  RelationPtr rows;
  try {
    rows = bind_query(inside, *entry.syntax->query);
  } catch (const Error&) {
    entry.is_open = false;
    throw;
  }
  entry.is_open = false;

  const std::vector<std::string>& names = entry.syntax->column_aliases;
  if (names.size() > rows->columns.size()) {
    fail(ErrorCode::invalid, "{} has {} column names for {} columns", entry.syntax->name,
         names.size(), rows->columns.size());
  }
  for (const Slot& slot : rows->columns) {
    const size_t position = entry.columns.size();
    entry.columns.push_back({position < names.size() ? names[position] : slot.name, slot.type});
  }
  entry.unique_name =
      entry.syntax->name + "#" + std::to_string(place_.analysis.new_slot("", {}).id);
  entry.rows = std::move(rows);
  used_.definitions.emplace_back(entry.unique_name, entry.rows);
}

}  // namespace skep::plan
