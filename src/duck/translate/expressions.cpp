#include <duckdb/parser/expression/between_expression.hpp>
#include <duckdb/parser/expression/case_expression.hpp>
#include <duckdb/parser/expression/cast_expression.hpp>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/comparison_expression.hpp>
#include <duckdb/parser/expression/conjunction_expression.hpp>
#include <duckdb/parser/expression/constant_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>
#include <duckdb/parser/expression/lambda_expression.hpp>
#include <duckdb/parser/expression/operator_expression.hpp>
#include <duckdb/parser/expression/subquery_expression.hpp>

#include "base/error.h"
#include "duck/call/adaptors.h"
#include "duck/statement_state.h"
#include "duck/translate/translator.h"
#include "duck/types.h"
#include "model/nested_types.h"

namespace skep::duck {
namespace {

using duckdb::ExpressionType;
using duckdb::make_uniq;
using plan::Op;

ExpressionType type_of(Op op) {
  switch (op) {
    case Op::and_: return ExpressionType::CONJUNCTION_AND;
    case Op::or_: return ExpressionType::CONJUNCTION_OR;
    case Op::not_: return ExpressionType::OPERATOR_NOT;
    case Op::equal: return ExpressionType::COMPARE_EQUAL;
    case Op::not_equal: return ExpressionType::COMPARE_NOTEQUAL;
    case Op::less: return ExpressionType::COMPARE_LESSTHAN;
    case Op::less_or_equal: return ExpressionType::COMPARE_LESSTHANOREQUALTO;
    case Op::greater: return ExpressionType::COMPARE_GREATERTHAN;
    case Op::greater_or_equal: return ExpressionType::COMPARE_GREATERTHANOREQUALTO;
    case Op::same: return ExpressionType::COMPARE_NOT_DISTINCT_FROM;
    case Op::is_null: return ExpressionType::OPERATOR_IS_NULL;
    case Op::is_not_null: return ExpressionType::OPERATOR_IS_NOT_NULL;
    case Op::in: return ExpressionType::COMPARE_IN;
    case Op::coalesce: return ExpressionType::OPERATOR_COALESCE;
    default: throw InternalError("this operation has a node of its own");
  }
}

Parsed between(ParsedList operands) {
  return make_uniq<duckdb::BetweenExpression>(std::move(operands[0]), std::move(operands[1]),
                                              std::move(operands[2]));
}

/// DuckDB has no BETWEEN for nested values, and yet its optimizer makes one of two bounds that it
/// finds in a filter.
bool orders_nested_values(const plan::Expression& whole) {
  constexpr Op kOrders[] = {Op::less, Op::less_or_equal, Op::greater, Op::greater_or_equal,
                            Op::between};
  const auto* op = whole.as<Op>();
  return op != nullptr && std::ranges::count(kOrders, *op) > 0 &&
         whole.arguments[0]->type.is_nested();
}

Parsed hidden_from_optimizer(Parsed condition) {
  return make_uniq<duckdb::OperatorExpression>(type_of(Op::coalesce), std::move(condition),
                                               constant(duckdb::Value()));
}

/// The engine's rewriting takes quadratic time in the terms of an OR. So a very long one goes in
/// groups, each behind two casts that keep it from being joined to the others again.
Parsed conjunction(Op op, ParsedList terms) {
  constexpr size_t kMostTerms = 1000;
  constexpr size_t kGroupSize = 64;
  if (op == Op::and_ || terms.size() <= kMostTerms)
    return make_uniq<duckdb::ConjunctionExpression>(type_of(op), std::move(terms));
  ParsedList groups;
  for (size_t first = 0; first < terms.size(); first += kGroupSize) {
    ParsedList group;
    for (size_t i = first; i < std::min(first + kGroupSize, terms.size()); ++i)
      group.push_back(std::move(terms[i]));
    Parsed any = group.size() == 1 ? std::move(group[0]) : conjunction(op, std::move(group));
    groups.push_back(cast(cast(std::move(any), Type(TypeKind::tinyint)), Type(TypeKind::boolean)));
  }
  return conjunction(op, std::move(groups));
}

}  // namespace

std::string column_name(const plan::Slot& slot) {
  return slot.name + "#" + std::to_string(slot.id);
}

Parsed column(const plan::Slot& slot) {
  return make_uniq<duckdb::ColumnRefExpression>(column_name(slot));
}

Parsed constant(duckdb::Value value) {
  return make_uniq<duckdb::ConstantExpression>(std::move(value));
}

Parsed cast(Parsed operand, const Type& type) {
  return make_uniq<duckdb::CastExpression>(to_duck(type), std::move(operand));
}

Parsed call(const std::string& name, ParsedList arguments) {
  return make_uniq<duckdb::FunctionExpression>(SYSTEM_CATALOG, DEFAULT_SCHEMA, name,
                                               std::move(arguments));
}

Parsed when(ParsedList parts) {
  auto result = make_uniq<duckdb::CaseExpression>();
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    result->case_checks.push_back({std::move(parts[i]), std::move(parts[i + 1])});
  }
  result->else_expr = std::move(parts.back());
  return result;
}

