#include "query/binding/select_list.h"

#include <algorithm>
#include <charconv>

namespace skep::plan {
namespace {

std::string column_name(const ast::Expression& expression) {
  if (const auto* name = expression.as<ast::Name>()) return name->name;
  if (const auto* member = expression.as<ast::Member>()) return member->name;
  const auto* call = expression.as<ast::Call>();
  return call != nullptr && call->name == "grouping__id" ? call->name : "";
}

/// The `t` of `t.column`.
std::string table_name(const Scope& scope, const ast::Expression& expression) {
  const auto* member = expression.as<ast::Member>();
  const std::string name = member == nullptr ? "" : column_name(*member->object);
  return scope.has_table(name) ? name : "";
}

/// Hive's names for the items that have no alias.
class DefaultNames {
 public:
  /// `_c` and the item's position; but a cast keeps its column's name if that is still free, and a
  /// window function is named after itself.
  std::string next(const ast::Expression& item, size_t position, const Expr& value,
                   const std::vector<std::string>& earlier) {
    const size_t windows_before = windows_;
    any_part(value, [&](const Expression& part) {
      windows_ += part.as<Window>() != nullptr ? 1 : 0;
      return false;
    });
    if (std::string name = column_name(item); !name.empty()) return name;
    if (const auto* call = item.as<ast::Call>(); call != nullptr && call->over) {
      return call->name + "_window_" + std::to_string(windows_before);
    }
    if (const auto* cast = item.as<ast::Cast>()) {
      const Expr& operand = value->arguments.empty() ? value : value->arguments[0];
      std::string name = operand->as<Slot>() != nullptr ? column_name(*cast->operand) : "";
      if (!name.empty() && std::ranges::count(earlier, name) == 0) return name;
    }
    return "_c" + std::to_string(position);
  }

 private:
  size_t windows_ = 0;
};

/// With `hive.support.quoted.identifiers=none`, a back-quoted name is a pattern for column names.
std::optional<std::vector<ScopeColumn>> expand_pattern(const Place& place, const Scope& scope,
                                                       const ast::Expression& item) {
  const auto& settings = place.analysis.context.environment.settings;
  if (!equals_ignoring_case(find_property(settings, "hive.support.quoted.identifiers").value_or(""),
                            "none")) {
    return std::nullopt;
  }
  const std::string pattern = column_name(item);
  const auto is_plain = [](char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z'); };
  if (std::ranges::all_of(pattern, is_plain)) return std::nullopt;
  std::vector<std::string> qualifier;
  if (const auto* member = item.as<ast::Member>())
    qualifier.push_back(column_name(*member->object));
  std::vector<ScopeColumn> columns = scope.expand_star(qualifier);
  std::erase_if(columns, [&](const ScopeColumn& column) {
    const Exprs arguments{string_literal(column.name), string_literal("(?i)^(?:" + pattern + ")$")};
    return place.analysis.build.call("rlike", arguments)->constant != Value(true);
  });
  if (columns.empty()) fail(ErrorCode::not_found, "no column matches `{}`", pattern);
  ExpressionBinder(place, scope).spell_out(item.span, columns);
  return columns;
}

}  // namespace

Scope SelectList::as_scope() const {
  Scope scope;
  for (size_t i = 0; i < values.size(); ++i) scope.columns.push_back({"", "", names[i], values[i]});
  return scope;
}

Expr SelectList::at_position(const ast::Expression& expression, std::string_view clause) const {
  const auto* number = expression.as<ast::Literal>();
  if (number == nullptr || !number->type.is(TypeKind::int_)) return nullptr;
  size_t position = 0;
  std::from_chars(number->text.data(), number->text.data() + number->text.size(), position);
  if (position < 1 || position > values.size()) {
    fail(ErrorCode::invalid, "{} {} is not a position: the select list has {} column(s)", clause,
         number->text, values.size());
  }
  return values[position - 1];
}

SelectList bind_select_list(const Place& place, const Scope& scope, const ast::Select& select) {
  const ExpressionBinder binder(place, scope, select.windows);
  SelectList list;
  DefaultNames default_names;
  for (const ast::SelectItem& item : select.items) {
    const ast::Expression& expression = *item.expression;
    place.at(expression.span, [&] {
      const auto several = expression.as<ast::Star>() != nullptr
                               ? binder.expand_star(expression)
                               : expand_pattern(place, scope, expression);
      if (several) {
        Limits::check_columns(list.values.size() + several->size());
        for (const ScopeColumn& column : *several) {
          list.values.push_back(column.value);
          list.names.push_back(column.name);
          list.tables.push_back(column.table);
        }
        return;
      }
      const Expr value = binder.bind(expression);
      if (item.aliases.size() > 1)
        fail(ErrorCode::invalid, "only a table function takes several names");
      list.values.push_back(value);
      const std::string name =
          default_names.next(expression, &item - select.items.data(), value, list.names);
      list.names.push_back(item.aliases.empty() ? name : item.aliases[0]);
      list.tables.push_back(item.aliases.empty() ? table_name(scope, expression) : "");
      // Spark has other names for unnamed columns, so a view's text spells Hive's out.
      if (place.edits != nullptr && item.aliases.empty() && column_name(expression).empty()) {
        place.edits->push_back({{item.end, item.end}, " AS " + quote_name(name) + " "});
      }
    });
  }
  return list;
}

}  // namespace skep::plan
