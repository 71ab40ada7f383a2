#include <duckdb/main/config.hpp>
#include <duckdb/main/settings.hpp>
#include <duckdb/parser/common_table_expression_info.hpp>
#include <duckdb/parser/expression/comparison_expression.hpp>
#include <duckdb/parser/query_node/set_operation_node.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/emptytableref.hpp>
#include <duckdb/parser/tableref/expressionlistref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>

#include "duck/scan/scan.h"
#include "duck/translate/translator.h"
#include "duck/types.h"
#include "query/typing/forms.h"

namespace skep::duck {
namespace {

using duckdb::make_uniq;
using TablePtr = duckdb::unique_ptr<duckdb::TableRef>;
using Slots = std::vector<plan::Slot>;

void add_column(duckdb::SelectNode& select, Parsed value, const plan::Slot& slot) {
  value->SetAlias(column_name(slot));
  select.select_list.push_back(std::move(value));
}

void keep_columns(duckdb::SelectNode& select, const Slots& slots) {
  for (const plan::Slot& slot : slots) add_column(select, column(slot), slot);
}

duckdb::JoinType join_type(ast::Join::Kind kind) {
  switch (kind) {
    case ast::Join::Kind::left: return duckdb::JoinType::LEFT;
    case ast::Join::Kind::right: return duckdb::JoinType::RIGHT;
    case ast::Join::Kind::full: return duckdb::JoinType::OUTER;
    case ast::Join::Kind::left_semi: return duckdb::JoinType::SEMI;
    case ast::Join::Kind::left_anti: return duckdb::JoinType::ANTI;
    default: return duckdb::JoinType::INNER;
  }
}

void add_order(duckdb::SelectNode& select, const plan::Order& order) {
  if (!order.keys.empty()) {
    auto sort = make_uniq<duckdb::OrderModifier>();
    for (const auto& [key, direction] : order.keys)
      sort->orders.push_back(order_by(column(key), key.type, direction));
    select.modifiers.push_back(std::move(sort));
  }
  if (!order.limit && order.offset == 0) return;
  auto limit = make_uniq<duckdb::LimitModifier>();
  if (order.limit) limit->limit = constant(duckdb::Value::BIGINT(*order.limit));
  if (order.offset > 0) limit->offset = constant(duckdb::Value::BIGINT(order.offset));
  select.modifiers.push_back(std::move(limit));
}

/// The array, or one NULL row in place of none.
Parsed at_least_one_row(const plan::Slot& rows) {
  Parsed has_rows = make_uniq<duckdb::ComparisonExpression>(
      duckdb::ExpressionType::COMPARE_GREATERTHAN, call("len", list_of(column(rows))),
      constant(duckdb::Value::BIGINT(0)));
  return when(list_of(std::move(has_rows), column(rows),
                      constant(to_duck(rows.type, Value(Value::Items(1))))));
}

void add_conjuncts(const plan::Expr& condition, plan::Exprs& stable, plan::Exprs& changing) {
  const auto* op = condition->as<plan::Op>();
  if (op != nullptr && *op == plan::Op::and_) {
    for (const plan::Expr& part : condition->arguments) add_conjuncts(part, stable, changing);
  } else {
    (plan::is_volatile(condition) ? changing : stable).push_back(condition);
  }
}

/// Whether it has windows, and all with PARTITION BY. The optimizer treats those as an aggregation.
bool has_partitioned_windows(const plan::Project& project) {
  bool has_any = false;
  for (const plan::Expr& value : project.expressions) {
    const auto* window = value->as<plan::Window>();
    if (window != nullptr && window->partition_count == 0) return false;
    has_any |= window != nullptr;
  }
  return has_any;
}

/// The engine's search for repeated subexpressions takes cubic time in the depth of `a + a + ...`.
void choose_optimizers(duckdb::ClientContext& context, size_t expression_depth) {
  constexpr size_t kDeepestToSearch = 100;
  // A server's sessions share a locked configuration, and read it with no lock.
  if (duckdb::Settings::Get<duckdb::LockConfigurationSetting>(context)) return;
  auto& disabled = duckdb::DBConfig::GetConfig(context).options.disabled_optimizers;
  if (expression_depth > kDeepestToSearch) {
    disabled.insert(duckdb::OptimizerType::COMMON_SUBEXPRESSIONS);
  } else {
    disabled.erase(duckdb::OptimizerType::COMMON_SUBEXPRESSIONS);
  }
}

}  // namespace

duckdb::unique_ptr<duckdb::SelectStatement> statement(QueryNodePtr node) {
  auto result = make_uniq<duckdb::SelectStatement>();
  result->node = std::move(node);
  return result;
}

duckdb::unique_ptr<duckdb::SelectStatement> translate(duckdb::ClientContext& context,
                                                      const plan::Relation& plan) {
  Translator translator(context);
  SelectPtr select = translator.select_from(plan);
  choose_optimizers(context, translator.deepest());
  for (const plan::Slot& slot : plan.columns) {
    select->select_list.push_back(cast(column(slot), slot.type));
    select->select_list.back()->SetAlias(slot.name);
  }
  return statement(std::move(select));
}

QueryNodePtr Translator::query(const plan::Relation& relation) {
  const Slots& columns = relation.columns;
  if (const auto* node = relation.as<plan::Group>())
    return nesting_.aggregation([&] { return group(*node, columns); });
  if (const auto* node = relation.as<plan::Generate>()) return generate(*node, columns);
  if (const auto* node = relation.as<plan::With>()) return with(*node, columns);
  if (const auto* node = relation.as<plan::Project>()) {
    const auto translate = [&] { return project(*node, columns); };
    return has_partitioned_windows(*node) ? nesting_.aggregation(translate) : translate();
  }
  const auto* order = relation.as<plan::Order>();
  SelectPtr select = select_from(order != nullptr ? *order->input : relation);
  keep_columns(*select, columns);
  if (order != nullptr) add_order(*select, *order);
  return select;
}

QueryNodePtr Translator::project(const plan::Project& project, const Slots& columns) {
  SelectPtr select = select_from(*project.input);
  for (size_t i = 0; i < columns.size(); ++i) {
    const plan::Expr& value = project.expressions[i];
    const bool stops_filters = filter_growth_.must_stop_at(columns[i], value);
    add_column(*select, stops_filters ? pinned(value) : expression(value), columns[i]);
  }
  return select;
}

QueryNodePtr Translator::with(const plan::With& with, const Slots& columns) {
  std::vector<QueryNodePtr> queries;
  queries.reserve(with.definitions.size());
  for (const auto& table : with.definitions)
    queries.push_back(nesting_.definition(table.first, [&] { return query(*table.second); }));
  SelectPtr select = select_from(*with.input);
  keep_columns(*select, columns);
  for (size_t i = 0; i < queries.size(); ++i) {
    const std::string& name = with.definitions[i].first;
    auto definition = make_uniq<duckdb::CommonTableExpressionInfo>();
    definition->query = statement(std::move(queries[i]));
    if (nesting_.must_materialize(name))
      definition->materialized = duckdb::CTEMaterialize::CTE_MATERIALIZE_ALWAYS;
    select->cte_map.map.insert(name, std::move(definition));
  }
  return select;
}

SelectPtr Translator::select_from(const plan::Relation& relation) {
  if (const auto* filter = relation.as<plan::Filter>()) return filtered(*filter);
  auto select = make_uniq<duckdb::SelectNode>();
  select->from_table = table(relation);
  return select;
}

/// The engine would move `rand() < 0.1` below a join, a grouping or an UNNEST, where it meets other
/// rows. It moves no filter past the column that computes such a value.
SelectPtr Translator::filtered(const plan::Filter& filter) {
  plan::Exprs stable;
  plan::Exprs changing;
  add_conjuncts(filter.condition, stable, changing);
  if (filter.input->as<plan::Join>() != nullptr) join_keys_.add(filter.condition);
  auto select = make_uniq<duckdb::SelectNode>();
  select->from_table = table(*filter.input);
  if (!stable.empty()) select->where_clause = condition(plan::connect(plan::Op::and_, stable));
  if (changing.empty()) return select;

  const plan::Slot keep{++last_alias_, "#keep", TypeKind::boolean};
  keep_columns(*select, filter.input->columns);
  add_column(*select, condition(plan::connect(plan::Op::and_, changing)), keep);
  SelectPtr kept = select_over(std::move(select), {});
  kept->where_clause = column(keep);
  return kept;
}

/// Joins stay in one FROM clause, since the engine reorders joins only within one.
TablePtr Translator::table(const plan::Relation& relation) {
  const Slots& columns = relation.columns;
  if (relation.as<plan::OneRow>() != nullptr) return make_uniq<duckdb::EmptyTableRef>();
  if (const auto* node = relation.as<plan::Join>()) return join(*node);
  if (const auto* node = relation.as<plan::Values>()) return values(*node, columns);
  if (const auto* scan = relation.as<plan::Scan>())
    return named(scan_reference(context_, scan->snapshot), columns);
  if (const auto* scan = relation.as<plan::MetadataScan>())
    return named(scan_reference(context_, scan->table), columns);
  if (const auto* node = relation.as<plan::SetOperation>()) {
    QueryNodePtr combined = combine(node->kind, node->all, node->operands);
    for (const plan::RelationPtr& operand : node->operands)
      filter_growth_.pass(operand->columns, columns);
    return named(derived(std::move(combined)), columns);
  }
  if (const auto* scan = relation.as<plan::CommonTableScan>()) {
    nesting_.scan(scan->name);
    filter_growth_.pass(scan->definition->columns, columns);
    auto reference = make_uniq<duckdb::BaseTableRef>();
    reference->table_name = scan->name;
    return named(std::move(reference), columns);
  }
  return derived(query(relation));
}

TablePtr Translator::derived(QueryNodePtr node) {
  return named(make_uniq<duckdb::SubqueryRef>(statement(std::move(node))), {});
}

TablePtr Translator::named(TablePtr table, const Slots& columns) {
  table->alias = "#" + std::to_string(++last_alias_);
  for (const plan::Slot& slot : columns) table->column_name_alias.push_back(column_name(slot));
  return table;
}

TablePtr Translator::join(const plan::Join& join) {
  auto result = make_uniq<duckdb::JoinRef>(join.condition ? duckdb::JoinRefType::REGULAR
                                                          : duckdb::JoinRefType::CROSS);
  result->type = join_type(join.kind);
  if (join.condition && join.kind == ast::Join::Kind::inner) join_keys_.add(join.condition);
  result->left = table(*join.left);
  result->right = table(*join.right);
  if (join.condition) result->condition = condition(join.condition);
  return result;
}

TablePtr Translator::values(const plan::Values& values, const Slots& columns) {
  auto result = make_uniq<duckdb::ExpressionListRef>();
  for (const plan::Exprs& row : values.rows) result->values.push_back(expressions(row));
  for (const plan::Slot& slot : columns) {
    result->expected_types.push_back(to_duck(slot.type));
    result->expected_names.push_back(column_name(slot));
  }
  return named(std::move(result), {});
}

SelectPtr Translator::select_over(QueryNodePtr node, const Slots& kept) {
  auto select = make_uniq<duckdb::SelectNode>();
  select->from_table = derived(std::move(node));
  keep_columns(*select, kept);
  return select;
}

QueryNodePtr Translator::group(const plan::Group& group, const Slots& columns) {
  SelectPtr select = select_from(*group.input);
  keep_columns(*select, group.keys);
  for (const plan::Slot& key : group.keys) select->groups.group_expressions.push_back(column(key));
  if (!group.keys.empty() || group.sets.size() > 1) {
    for (const auto& set : group.sets)
      select->groups.grouping_sets.emplace_back(set.begin(), set.end());
  }
  for (size_t i = 0; i < group.aggregates.size(); ++i) {
    add_column(*select, aggregate(*group.aggregates[i], group.row_order),
               columns[group.keys.size() + i]);
  }
  if (columns.empty())
    select->select_list.push_back(call("count_star", {}));  // One row, all the same.
  return select;
}

QueryNodePtr Translator::generate(const plan::Generate& generate, const Slots& columns) {
  const Slots& kept = generate.input->columns;
  const plan::Slot rows{columns.back().id, "#rows", generate.rows->type};
  const plan::Slot row{columns.back().id, "#row", rows.type.child(0)};

  SelectPtr arrays = select_from(*generate.input);
  keep_columns(*arrays, kept);
  add_column(*arrays, expression(generate.rows), rows);

  SelectPtr structs = select_over(std::move(arrays), kept);
  add_column(*structs,
             call("unnest", list_of(generate.outer ? at_least_one_row(rows) : column(rows))), row);

  SelectPtr fields = select_over(std::move(structs), kept);
  for (size_t i = kept.size(); i < columns.size(); ++i) {
    const plan::Expr field =
        plan::make(plan::StructField{i - kept.size()}, columns[i].type, {plan::reference(row)});
    add_column(*fields, expression(field), columns[i]);
  }
  return fields;
}

/// The engine's UNION takes any number of operands, and the others two. A long chain of those would
/// be as deep as it is long.
QueryNodePtr Translator::combine(ast::SetOperation::Kind kind, bool all,
                                 std::span<const plan::RelationPtr> operands) {
  using Kind = ast::SetOperation::Kind;
  if (operands.size() == 1) return query(*operands[0]);
  auto node = make_uniq<duckdb::SetOperationNode>();
  node->setop_all = all;
  if (kind == Kind::union_) {
    node->setop_type = duckdb::SetOperationType::UNION;
    for (const plan::RelationPtr& operand : operands) node->children.push_back(query(*operand));
  } else if (kind == Kind::intersect) {
    node->setop_type = duckdb::SetOperationType::INTERSECT;
    const size_t half = (operands.size() + 1) / 2;
    node->children.push_back(combine(kind, all, operands.first(half)));
    node->children.push_back(combine(kind, all, operands.subspan(half)));
  } else {
    node->setop_type = duckdb::SetOperationType::EXCEPT;
    node->children.push_back(query(*operands[0]));
    node->children.push_back(combine(Kind::union_, /*all=*/true, operands.subspan(1)));
  }
  return node;
}

}  // namespace skep::duck