Parsed is_null(Parsed operand) {
  return make_uniq<duckdb::OperatorExpression>(type_of(Op::is_null), std::move(operand));
}

Parsed field(Parsed object, size_t index) {
  return call(
      "struct_extract_at",
      list_of(std::move(object), constant(duckdb::Value::BIGINT(static_cast<int64_t>(index) + 1))));
}

Parsed transform(Parsed list, const plan::Slot& item, Parsed result) {
  Parsed lambda = make_uniq<duckdb::LambdaExpression>(
      duckdb::vector<std::string>{column_name(item)}, std::move(result));
  return call("list_transform", list_of(std::move(list), std::move(lambda)));
}

Parsed Translator::expression(const plan::Expr& expression) {
  const plan::Expression& whole = *expression;
  if (whole.as<plan::Literal>() != nullptr) return literal(whole.type, *whole.constant);
  if (const auto* slot = whole.as<plan::Slot>()) return column(*slot);
  if (orders_nested_values(whole)) return hidden_from_optimizer(operation(*whole.as<Op>(), whole));
  if (const auto* op = whole.as<Op>()) return operation(*op, whole);
  if (const auto* function = whole.as<plan::Scalar>()) return scalar(*function, whole.arguments);
  if (const auto* inner = whole.as<plan::Subquery>()) return subquery(*inner, whole.arguments);
  if (const auto* over = whole.as<plan::Window>()) return window(*over, whole);
  ParsedList arguments = expressions(whole.arguments);
  if (const auto* member = whole.as<plan::StructField>())
    return field(std::move(arguments[0]), member->index);
  if (const auto* function = whole.as<plan::EngineScalar>())
    return cast(call(function->name, std::move(arguments)), whole.type);
  throw InternalError("an aggregate was left in an expression");
}

Parsed Translator::condition(const plan::Expr& expression) {
  const auto* op = expression->as<Op>();
  if (op != nullptr && *op == Op::between && !orders_nested_values(*expression)) {
    return between(expressions(expression->arguments));
  }
  if (op == nullptr || (*op != Op::and_ && *op != Op::or_)) return this->expression(expression);
  ParsedList parts;
  for (const plan::Expr& part : expression->arguments) parts.push_back(condition(part));
  return conjunction(*op, std::move(parts));
}

ParsedList Translator::expressions(std::span<const plan::Expr> list) {
  ParsedList result;
  deepest_ = std::max(deepest_, ++depth_);
  for (const plan::Expr& item : list) result.push_back(expression(item));
  --depth_;
  return result;
}

Parsed Translator::pinned(const plan::Expr& value) {
  const auto fill = [](Arguments, size_t rows, Column& result) {
    for (size_t row = 0; row < rows; ++row) result.set_value(row, Value(true));
  };
  const plan::Scalar always{"pin", std::make_shared<const ScalarFunction>(ScalarFunction{
                                       {}, TypeKind::boolean, fill, /*is_volatile=*/true})};
  return when(list_of(scalar(always, {}), expression(value), literal(value->type, Value())));
}

