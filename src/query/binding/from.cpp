#include "query/binding/from.h"

#include <algorithm>

#include "query/binding/expression_binder.h"
#include "query/typing/forms.h"

namespace skep::plan {
namespace {

using JoinKind = ast::Join::Kind;

void rename_columns(Scope& scope, const std::vector<std::string>& names) {
  if (names.empty()) return;
  const size_t count = std::ranges::count(scope.columns, false, &ScopeColumn::is_virtual);
  if (names.size() != count) {
    fail(ErrorCode::invalid, "there are {} column names for {} columns", names.size(), count);
  }
  for (size_t i = 0; i < count; ++i) scope.columns[i].name = names[i];
}

void append_columns(Scope& scope, const Scope& more) {
  for (const ScopeColumn& column : more.columns) {
    const auto clashes = [&](const ScopeColumn& other) {
      return other.table == column.table && other.database == column.database &&
             other.name == column.name;
    };
    if (!column.table.empty() && std::ranges::any_of(scope.columns, clashes)) {
      fail(ErrorCode::invalid, "FROM names {} twice: give each an alias of its own", column.table);
    }
  }
  scope.columns.insert(scope.columns.end(), more.columns.begin(), more.columns.end());
}

/// Returns the condition for USING, and puts the shared columns first in `joined`.
Expr bind_using(const Builder& build, const ast::Join& join, const Scope& left, const Scope& right,
                Scope& joined) {
  Exprs equalities;
  std::vector<ScopeColumn> shared;
  for (const std::string& name : join.using_columns) {
    const Expr mine = Scope{left.columns}.find({}, name);
    const Expr theirs = Scope{right.columns}.find({}, name);
    if (!mine || !theirs)
      fail(ErrorCode::not_found, "USING needs the column {} on both sides", name);
    equalities.push_back(compare(build, Op::equal, mine, theirs));
    const Expr value = join.kind == JoinKind::full ? build.call("coalesce", {mine, theirs})
                                                   : (join.kind == JoinKind::right ? theirs : mine);
    shared.push_back({"", "", name, value});
    for (ScopeColumn& column : joined.columns) column.needs_qualifier |= column.name == name;
  }
  joined.columns.insert(joined.columns.begin(), shared.begin(), shared.end());
  return connect(Op::and_, std::move(equalities));
}

/// After LEFT SEMI JOIN, Hive still knows the right side's keys: they equal the left side's.
void keep_keys(const Expr& condition, const Scope& left, const Scope& right, Scope& joined) {
  const auto* op = condition->as<Op>();
  if (op != nullptr && *op == Op::and_) {
    for (const Expr& part : condition->arguments) keep_keys(part, left, right, joined);
  }
  if (op == nullptr || *op != Op::equal) return;
  const auto is_compared = [&](const ScopeColumn& column) {
    return std::ranges::any_of(condition->arguments,
                               [&](const Expr& side) { return same(side, column.value); });
  };
  const auto mine = std::ranges::find_if(left.columns, is_compared);
  const auto theirs = std::ranges::find_if(right.columns, is_compared);
  if (mine == left.columns.end() || theirs == right.columns.end() || theirs->table.empty() ||
      Scope{joined.columns}.find(std::span(&theirs->table, 1), theirs->name)) {
    return;
  }
  joined.columns.push_back({theirs->database, theirs->table, theirs->name, mine->value,
                            /*is_virtual=*/true, /*needs_qualifier=*/true});
}

Source bind_join(const Place& place, const ast::Join& join) {
  const Source left = bind_from(place, *join.left);
  const Source right = bind_from(place, *join.right);
  Scope scope = left.scope;
  append_columns(scope, right.scope);

  Join node{join.kind, left.rows, right.rows};
  if (!join.using_columns.empty()) {
    node.condition = bind_using(place.analysis.build, join, left.scope, right.scope, scope);
  } else if (join.condition) {
    node.condition = ExpressionBinder(place, scope).bind_condition(*join.condition, "ON");
  }
  if (node.condition && node.kind == JoinKind::cross) node.kind = JoinKind::inner;
  if (!node.condition && node.kind != JoinKind::cross)
    node.condition = literal(TypeKind::boolean, Value(true));

  std::vector<Slot> columns = left.rows->columns;
  if (join.kind == JoinKind::left_semi || join.kind == JoinKind::left_anti) {
    scope = left.scope;
    if (join.kind == JoinKind::left_semi) keep_keys(node.condition, left.scope, right.scope, scope);
  } else {
    columns.insert(columns.end(), right.rows->columns.begin(), right.rows->columns.end());
  }
  return {make_relation(std::move(node), std::move(columns)), std::move(scope)};
}

Source bind_lateral_view(const Place& place, const ast::LateralView& view,
                         const ast::Relation& relation) {
  Source source = view.input ? bind_from(place, *view.input)
                             : name_columns(place, make_relation(OneRow{}, {}), "");
  const ExpressionBinder binder(place, source.scope);
  const Expr rows = binder.bind_generator(*view.generator);
  if (!rows) {
    binder.bind(*view.generator);  // An unknown or refused function has a better error of its own.
    fail(ErrorCode::invalid, "LATERAL VIEW needs a table function, such as explode");
  }
  if (has_aggregate(rows) || has_window(rows)) {
    fail(ErrorCode::invalid, "LATERAL VIEW cannot hold an aggregate or a window function");
  }
  const size_t first = source.rows->columns.size();
  source.rows = generate(place.analysis, source.rows, rows, view.outer, relation.column_aliases);
  for (const Slot& slot : std::span(source.rows->columns).subspan(first)) {
    source.scope.columns.push_back({"", relation.alias, slot.name, reference(slot)});
  }
  return source;
}

Source bind_source(const Place& place, const ast::Relation& relation) {
  if (const auto* view = std::get_if<ast::LateralView>(&relation.node)) {
    return bind_lateral_view(place, *view, relation);
  }
  Source source;
  if (const auto* table = std::get_if<ast::TableReference>(&relation.node)) {
    source = bind_table(place, *table, relation.alias);
  } else if (const auto* derived = std::get_if<ast::DerivedTable>(&relation.node)) {
    source = name_columns(place, bind_query(place, *derived->query), relation.alias);
  } else {
    source = bind_join(place, std::get<ast::Join>(relation.node));
    if (relation.alias.empty()) return source;
    source.scope.columns = source.scope.expand_star({});
    for (ScopeColumn& column : source.scope.columns) column.table = relation.alias;
  }
  rename_columns(source.scope, relation.column_aliases);
  return source;
}

}  // namespace

Source bind_from(const Place& place, const ast::Relation& relation) {
  Limits& limits = place.analysis.limits;
  return place.at(relation.span, [&] {
    return limits.descend(place.text, [&] {
      Source source = bind_source(place, relation);
      source.rows = limits.checked(std::move(source.rows));
      return source;
    });
  });
}

Source name_columns(const Place& place, RelationPtr rows, const std::string& table) {
  Scope scope{.outer = place.outer};
  for (const Slot& slot : rows->columns)
    scope.columns.push_back({"", table, slot.name, reference(slot)});
  return {std::move(rows), std::move(scope)};
}

RelationPtr generate(Analysis& analysis, const RelationPtr& input, const Expr& rows, bool outer,
                     const std::vector<std::string>& names) {
  const auto fields = rows->type.child(0).children();
  if (!names.empty() && names.size() != fields.size()) {
    fail(ErrorCode::invalid, "the table function gives {} column(s), but has {} name(s)",
         fields.size(), names.size());
  }
  std::vector<Slot> columns = input->columns;
  for (size_t i = 0; i < fields.size(); ++i) {
    columns.push_back(
        analysis.new_slot(names.empty() ? to_lower(fields[i].name) : names[i], fields[i].type));
  }
  return make_relation(Generate{input, rows, outer}, std::move(columns));
}

}  // namespace skep::plan
