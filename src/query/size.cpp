#include "query/size.h"

#include <algorithm>

namespace skep::plan {
namespace {

/// The engine gets a `let` as several calls, each of which copies all that is below it.
constexpr size_t kLevelsOfLet = 8;

void include(Size& whole, const Size& part) {
  whole.operands += part.operands;
  whole.depth = std::max(whole.depth, part.depth + 1);
}

struct Parts {
  std::vector<RelationPtr> inputs;
  Exprs expressions;
};

Parts parts_of(const Relation& relation) {
  if (const auto* node = relation.as<With>()) return {{node->input}, {}};
  if (const auto* node = relation.as<Filter>()) return {{node->input}, {node->condition}};
  if (const auto* node = relation.as<Project>()) return {{node->input}, node->expressions};
  if (const auto* node = relation.as<Group>()) return {{node->input}, node->aggregates};
  if (const auto* node = relation.as<Generate>()) return {{node->input}, {node->rows}};
  if (const auto* node = relation.as<SetOperation>()) return {node->operands, {}};
  if (const auto* node = relation.as<Order>()) return {{node->input}, {}};
  if (const auto* node = relation.as<Join>())
    return {{node->left, node->right}, node->condition ? Exprs{node->condition} : Exprs()};
  Parts parts;
  if (const auto* node = relation.as<Values>()) {
    for (const Exprs& row : node->rows)
      parts.expressions.insert(parts.expressions.end(), row.begin(), row.end());
  }
  return parts;
}

bool keeps_all_rows(const Relation& relation) {
  if (const auto* node = relation.as<SetOperation>())
    return node->kind == ast::SetOperation::Kind::union_ && node->all;
  if (const auto* node = relation.as<Order>()) return !node->limit;
  return relation.as<Project>() != nullptr || relation.as<With>() != nullptr;
}

}  // namespace

Size Sizes::of(const Expr& expression) {
  const auto* subquery = expression->as<Subquery>();
  const Exprs& arguments = expression->arguments;
  if (arguments.empty() && subquery == nullptr) return {};
  if (const auto found = known_.find(expression); found != known_.end()) return found->second;
  Size size{.operands = static_cast<double>(arguments.size())};
  distinct_operands_ += size.operands;
  for (const Expr& argument : arguments) include(size, of(argument));
  if (subquery != nullptr) include(size, of(subquery->query));
  const auto* op = expression->as<Op>();
  if (op != nullptr && *op == Op::let) size.depth += kLevelsOfLet;
  // The translation repeats the lower bound, and the engine the value.
  if (op != nullptr && *op == Op::between)
    size.operands += of(arguments[0]).operands + of(arguments[1]).operands;
  known_.emplace(expression, size);
  return size;
}

Size Sizes::of(const RelationPtr& relation) {
  if (const auto found = known_.find(relation); found != known_.end()) return found->second;
  const Size size = measure(*relation);
  known_.emplace(relation, size);
  return size;
}

Size Sizes::measure(const Relation& relation) {
  if (const auto* scan = relation.as<CommonTableScan>()) {
    const Size definition = of(scan->definition);
    return {.depth = definition.depth + 1, .branches = definition.branches};
  }
  const Parts parts = parts_of(relation);
  Size size{.operands = static_cast<double>(parts.inputs.size() + parts.expressions.size())};
  distinct_operands_ += size.operands;
  for (const Expr& expression : parts.expressions) include(size, of(expression));
  size_t joins = 1;
  double branches = 0;
  for (const RelationPtr& input : parts.inputs) {
    const Size part = of(input);
    include(size, part);
    joins += part.joins;
    branches += part.branches;
  }
  if (relation.as<Join>() != nullptr || relation.as<Generate>() != nullptr) size.joins = joins;
  if (keeps_all_rows(relation)) size.branches = branches;
  if (const auto* with = relation.as<With>()) {
    for (const auto& [name, rows] : with->definitions) size.operands += of(rows).operands;
    // The engine puts each definition inside the one before it.
    size.depth = std::max(size.depth, with->definitions.size());
  }
  return size;
}

}  // namespace skep::plan
