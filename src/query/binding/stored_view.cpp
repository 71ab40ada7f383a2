#include "query/binding/stored_view.h"

#include <algorithm>

#include "query/foreign/view_text.h"

namespace skep::plan {
namespace {

constexpr size_t kMaxViewDepth = 100;

/// The query's columns that the view shows, in the view's order.
Exprs choose_columns(const ViewText& stored, const std::vector<Slot>& given) {
  if (stored.query_columns.empty()) {
    if (given.size() != stored.columns.size()) {
      fail(ErrorCode::invalid, "it declares {} columns, but its query now gives {}",
           stored.columns.size(), given.size());
    }
    return references(given);
  }
  Exprs chosen;
  std::vector<Slot> unused = given;
  for (const std::string& name : stored.query_columns) {
    auto found = std::ranges::find(unused, to_lower(name), &Slot::name);
    // Spark names an unnamed column after its expression, as in `sum(n)`.
    if (found == unused.end() && name.find_first_of("( ") != std::string::npos &&
        given.size() == stored.columns.size()) {
      found = std::ranges::find(unused, given[chosen.size()]);
    }
    if (found == unused.end())
      found = std::ranges::find(unused, "_c" + std::to_string(chosen.size()), &Slot::name);
    if (found == unused.end())
      fail(ErrorCode::invalid, "its query no longer gives the column {}", name);
    chosen.push_back(reference(*found));
    unused.erase(found);
  }
  return chosen;
}

RelationPtr expand(Analysis& analysis, const std::string& catalog, const Table& view) {
  const ViewText stored = read_view_text(view);
  analysis.limits.count_view(stored.text);
  const ast::QueryPtr query = parse_query(stored.text, stored.dialect);
  Place place{analysis, stored.text, 1, stored.dialect, stored.database, stored.catalog};
  place.catalog = catalog;
  const RelationPtr rows = bind_query(place, *query);
  Exprs columns = choose_columns(stored, rows->columns);
  std::vector<std::string> names;
  for (size_t i = 0; i < stored.columns.size(); ++i) {
    names.push_back(to_lower(stored.columns[i].name));
    // Hive shows the types that the query has now. The others keep those that the view declares.
    if (stored.dialect != Dialect::hive)
      columns[i] = analysis.build.cast(columns[i], stored.columns[i].type);
  }
  return analysis.project(rows, std::move(columns), names);
}

}  // namespace

RelationPtr expand_view(Analysis& analysis, const std::string& catalog, const Table& view) {
  if (analysis.open_views.size() >= kMaxViewDepth) {
    fail(ErrorCode::unsupported, "views are nested more than {} deep", kMaxViewDepth);
  }
  const std::string title = view_title(analysis, catalog, view.name);
  const OpenName entry(analysis.open_views, title);
  try {
    return expand(analysis, catalog, view);
  } catch (const Error& error) {
    throw LocatedError(error.within("view " + title));
  }
}

std::string view_title(const Analysis& analysis, const std::string& catalog,
                       const TableName& name) {
  return (catalog == analysis.context.warehouse.catalog ? "" : catalog + ".") + name.to_string();
}

void reject_view_cycle(const Analysis& analysis, const std::string& catalog,
                       const TableName& name) {
  const std::vector<std::string>& open = analysis.open_views;
  const auto first = std::ranges::find(open, view_title(analysis, catalog, name));
  if (first == open.end()) return;
  fail(ErrorCode::invalid, "recursive view: {} refers to itself ({} -> {})", *first,
       join({first, open.end()}, " -> "), *first);
}

}  // namespace skep::plan
