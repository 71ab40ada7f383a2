// The translation's parts. Each column is known by its slot's id, so no name is ever ambiguous.
#pragma once

#include <duckdb/parser/parsed_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/result_modifier.hpp>
#include <map>

#include "duck/translate/planning_cost.h"
#include "duck/translate/translate.h"

namespace skep::duck {

using Parsed = duckdb::unique_ptr<duckdb::ParsedExpression>;
using ParsedList = duckdb::vector<Parsed>;
using SelectPtr = duckdb::unique_ptr<duckdb::SelectNode>;
using QueryNodePtr = duckdb::unique_ptr<duckdb::QueryNode>;

std::string column_name(const plan::Slot& slot);
Parsed column(const plan::Slot& slot);
Parsed constant(duckdb::Value value);
Parsed cast(Parsed operand, const Type& type);
Parsed call(const std::string& name, ParsedList arguments);
/// Conditions and values in turn, then the value for ELSE.
Parsed when(ParsedList parts);
Parsed is_null(Parsed operand);
Parsed field(Parsed object, size_t index);
/// The list of `result` for each `item` of `list`.
Parsed transform(Parsed list, const plan::Slot& item, Parsed result);
duckdb::OrderByNode order_by(Parsed key, const Type& type, plan::Direction direction);
duckdb::unique_ptr<duckdb::SelectStatement> statement(QueryNodePtr node);

template <class... Items>
ParsedList list_of(Items... items) {
  ParsedList list;
  (list.push_back(std::move(items)), ...);
  return list;
}

class Translator {
 public:
  explicit Translator(duckdb::ClientContext& context) : context_(context) {}

  // relations.cpp

  /// A query that gives the relation's columns in order.
  QueryNodePtr query(const plan::Relation& relation);
  /// A SELECT with no select list yet, in which the relation's columns can be named.
  SelectPtr select_from(const plan::Relation& relation);

  // expressions.cpp

  Parsed expression(const plan::Expr& expression);
  /// For WHERE and ON, where NULL and false are alike.
  Parsed condition(const plan::Expr& expression);

  /// How deeply the expressions so far were nested.
  size_t deepest() const { return deepest_; }

 private:
  SelectPtr filtered(const plan::Filter& filter);
  duckdb::unique_ptr<duckdb::TableRef> table(const plan::Relation& relation);
  duckdb::unique_ptr<duckdb::TableRef> derived(QueryNodePtr node);
  duckdb::unique_ptr<duckdb::TableRef> named(duckdb::unique_ptr<duckdb::TableRef> table,
                                             const std::vector<plan::Slot>& columns);
  duckdb::unique_ptr<duckdb::TableRef> join(const plan::Join& join);
  duckdb::unique_ptr<duckdb::TableRef> values(const plan::Values& values,
                                              const std::vector<plan::Slot>& columns);
  SelectPtr select_over(QueryNodePtr node, const std::vector<plan::Slot>& kept);
  QueryNodePtr group(const plan::Group& group, const std::vector<plan::Slot>& columns);
  QueryNodePtr generate(const plan::Generate& generate, const std::vector<plan::Slot>& columns);
  QueryNodePtr project(const plan::Project& project, const std::vector<plan::Slot>& columns);
  QueryNodePtr with(const plan::With& with, const std::vector<plan::Slot>& columns);
  QueryNodePtr combine(ast::SetOperation::Kind kind, bool all,
                       std::span<const plan::RelationPtr> operands);

  ParsedList expressions(std::span<const plan::Expr> list);
  /// The same value, in a form that the engine moves no filter past.
  Parsed pinned(const plan::Expr& value);
  Parsed literal(const Type& type, const Value& value);
  Parsed operation(plan::Op op, const plan::Expression& whole);
  Parsed scalar(const plan::Scalar& scalar, const plan::Exprs& arguments);
  Parsed subquery(const plan::Subquery& subquery, const plan::Exprs& arguments);

  // aggregates.cpp

  struct AggregateCall {
    std::string name;
    ParsedList arguments;
    Parsed filter;
  };
  AggregateCall aggregate_call(const plan::Aggregate& aggregate,
                               std::span<const plan::Expr> arguments);
  Parsed aggregate(const plan::Expression& whole, const std::optional<plan::Slot>& row_order);
  Parsed window(const plan::Window& window, const plan::Expression& whole);

  /// The same bound function always gets the same number, so that the engine can see that two
  /// calls are equal. A function is bound by its name, its types and its constant arguments.
  using Signature = std::pair<std::string, std::vector<std::optional<Value>>>;
  static Signature signature(const std::string& name, std::span<const plan::Expr> arguments,
                             const Type& result);

  duckdb::ClientContext& context_;
  std::map<Signature, int64_t> numbers_;
  FilterGrowth filter_growth_;
  Nesting nesting_;
  JoinKeys join_keys_;
  int last_alias_ = 0;
  size_t depth_ = 0;
  size_t deepest_ = 0;
};

}  // namespace skep::duck
