#include "query/binding/limits.h"

#include <algorithm>

#include "base/error.h"

namespace skep::plan {
namespace {

constexpr size_t kMaxDepth = 5000;
constexpr size_t kMaxExtraSteps = 1'000'000;
constexpr size_t kMaxRepeatedOperands = 250'000;
constexpr size_t kMaxViews = 10'000;
constexpr size_t kMaxJoins = 500;
constexpr size_t kMaxBranches = 100'000'000;
constexpr size_t kMaxColumns = 100'000;

void check_depth(size_t depth) {
  if (depth <= kMaxDepth) return;
  fail(ErrorCode::unsupported,
       "a statement more than {} levels deep, with its WITH tables, views, macros and windows "
       "expanded, is not supported",
       kMaxDepth);
}

void count_fields(const Type& type, size_t& count) {
  if (!type.is_nested()) return;
  count += type.children().size();
  if (count > kMaxColumns)
    fail(ErrorCode::unsupported, "a value with more than {} fields is not supported", kMaxColumns);
  for (const Field& field : type.children()) count_fields(field.type, count);
}

}  // namespace

Limits::Level::Level(Limits& limits, std::string_view text) : limits_(limits) {
  // Text that is bound only once takes no more steps than it has bytes.
  limits.longest_text_ = std::max(limits.longest_text_, text.size());
  if (++limits.steps_ > kMaxExtraSteps + limits.longest_text_ + limits.view_text_) {
    fail(ErrorCode::unsupported,
         "a statement that expands by more than {} expressions is not supported", kMaxExtraSteps);
  }
  check_depth(limits.depth_ + 1);
  ++limits.depth_;
}

void Limits::count_view(std::string_view text) {
  view_text_ += text.size();
  if (++views_ > kMaxViews)
    fail(ErrorCode::unsupported, "more than {} uses of views are not supported", kMaxViews);
}

Expr Limits::checked(Expr expression) {
  const Size size = sizes_.of(expression);
  check_depth(size.depth);
  if (size.operands > sizes_.distinct_operands() + kMaxRepeatedOperands) {
    fail(ErrorCode::unsupported,
         "an expression that repeats more than {} operands once it is spelled out is not "
         "supported: compute its inner parts in a subquery",
         kMaxRepeatedOperands);
  }
  size_t fields = 0;
  if (expression->as<Slot>() == nullptr) count_fields(expression->type, fields);
  return expression;
}

RelationPtr Limits::checked(RelationPtr relation) {
  const Size size = sizes_.of(relation);
  check_depth(size.depth);
  if (size.joins > kMaxJoins) {
    fail(ErrorCode::unsupported, "FROM with more than {} joins and lateral views is not supported",
         kMaxJoins);
  }
  if (size.branches > kMaxBranches) {
    fail(ErrorCode::unsupported,
         "UNION ALL of more than {} branches, with its WITH tables expanded, is not supported",
         kMaxBranches);
  }
  return relation;
}

void Limits::check_columns(size_t count) {
  if (count > kMaxColumns)
    fail(ErrorCode::unsupported, "* for more than {} columns is not supported", kMaxColumns);
}

}  // namespace skep::plan