Parsed Translator::literal(const Type& type, const Value& value) {
  if (value.is_null()) return cast(constant(duckdb::Value()), type);
  if (!holds(type, TypeKind::map)) return constant(to_duck(type, value));
  // DuckDB's constants cannot hold a map with a NULL key, though its vectors can.
  const auto fill = [value](Arguments, size_t rows, Column& result) {
    for (size_t row = 0; row < rows; ++row) result.set_value(row, value);
  };
  declare_scalar_adaptor(context_, "hive_constant");
  const int64_t number = StatementState::of(context_).add(
      std::make_shared<const ScalarFunction>(ScalarFunction{{}, type, fill}));
  return call("hive_constant", list_of(constant(duckdb::Value::BIGINT(number))));
}

Parsed Translator::operation(Op op, const plan::Expression& whole) {
  ParsedList operands = expressions(whole.arguments);
  switch (op) {
    case Op::widen: return cast(std::move(operands[0]), whole.type);
    case Op::when: return when(std::move(operands));
    case Op::row: return cast(call("row", std::move(operands)), whole.type);
    case Op::let: {
      Parsed results = transform(call("list_value", list_of(std::move(operands[1]))),
                                 *whole.arguments[0]->as<plan::Slot>(), std::move(operands[2]));
      return call("list_extract", list_of(std::move(results), constant(duckdb::Value::BIGINT(1))));
    }
    case Op::and_:
    case Op::or_: return conjunction(op, std::move(operands));
    case Op::not_:
    case Op::is_null:
    case Op::is_not_null:
    case Op::in:
    case Op::coalesce:
      return make_uniq<duckdb::OperatorExpression>(type_of(op), std::move(operands));
    case Op::between: {
      const plan::Expr& low = whole.arguments[1];
      if (low->constant && !low->constant->is_null()) return between(std::move(operands));
      return when(list_of(is_null(expression(low)), literal(TypeKind::boolean, Value()),
                          between(std::move(operands))));
    }
    default:
      return make_uniq<duckdb::ComparisonExpression>(type_of(op), std::move(operands[0]),
                                                     std::move(operands[1]));
  }
}

Parsed Translator::scalar(const plan::Scalar& scalar, const plan::Exprs& arguments) {
  const std::string name = "hive_" + scalar.name;
  const auto [entry, is_new] =
      numbers_.try_emplace(signature(name, arguments, scalar.function->result));
  if (is_new) {
    declare_scalar_adaptor(context_, name);
    entry->second = StatementState::of(context_).add(scalar.function);
  }
  ParsedList list = expressions(arguments);
  list.insert(list.begin(), constant(duckdb::Value::BIGINT(entry->second)));
  return call(name, std::move(list));
}

Parsed Translator::subquery(const plan::Subquery& subquery, const plan::Exprs& arguments) {
  using Kind = plan::Subquery::Kind;
  auto result = make_uniq<duckdb::SubqueryExpression>();
  const auto translate = [&] { return query(*subquery.query); };
  const bool is_aggregated = subquery.kind == Kind::scalar && subquery.outer_slots.empty();
  result->subquery = statement(is_aggregated ? nesting_.aggregation(translate) : translate());
  result->subquery_type =
      subquery.kind == Kind::scalar ? duckdb::SubqueryType::SCALAR : duckdb::SubqueryType::EXISTS;
  if (subquery.kind == Kind::any) {
    result->subquery_type = duckdb::SubqueryType::ANY;
    result->comparison_type = type_of(subquery.comparison);
    result->child =
        arguments.size() == 1 ? expression(arguments[0]) : call("row", expressions(arguments));
  }
  return result;
}

Translator::Signature Translator::signature(const std::string& name,
                                            std::span<const plan::Expr> arguments,
                                            const Type& result) {
  Signature signature{name + " " + result.to_string(), {}};
  for (const plan::Expr& argument : arguments) {
    signature.first += " " + argument->type.to_string();
    signature.second.push_back(argument->constant);
  }
  return signature;
}

}  // namespace skep::duck
