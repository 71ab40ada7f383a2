#include "query/typing/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/utf8.h"
#include "function/cast/cast.h"
#include "function/registry.h"
#include "function/syntax/kernels.h"
#include "query/typing/forms.h"
#include "query/typing/hidden_values.h"

namespace skep::plan {
namespace {

/// Digits before the point that always suffice.
int whole_digits(const Type& type) {
  switch (type.kind()) {
    case TypeKind::tinyint: return 3;
    case TypeKind::smallint: return 5;
    case TypeKind::int_: return 10;
    case TypeKind::bigint: return 19;
    default: return type.precision() - type.scale();
  }
}

/// A call that fails is left to fail when it runs, since CASE may never reach it.
std::optional<Value> try_to_fold(const ScalarFunction& function, const Exprs& arguments) {
  if (function.is_volatile) return std::nullopt;
  std::vector<Value> values;
  for (const Expr& argument : arguments) {
    if (!argument->constant) return std::nullopt;
    values.push_back(*argument->constant);
  }
  try {
    return evaluate(function, values);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

bool widens_exactly(const Type& from, const Type& to) {
  if (from.is(TypeKind::varchar)) {
    return to.is(TypeKind::string) || (to.is(TypeKind::varchar) && to.length() >= from.length());
  }
  if (from.is(TypeKind::date)) return to.is(TypeKind::timestamp);
  if (to.is(TypeKind::double_)) {
    return from.is(TypeKind::float_) || (from.is_integer() && !from.is(TypeKind::bigint));
  }
  if (to.is(TypeKind::decimal) && (from.is_integer() || from.is(TypeKind::decimal))) {
    return to.scale() >= from.scale() && whole_digits(to) >= whole_digits(from);
  }
  return from.is_integer() && to.is_integer() && to.kind() >= from.kind();
}

Expr computing_once(Exprs arguments, const std::function<Expr(Exprs)>& build) {
  if (std::ranges::none_of(arguments, is_volatile)) return build(std::move(arguments));
  return computing_first(std::move(arguments), build);
}

Expr computing_first(Exprs arguments, const std::function<Expr(Exprs)>& build) {
  std::vector<Field> fields;
  Exprs values;
  for (const Expr& argument : arguments) {
    if (argument->constant) continue;
    fields.push_back({"value" + std::to_string(fields.size()), argument->type});
    values.push_back(argument);
  }
  const Type type = Type::struct_(std::move(fields));
  const Expr all = reference({0, "arguments", type});
  size_t next = 0;
  for (Expr& argument : arguments) {
    if (!argument->constant) argument = make(StructField{next++}, argument->type, {all});
  }
  const Expr result = build(std::move(arguments));
  return make(Op::let, result->type, {all, make(Op::row, type, std::move(values)), result});
}

Builder::Builder(const Environment& environment)
    : environment_(environment),
      folds_constants_(flag(environment.settings, "hive.optimize.constant.propagation", true)) {}

Expr Builder::cast(const Expr& operand, const Type& type) const {
  if (operand->type == type) return operand;
  if (!operand->constant && widens_exactly(operand->type, type)) {
    return make(Op::widen, type, {operand});
  }
  ScalarFunction function = bind_cast(operand->type, type, environment_);
  function.parameters = {operand->type};
  return apply("cast", std::move(function), {operand});
}

Expr Builder::call(const std::string& name, Exprs arguments) const {
  const FunctionDefinition* definition = find_function(name);
  if (definition == nullptr) fail(ErrorCode::not_found, "function {} does not exist", name);
  for (Expr& argument : arguments) argument = as_seen_by(name, argument);
  const Call site = describe(name, arguments);
  check_call(*definition, site);
  if (const auto* bind = std::get_if<ScalarBinder>(&definition->implementation)) {
    return apply(name, (*bind)(site), std::move(arguments));
  }
  if (const Form form = find_form(name)) return form(*this, site, std::move(arguments));
  if (std::holds_alternative<Generator>(definition->implementation)) {
    site.reject("a table function must be the whole select list, or be in a LATERAL VIEW");
  }
  site.reject("it needs an OVER clause");
}

Expr Builder::apply(std::string name, ScalarFunction function, Exprs arguments) const {
  arguments = cast_each(std::move(arguments), function.parameters);
  Type type = function.result;
  std::optional<Value> value = try_to_fold(function, arguments);
  if (value && (folds_constants_ || arguments.empty()) && !hides_value(name, type, arguments))
    return literal(type, *std::move(value));
  return std::make_shared<const Expression>(
      Scalar{std::move(name), std::make_shared<const ScalarFunction>(std::move(function))},
      std::move(type), std::move(arguments), std::move(value));
}

Expr Builder::member(const Expr& object, std::string_view name) const {
  const bool of_each = object->type.is(TypeKind::array);
  const Type& holder = of_each ? object->type.child(0) : object->type;
  if (!holder.is(TypeKind::struct_)) {
    fail(ErrorCode::invalid, "cannot take the field {} of {}: it is not a struct", name,
         object->type);
  }
  const auto fields = holder.children();
  const auto is_named = [&](const Field& field) { return equals_ignoring_case(field.name, name); };
  const auto found = std::ranges::find_if(fields, is_named);
  if (found == fields.end()) fail(ErrorCode::invalid, "{} has no field {}", holder, name);
  // Of namesakes in ASCII, Hive takes the first.
  if (!utf8::is_ascii(name) && std::ranges::count_if(fields, is_named) > 1)
    fail(ErrorCode::invalid, "the field {} of {} is ambiguous", name, holder);
  const size_t index = found - fields.begin();
  if (of_each) return apply("." + found->name, field_of_each(object->type, index), {object});
  if (object->constant) {
    const Value& whole = *object->constant;
    return literal(found->type, whole.is_null() ? whole : whole.items()[index]);
  }
  return make(StructField{index}, found->type, {object});
}

Expr Builder::condition(const Expr& operand, std::string_view where) const {
  if (!operand->type.is(TypeKind::boolean) && !operand->type.is(TypeKind::void_)) {
    fail(ErrorCode::invalid, "{} needs a boolean, not {}", where, operand->type);
  }
  return cast(operand, TypeKind::boolean);
}

Call Builder::describe(std::string name, const Exprs& arguments) const {
  Call site{std::move(name), {}, environment_};
  for (const Expr& argument : arguments) {
    site.arguments.push_back({argument->type, argument->constant});
  }
  return site;
}

Exprs Builder::cast_each(Exprs arguments, const std::vector<Type>& types) const {
  if (arguments.size() != types.size()) {
    throw InternalError("a function's parameters do not match its arguments in number");
  }
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = cast(arguments[i], types[i]);
  return arguments;
}

}  // namespace skep::plan
