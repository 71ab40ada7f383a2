#include "query/binding/expression_binder.h"

#include <algorithm>

#include "base/suggest.h"
#include "base/utf8.h"
#include "query/foreign/dialect.h"

namespace skep::plan {
namespace {

/// The names in `a.b.c`, or none if it is anything more than names.
std::vector<std::string> dotted_names(const ast::Expression& expression) {
  if (const auto* name = expression.as<ast::Name>()) return {name->name};
  const auto* member = expression.as<ast::Member>();
  if (member == nullptr) return {};
  std::vector<std::string> names = dotted_names(*member->object);
  if (!names.empty()) names.push_back(member->name);
  return names;
}

Error with_names_like(const Error& absent, const std::string& name, const Scope& scope) {
  std::vector<std::string> names(scope.columns.size());
  std::ranges::transform(scope.columns, names.begin(), &ScopeColumn::name);
  return with_suggestion(absent, name, names).with("columns", scope.suggest(name));
}

}  // namespace

Expr ExpressionBinder::bind(const ast::Expression& expression) const {
  Limits& limits = place_.analysis.limits;
  return place_.at(expression.span, [&] {
    return limits.descend(place_.text, [&] {
      if (Expr key = as_group_key(expression)) return key;
      return limits.checked(
          std::visit([&](const auto& node) { return bind_node(node); }, expression.node));
    });
  });
}

Expr ExpressionBinder::bind_per_row(const ast::Expression& expression,
                                    std::string_view clause) const {
  return place_.at(expression.span, [&] {
    Expr bound = bind(expression);
    if (has_window(bound)) fail(ErrorCode::invalid, "{} cannot hold a window function", clause);
    if (has_aggregate(bound)) fail(ErrorCode::invalid, "{} cannot hold an aggregate", clause);
    return bound;
  });
}

Expr ExpressionBinder::bind_condition(const ast::Expression& expression,
                                      std::string_view clause) const {
  return place_.at(expression.span,
                   [&] { return build_.condition(bind_per_row(expression, clause), clause); });
}

std::vector<ScopeColumn> ExpressionBinder::expand_star(const ast::Expression& star) const {
  const auto& qualifier = star.as<ast::Star>()->qualifier;
  std::vector<ScopeColumn> columns =
      place_.at(star.span, [&] { return scope_.expand_star(qualifier); });
  spell_out(star.span, columns);
  return columns;
}

void ExpressionBinder::spell_out(ast::Span span, const std::vector<ScopeColumn>& columns) const {
  if (place_.edits == nullptr) return;
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const ScopeColumn& column : columns) {
    names.push_back((column.table.empty() ? "" : quote_name(column.table) + ".") +
                    quote_name(column.name));
  }
  place_.edits->push_back({span, " " + join(names, ", ") + " "});
}

Expr ExpressionBinder::bind_node(const ast::Literal& node) const {
  if (node.type.is(TypeKind::void_)) return null_literal();
  if (node.type.is(TypeKind::binary)) return literal(node.type, Value(node.text));
  const Expr value = build_.cast(string_literal(utf8::repair(node.text)), node.type);
  if (!value->constant || value->constant->is_null()) {
    fail(ErrorCode::invalid, "'{}' is not a valid {}", node.text, node.type);
  }
  return literal(node.type, *value->constant);
}

Expr ExpressionBinder::find_name(const std::string& name) const {
  Expr found;
  if (aliases_ != nullptr && prefers_aliases_) found = aliases_->preferred.find({}, name);
  if (!found) found = scope_.find({}, name);
  if (!found && aliases_ != nullptr) found = aliases_->fallback.find({}, name);
  return found;
}

Expr ExpressionBinder::bind_node(const ast::Name& node) const {
  if (Expr found = find_name(node.name)) return found;
  if (node.name == "row__id") {
    fail(ErrorCode::not_found, "only a full transactional table, named in FROM, has ROW__ID");
  }
  for (const std::string_view name :
       {"block__offset__inside__file", "row__offset__inside__block"}) {
    if (node.name == name)
      fail(ErrorCode::unsupported, "the virtual column {} is not supported", to_upper(name));
  }
  throw with_names_like(error(ErrorCode::not_found, "column {} does not exist", node.name),
                        node.name, scope_);
}

Expr ExpressionBinder::bind_node(const ast::Member& node) const {
  const std::vector<std::string> qualifier = dotted_names(*node.object);
  if (!qualifier.empty()) {
    if (Expr column = scope_.find(qualifier, node.name)) return column;
  }
  if (qualifier.size() == 1 && qualifier[0] != "row__id") {
    if (const Expr object = find_name(qualifier[0])) return build_.member(object, node.name);
    if (!scope_.has_table(qualifier[0])) {
      fail(ErrorCode::not_found, "no table or column named {} can be used here", qualifier[0]);
    }
    throw with_names_like(
        error(ErrorCode::not_found, "column {}.{} does not exist", qualifier[0], node.name),
        node.name, scope_);
  }
  return build_.member(bind(*node.object), node.name);
}

Expr ExpressionBinder::bind_node(const ast::Star& /*node*/) const {
  fail(ErrorCode::invalid, "* can only be a select item or a function's argument");
}

Expr ExpressionBinder::bind_node(const ast::Cast& node) const {
  const Expr operand = bind(*node.operand);
  if (place_.dialect != Dialect::hive)
    return Foreign{place_.dialect, build_}.cast(operand, node.type);
  return build_.cast(operand, node.type);
}

/// In `SELECT n + 1 AS n ... GROUP BY n + 1 ORDER BY n + 1`, the last `n` is not the alias.
Expr ExpressionBinder::as_group_key(const ast::Expression& expression) const {
  if (aliases_ == nullptr || !prefers_aliases_ || aliases_->group_keys.empty() ||
      (expression.as<ast::Call>() == nullptr && expression.as<ast::Cast>() == nullptr)) {
    return nullptr;
  }
  try {
    const Expr plain = ExpressionBinder(place_, scope_, windows_).bind(expression);
    const auto matches = [&](const Expr& key) { return same(key, plain); };
    return std::ranges::any_of(aliases_->group_keys, matches) ? plain : nullptr;
  } catch (const Error&) {
    return nullptr;  // It needs the aliases, so it is no key.
  }
}

ExpressionBinder ExpressionBinder::without_preferred_aliases() const {
  ExpressionBinder binder = *this;
  binder.prefers_aliases_ = false;
  return binder;
}

}  // namespace skep::plan
