// Whole queries: WITH, set operations and VALUES.
#include "function/cast/coercion.h"
#include "query/binding/common_tables.h"
#include "query/binding/ordering.h"
#include "query/binding/select.h"

namespace skep::plan {
namespace {

/// Widens the types of `columns` so that they also hold `row`.
void admit(std::vector<Field>& columns, const Exprs& row, std::string_view construct) {
  if (row.size() != columns.size()) {
    fail(ErrorCode::invalid, "{} has parts with {} and with {} columns", construct, columns.size(),
         row.size());
  }
  for (size_t i = 0; i < row.size(); ++i) {
    const auto both = columns[i].type == row[i]->type ? columns[i].type
                                                      : union_type(columns[i].type, row[i]->type);
    if (!both) {
      fail(ErrorCode::invalid, "column {} of {} is both {} and {}: cast one of them",
           columns[i].name, construct, columns[i].type, row[i]->type);
    }
    columns[i].type = *both;
  }
}

std::vector<Type> types_of(const std::vector<Field>& columns) {
  std::vector<Type> types;
  types.reserve(columns.size());
  for (const Field& column : columns) types.push_back(column.type);
  return types;
}

RelationPtr bind_set_operation(const Place& place, const ast::SetOperation& operation) {
  constexpr std::string_view kNames[] = {"UNION", "INTERSECT", "EXCEPT"};
  SetOperation node{operation.kind, operation.all};
  std::vector<Field> columns;
  for (const ast::QueryPtr& operand : operation.operands) {
    const RelationPtr& rows = node.operands.emplace_back(bind_query(place, *operand));
    if (columns.empty()) {
      for (const Slot& slot : rows->columns) columns.push_back({slot.name, slot.type});
    }
    place.at(operand->span, [&] {
      admit(columns, references(rows->columns), kNames[static_cast<int>(operation.kind)]);
    });
  }
  for (RelationPtr& rows : node.operands) rows = place.analysis.convert(rows, types_of(columns));
  return make_relation(std::move(node), place.analysis.new_slots(columns));
}

RelationPtr bind_values(const Place& place, const ast::Values& values) {
  const Scope no_columns{.outer = place.outer};
  const ExpressionBinder binder(place, no_columns);
  Values node;
  std::vector<Field> columns;
  while (columns.size() < values.rows.at(0).size())
    columns.push_back({"col" + std::to_string(columns.size() + 1)});
  for (const ast::Expressions& row : values.rows) {
    Exprs& bound = node.rows.emplace_back();
    for (const auto& value : row) bound.push_back(binder.bind_per_row(*value, "VALUES"));
    place.at(row.at(0)->span, [&] { admit(columns, bound, "VALUES"); });
  }
  const std::vector<Type> types = types_of(columns);
  for (Exprs& row : node.rows) row = place.analysis.build.cast_each(row, types);
  return make_relation(std::move(node), place.analysis.new_slots(columns));
}

RelationPtr bind_body(const Place& place, const ast::Query& query) {
  if (const auto* select = std::get_if<ast::Select>(&query.body))
    return bind_select(place, *select, query);
  if (const auto* operation = std::get_if<ast::SetOperation>(&query.body)) {
    return order_rows(place, bind_set_operation(place, *operation), query);
  }
  if (const auto* values = std::get_if<ast::Values>(&query.body)) {
    return order_rows(place, bind_values(place, *values), query);
  }
  return order_rows(place, bind_query(place, *std::get<ast::QueryPtr>(query.body)), query);
}

RelationPtr bind_with(const Place& place, const ast::Query& query) {
  if (query.with.empty()) return bind_body(place, query);
  CommonTables tables(place, query.with);
  Place inside = place;
  inside.common_tables = &tables;
  return tables.wrap(bind_body(inside, query));
}

}  // namespace

RelationPtr bind_query(const Place& place, const ast::Query& query) {
  Limits& limits = place.analysis.limits;
  return limits.descend(place.text, [&] { return limits.checked(bind_with(place, query)); });
}

}  // namespace skep::plan
