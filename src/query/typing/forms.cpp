#include "query/typing/forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "function/cast/coercion.h"
#include "query/size.h"

namespace skep::plan {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Expr boolean_literal(bool value) { return literal(TypeKind::boolean, Value(value)); }

Expr bind_comparison(const Builder& builder, const Call& call, Exprs arguments) {
  return compare(builder, comparison_named(call.name), arguments[0], arguments[1]);
}

template <Op op>
Expr bind_logic(const Builder& builder, const Call& call, Exprs arguments) {
  for (Expr& argument : arguments) argument = builder.condition(argument, to_upper(call.name));
  return predicate(op, std::move(arguments));
}

template <Op op>
Expr bind_null_test(const Builder& /*builder*/, const Call& /*call*/, Exprs arguments) {
  return predicate(op, std::move(arguments));
}

template <bool wanted, bool negated>
Expr bind_truth_test(const Builder& builder, const Call& /*call*/, Exprs arguments) {
  Expr operand = arguments[0];
  // Unlike CAST, these tests first make an int of a number, and whole seconds of a timestamp.
  if (operand->type.is(TypeKind::timestamp)) {
    operand = builder.cast(operand, TypeKind::bigint);
  } else if (operand->type.is(TypeKind::bigint) || operand->type.is_floating()) {
    operand = builder.cast(operand, TypeKind::int_);
  }
  const Expr test =
      predicate(Op::same, {builder.cast(operand, TypeKind::boolean), boolean_literal(wanted)});
  return negated ? predicate(Op::not_, {test}) : test;
}

/// Converts the values that a conditional may give to one type, and returns it.
Type unify(const Builder& builder, const Call& call, const std::vector<Expr*>& values) {
  Type common;
  for (const Expr* value : values) {
    const auto both = common_type(common, (*value)->type);
    if (!both) call.reject(fmt::format("{} and {} have no common type", common, (*value)->type));
    common = *both;
  }
  for (Expr* value : values) *value = builder.cast(*value, common);
  return common;
}

/// The values after THEN and ELSE, in a list of (test, value) pairs that starts at `first`.
Type unify_branches(const Builder& builder, const Call& call, Exprs& arguments, size_t first) {
  if ((arguments.size() - first) % 2 == 0) arguments.push_back(null_literal());
  std::vector<Expr*> values;
  for (size_t i = first + 1; i < arguments.size(); i += 2) values.push_back(&arguments[i]);
  values.push_back(&arguments.back());
  return unify(builder, call, values);
}

Expr bind_when(const Builder& builder, const Call& call, Exprs arguments) {
  Type type = unify_branches(builder, call, arguments, 0);
  for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
    arguments[i] = builder.condition(arguments[i], call.name == "if" ? "IF" : "WHEN");
  }
  return make(Op::when, std::move(type), std::move(arguments));
}

/// CASE and NULLIF compare as Java's `==` does, to which NaN equals nothing.
Expr is_match(const Builder& builder, const Expr& subject, const Expr& other, const Type& common) {
  Expr equal = match(builder, Op::equal, {subject, other}, common);
  if (!common.is_floating() ||
      (other->constant && builder.cast(other, common)->constant != Value(kNan)))
    return equal;
  return predicate(Op::and_, {equal, match(builder, Op::not_equal,
                                           {other, literal(common, Value(kNan))}, common)});
}

Expr bind_case(const Builder& builder, const Call& call, Exprs arguments) {
  Exprs matched{arguments[0]};
  for (size_t i = 1; i + 1 < arguments.size(); i += 2) matched.push_back(arguments[i]);
  const Type subject = matching_type(matched);
  for (size_t i = 1; i + 1 < arguments.size(); i += 2) {
    arguments[i] = is_match(builder, arguments[0], arguments[i], subject);
  }
  arguments.erase(arguments.begin());
  return bind_when(builder, call, std::move(arguments));
}

Expr bind_coalesce(const Builder& builder, const Call& call, Exprs arguments) {
  std::vector<Expr*> values;
  for (Expr& argument : arguments) values.push_back(&argument);
  Type type = unify(builder, call, values);
  if (arguments.size() == 1) return arguments[0];
  return make(Op::coalesce, std::move(type), std::move(arguments));
}

/// Hive converts the second argument to the type of the first, even if that loses digits.
Expr bind_nullif(const Builder& builder, const Call& /*call*/, Exprs arguments) {
  const Expr& value = arguments[0];
  const Type& type = value->type;
  const Expr& other = arguments[1];
  const bool is_alike = (type.is_numeric() && other->type.is_numeric()) ||
                        (type.is_text() && other->type.is_text()) ||
                        (type.is_temporal() && other->type.is_temporal());
  Expr equal = is_alike ? is_match(builder, value, builder.cast(other, type), type)
                        : compare(builder, Op::equal, value, other);
  return make(Op::when, type, {equal, null_literal(type), value});
}

/// Whether the arguments already repeat so much that repeating them would soon get out of hand.
bool repeat_much(const Exprs& arguments) {
  constexpr double kMostRepeatedOperands = 128;
  Sizes sizes;
  double operands = 0;
  for (const Expr& argument : arguments) {
    if (!argument->constant) operands += sizes.of(argument).operands;
  }
  return operands > sizes.distinct_operands() + kMostRepeatedOperands;
}

bool may_fail(const Expr& expression) {
  return any_part(expression, [](const Expression& part) {
    const auto* scalar = part.as<Scalar>();
    return part.as<EngineScalar>() != nullptr || (scalar != nullptr && scalar->function->can_fail);
  });
}

/// For the forms that are spelled out, here or by the engine, with an argument in several places.
template <Form form>
Expr bind_repeating(const Builder& builder, const Call& call, Exprs arguments) {
  const auto build = [&](Exprs values) { return form(builder, call, std::move(values)); };
  // CASE repeats only its subject, and must not compute a branch that it does not take.
  const bool is_costly = call.name != "case"
                             ? repeat_much(arguments)
                             : repeat_much({arguments[0]}) &&
                                   std::none_of(arguments.begin() + 1, arguments.end(), may_fail);
  return is_costly ? computing_first(std::move(arguments), build)
                   : computing_once(std::move(arguments), build);
}

constexpr std::pair<std::string_view, Form> kForms[] = {
    {"= == <> != < <= > >= <=> is_not_distinct_from", bind_comparison},
    {"and", bind_logic<Op::and_>},
    {"or", bind_logic<Op::or_>},
    {"not !", bind_logic<Op::not_>},
    {"isnull", bind_null_test<Op::is_null>},
    {"isnotnull", bind_null_test<Op::is_not_null>},
    {"istrue", bind_truth_test<true, false>},
    {"isnottrue", bind_truth_test<true, true>},
    {"isfalse", bind_truth_test<false, false>},
    {"isnotfalse", bind_truth_test<false, true>},
    {"in", bind_repeating<bind_in>},
    {"between", bind_repeating<bind_between>},
    {"when if", bind_when},
    {"case", bind_repeating<bind_case>},
    {"coalesce nvl", bind_coalesce},
    {"nullif", bind_repeating<bind_nullif>},
};

}  // namespace

Form find_form(std::string_view name) {
  for (const auto& [names, form] : kForms) {
    for (const std::string_view candidate : split(names, ' ')) {
      if (candidate == name) return form;
    }
  }
  return nullptr;
}

}  // namespace skep::plan
