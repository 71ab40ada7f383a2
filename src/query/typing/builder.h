// Builds typed expressions: applies Hive's conversions and folds constants. It knows no columns.
#pragma once

#include <string>
#include <string_view>

#include "function/definition.h"
#include "query/expression.h"

namespace skep::plan {

class Builder {
 public:
  explicit Builder(const Environment& environment);

  /// As CAST.
  Expr cast(const Expr& operand, const Type& type) const;

  /// A call of a built-in scalar function or operator, by its name in SHOW FUNCTIONS.
  Expr call(const std::string& name, Exprs arguments) const;

  /// Converts the arguments to the function's parameters and calls it.
  Expr apply(std::string name, ScalarFunction function, Exprs arguments) const;

  /// `object.name`, of a struct or of each struct in an array.
  Expr member(const Expr& object, std::string_view name) const;

  /// Requires a boolean. `where` names the clause or operator, for the error.
  Expr condition(const Expr& operand, std::string_view where) const;

  Call describe(std::string name, const Exprs& arguments) const;
  Exprs cast_each(Exprs arguments, const std::vector<Type>& types) const;

 private:
  const Environment& environment_;
  bool folds_constants_;
};

inline Expr int_literal(int32_t value) { return literal(TypeKind::int_, Value(value)); }
inline Expr null_literal(const Type& type = {}) { return literal(type, Value()); }
inline Expr string_literal(std::string text) {
  return literal(TypeKind::string, Value(std::move(text)));
}
inline Expr predicate(Op op, Exprs arguments) {
  return make(op, TypeKind::boolean, std::move(arguments));
}

/// `build(arguments)`, in which an argument such as `rand()` has one value however often it is
/// used.
Expr computing_once(Exprs arguments, const std::function<Expr(Exprs)>& build);
/// Likewise, whatever the arguments are. All of them are computed, even those that go unused.
Expr computing_first(Exprs arguments, const std::function<Expr(Exprs)>& build);

/// Whether every value of `from` is exactly a value of `to`, so that any engine converts it alike.
bool widens_exactly(const Type& from, const Type& to);

}  // namespace skep::plan
