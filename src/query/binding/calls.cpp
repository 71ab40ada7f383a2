// Calls: of scalar functions, aggregates, table functions, macros and the engine's own functions.
#include <algorithm>

#include "base/suggest.h"
#include "function/names.h"
#include "function/registry.h"
#include "query/binding/expression_binder.h"
#include "query/foreign/dialect.h"
#include "query/typing/forms.h"

namespace skep::plan {
namespace {

constexpr size_t kMaxMacroDepth = 100;

bool is_count_star(const ast::Call& call) {
  return call.name == "count" && !call.distinct &&
         (call.arguments.empty() ||
          (call.arguments.size() == 1 && call.arguments[0]->as<ast::Star>() != nullptr));
}

void reject_aggregate_clauses(const ast::Call& call) {
  if (call.distinct || call.filter || call.over || !call.within_group.empty() ||
      call.ignore_nulls) {
    fail(ErrorCode::invalid, "{} is not an aggregate or a window function", call.name);
  }
}

/// `count(a, b)` counts the rows in which neither is NULL.
Expr row_unless_any_null(const Builder& build, const Exprs& values) {
  Exprs tests;
  for (const Expr& value : values) tests.push_back(predicate(Op::is_not_null, {value}));
  return build.call("when", {connect(Op::and_, std::move(tests)), build.call("struct", values)});
}

}  // namespace

Expr ExpressionBinder::bind_node(const ast::Call& node) const {
  if (node.name == "grouping" || node.name == "grouping__id") {
    return make(Grouping{}, TypeKind::bigint, without_preferred_aliases().bind_arguments(node));
  }
  if (is_window_function(node.name)) return bind_window_function(node);
  if (place_.dialect != Dialect::hive) return bind_foreign_call(node);
  const Macros& macros = place_.macros != nullptr ? *place_.macros : place_.analysis.context.macros;
  if (const auto macro = macros.find(node.name); macro != macros.end()) {
    return expand_macro(node, macro->second);
  }
  const FunctionDefinition* definition = find_function(node.name);
  if (definition == nullptr) return bind_engine_function(node);
  if (std::holds_alternative<AggregateBinder>(definition->implementation)) {
    return bind_aggregate(node, *definition);
  }
  Expr bound = build_.call(node.name, bind_arguments(node));
  reject_aggregate_clauses(node);
  return bound;
}

Expr ExpressionBinder::bind_foreign_call(const ast::Call& call) const {
  const Foreign foreign{place_.dialect, build_};
  ast::Call aggregate = call;
  aggregate.name = foreign.aggregate_name(call.name);
  if (!aggregate.name.empty()) return bind_aggregate(aggregate, *find_function(aggregate.name));
  Expr bound = foreign.call(call.name, bind_arguments(call));
  reject_aggregate_clauses(call);
  return bound;
}

Expr ExpressionBinder::bind_generator(const ast::Expression& expression) const {
  const auto* call = expression.as<ast::Call>();
  const FunctionDefinition* definition = call == nullptr ? nullptr : find_function(call->name);
  const auto* generator =
      definition == nullptr ? nullptr : std::get_if<Generator>(&definition->implementation);
  if (generator == nullptr) return nullptr;
  return place_.at(expression.span, [&] {
    reject_aggregate_clauses(*call);
    Exprs arguments = bind_arguments(*call);
    if (place_.dialect != Dialect::hive && call->name.ends_with("_tuple"))
      Foreign{place_.dialect, build_}.refuse(call->name, arguments);
    const Call site = build_.describe(call->name, arguments);
    check_call(*definition, site);
    return build_.apply(call->name, generator->bind(site), std::move(arguments));
  });
}

Exprs ExpressionBinder::bind_arguments(const ast::Call& call) const {
  Exprs arguments;
  for (const ast::ExpressionPtr& argument : call.arguments) {
    if (argument->as<ast::Star>() == nullptr) {
      arguments.push_back(bind(*argument));
    } else {
      for (const ScopeColumn& column : expand_star(*argument)) arguments.push_back(column.value);
    }
  }
  return arguments;
}

Expr ExpressionBinder::bind_aggregate(const ast::Call& call,
                                      const FunctionDefinition& definition) const {
  if (is_count_star(call)) return finish_aggregate(call, {"count", {{}, TypeKind::bigint}}, {});
  const ExpressionBinder inside = inside_of(call);
  Exprs arguments = inside.bind_arguments(call);
  if (place_.dialect != Dialect::hive)
    Foreign{place_.dialect, build_}.check_aggregate(call.name, arguments);
  if (call.name == "count" && arguments.size() > 1)
    arguments = {row_unless_any_null(build_, arguments)};
  if (!call.within_group.empty()) {
    if (!call.name.starts_with("percentile_") || call.name == "percentile_approx" ||
        call.within_group.size() > 1) {
      fail(ErrorCode::invalid,
           "WITHIN GROUP takes one key, for percentile_cont or percentile_disc");
    }
    arguments.insert(arguments.begin(), inside.bind(*call.within_group[0].expression));
    if (call.within_group[0].descending)
      arguments.push_back(literal(TypeKind::boolean, Value(true)));
  }
  const Call site = build_.describe(call.name, arguments);
  check_call(definition, site);
  AggregateFunction function = std::get<AggregateBinder>(definition.implementation)(site);
  arguments = build_.cast_each(std::move(arguments), function.parameters);
  return finish_aggregate(call, {call.name, std::move(function)}, std::move(arguments));
}

Expr ExpressionBinder::bind_engine_function(const ast::Call& call) const {
  const auto& probe = place_.analysis.context.probe_engine_function;
  Exprs arguments = without_preferred_aliases().bind_arguments(call);
  const auto found = probe ? probe(build_.describe(call.name, arguments)) : std::nullopt;
  if (!found) {
    throw with_suggestion(error(ErrorCode::not_found, "function {} does not exist", call.name),
                          call.name, built_in_function_names())
        .with("note",
              "Java UDFs need a JVM, so skep cannot run them; SHOW FUNCTIONS lists the rest");
  }
  if (found->is_aggregate) {
    return finish_aggregate(call, {call.name, {{}, found->result, nullptr, true}},
                            std::move(arguments));
  }
  reject_aggregate_clauses(call);
  if (aliases_ != nullptr && prefers_aliases_) arguments = bind_arguments(call);
  return make(EngineScalar{call.name}, found->result, std::move(arguments));
}

Expr ExpressionBinder::finish_aggregate(const ast::Call& call, Aggregate aggregate,
                                        Exprs arguments) const {
  if (call.ignore_nulls) fail(ErrorCode::invalid, "{} takes no IGNORE or RESPECT NULLS", call.name);
  aggregate.distinct = call.distinct;
  aggregate.has_filter = call.filter != nullptr;
  if (call.filter) {
    arguments.push_back(build_.condition(without_preferred_aliases().bind(*call.filter), "FILTER"));
  }
  Type type = aggregate.function.result;
  if (call.over)
    return bind_over(*call.over, {std::move(aggregate)}, std::move(type), std::move(arguments));
  if (std::ranges::any_of(arguments, has_aggregate) || std::ranges::any_of(arguments, has_window)) {
    fail(ErrorCode::invalid, "{} cannot hold another aggregate or a window function", call.name);
  }
  return hand_out_if_outer(make(std::move(aggregate), std::move(type), std::move(arguments)));
}

Expr ExpressionBinder::expand_macro(const ast::Call& call, const Macro& macro) const {
  reject_aggregate_clauses(call);
  if (place_.edits != nullptr) {
    fail(ErrorCode::invalid, "a view cannot use the macro {}, which ends with this session",
         call.name);
  }
  const Exprs arguments = bind_arguments(call);
  const Call site = build_.describe(call.name, arguments);
  if (arguments.size() != macro.parameters.size())
    site.reject("wrong number of arguments for the macro");
  if (place_.macro_depth == kMaxMacroDepth) {
    fail(ErrorCode::unsupported, "macros are nested more than {} deep", kMaxMacroDepth);
  }
  const Place inside{.analysis = place_.analysis,
                     .database = place_.database,
                     .macros = macro.earlier.get(),
                     .macro_depth = place_.macro_depth + 1,
                     .catalog = place_.catalog};
  return computing_once(arguments, [&](const Exprs& values) {
    Scope parameters;
    for (size_t i = 0; i < values.size(); ++i) {
      const Field& parameter = macro.parameters[i];
      parameters.columns.push_back(
          {"", "", to_lower(parameter.name), build_.cast(values[i], parameter.type)});
    }
    return ExpressionBinder(inside, parameters).bind(*macro.body);
  });
}

}  // namespace skep::plan
