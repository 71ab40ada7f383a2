#include "duck/translate/planning_cost.h"

#include "base/error.h"

namespace skep::duck {
namespace {

constexpr double kMostRepeatedOperands = 1000;
constexpr size_t kDeepestFilter = 500;
constexpr size_t kMostAggregationsInlined = 12;
constexpr double kMostScansCopied = 32;
constexpr size_t kMaxAggregations = 24;
constexpr size_t kMaxEqualKeys = 100;

bool is(const plan::Expr& expression, plan::Op op) {
  return expression->as<plan::Op>() != nullptr && *expression->as<plan::Op>() == op;
}

}  // namespace

bool FilterGrowth::must_stop_at(const plan::Slot& column, const plan::Expr& value) {
  Sum sum;
  add(sum, value, 1, 0);
  const bool stops = sum.inherited - sum.largest > kMostRepeatedOperands ||
                     (sum.inherited_depth > kDeepestFilter && !value->arguments.empty());
  if (!stops && sum.whole.operands > 0) columns_[column.id] = sum.whole;
  return stops;
}

void FilterGrowth::add(Sum& sum, const plan::Expr& value, double copies, size_t depth) const {
  sum.whole.operands += copies * static_cast<double>(value->arguments.size());
  sum.whole.depth = std::max(sum.whole.depth, depth);
  for (size_t i = 0; i < value->arguments.size(); ++i) {
    const bool is_repeated = i < 2 && is(value, plan::Op::between);
    add(sum, value->arguments[i], is_repeated ? 2 * copies : copies, depth + 1);
  }
  const auto* slot = value->as<plan::Slot>();
  const auto found = slot == nullptr ? columns_.end() : columns_.find(slot->id);
  if (found == columns_.end()) return;
  const Growth& source = found->second;
  sum.whole.operands += copies * source.operands;
  sum.whole.depth = std::max(sum.whole.depth, depth + source.depth);
  sum.inherited += copies * source.operands;
  sum.largest = std::max(sum.largest, source.operands);
  sum.inherited_depth = std::max(sum.inherited_depth, source.depth);
}

void FilterGrowth::pass(const std::vector<plan::Slot>& sources,
                        const std::vector<plan::Slot>& columns) {
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto found = columns_.find(sources[i].id);
    if (found == columns_.end()) continue;
    const Growth source = found->second;
    Growth& growth = columns_[columns[i].id];
    growth = {std::max(growth.operands, source.operands), std::max(growth.depth, source.depth)};
  }
}

void Nesting::end_aggregation(size_t beside) {
  if (++current_.aggregations > kMaxAggregations) {
    fail(ErrorCode::unsupported,
         "aggregations, windows and scalar subqueries nested more than {} deep are not supported: "
         "name the inner queries in one WITH",
         kMaxAggregations);
  }
  current_.aggregations = std::max(current_.aggregations, beside);
}

void Nesting::scan(const std::string& name) {
  Table& table = tables_[name];
  ++table.uses;
  current_.scans += std::max(1.0, table.counts.scans);
  if (table.counts.aggregations <= kMostAggregationsInlined)
    current_.aggregations = std::max(current_.aggregations, table.counts.aggregations);
}

bool Nesting::must_materialize(const std::string& name) const {
  const Table& table = tables_.at(name);
  return table.counts.aggregations > kMostAggregationsInlined ||
         (table.uses > 1 && table.counts.scans > kMostScansCopied);
}

void JoinKeys::add(const plan::Expr& condition) {
  if (is(condition, plan::Op::and_)) {
    for (const plan::Expr& part : condition->arguments) add(part);
  }
  if (!is(condition, plan::Op::equal)) return;
  const auto* left = condition->arguments[0]->as<plan::Slot>();
  const auto* right = condition->arguments[1]->as<plan::Slot>();
  if (left == nullptr || right == nullptr) return;
  const auto equals_of = [&](int id) {
    auto& equals = equals_[id];
    if (!equals) equals = std::make_shared<std::vector<int>>(1, id);
    return equals;
  };
  const auto kept = equals_of(left->id);
  const auto merged = equals_of(right->id);
  if (kept == merged) return;
  for (const int id : *merged) {
    kept->push_back(id);
    equals_[id] = kept;
  }
  if (kept->size() > kMaxEqualKeys) {
    fail(ErrorCode::unsupported, "inner joins of more than {} tables on one key are not supported",
         kMaxEqualKeys);
  }
}

}  // namespace skep::duck
