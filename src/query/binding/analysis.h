// What the parts of the analyzer share while they work on one statement.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/error.h"
#include "hiveql/parse_query.h"
#include "query/binding/limits.h"
#include "query/plan.h"
#include "query/query_context.h"
#include "query/typing/builder.h"

namespace skep::plan {

struct CommonTables;
struct Scope;

/// A replacement for part of a view's text that makes its meaning permanent.
struct TextEdit {
  ast::Span span;
  std::string text;
};

/// An error that already points into its statement.
class LocatedError : public Error {
 public:
  explicit LocatedError(const Error& error) : Error(error) {}
};

/// Keeps a name on a stack for as long as its definition is being expanded.
class OpenName {
 public:
  OpenName(std::vector<std::string>& stack, std::string name) : stack_(stack) {
    stack_.push_back(std::move(name));
  }
  ~OpenName() { stack_.pop_back(); }
  OpenName(const OpenName&) = delete;
  OpenName& operator=(const OpenName&) = delete;

 private:
  std::vector<std::string>& stack_;
};

class Analysis {
 public:
  explicit Analysis(const QueryContext& context) : context(context), build(context.environment) {}

  Slot new_slot(std::string name, Type type) {
    return {++last_id_, std::move(name), std::move(type)};
  }
  std::vector<Slot> new_slots(const std::vector<Field>& fields);

  /// The input with one column for each name.
  RelationPtr project(RelationPtr input, Exprs expressions, const std::vector<std::string>& names);
  /// The input with further columns, which are at the end of the result's.
  RelationPtr extend(const RelationPtr& input, const Exprs& expressions, const std::string& name);
  /// The input with its columns converted to `types`.
  RelationPtr convert(const RelationPtr& input, const std::vector<Type>& types);

  bool setting(std::string_view key, bool otherwise = false) const {
    return flag(context.environment.settings, key, otherwise);
  }

  const QueryContext& context;
  const Builder build;
  Limits limits;
  std::vector<std::string> open_views;  ///< From the outermost in.
  std::string defined_view_catalog;     ///< Tables elsewhere are stored with their catalog's name.
  /// The query whose columns are named with their tables, if that is asked for.
  const ast::Query* query_with_qualified_names = nullptr;

 private:
  int last_id_ = 0;
};

/// Where a piece of syntax stands: in which text, and inside which queries.
struct Place {
  Analysis& analysis;
  std::string_view text;  ///< Empty if it is not known.
  size_t first_line = 1;
  Dialect dialect = Dialect::hive;
  std::string database;      ///< For tables that name none.
  std::string home_catalog;  ///< What the writer of a stored view called this catalog.
  std::vector<TextEdit>* edits = nullptr;  ///< Set while a view is being defined.
  CommonTables* common_tables = nullptr;
  const Scope* outer = nullptr;
  const Macros* macros = nullptr;  ///< In a macro's body, these in place of the session's.
  size_t macro_depth = 0;
  std::string catalog;  ///< For tables that name none. Empty for the current one.

  /// Runs `body`, and makes an error that points nowhere yet point at `span`.
  template <class Body>
  auto at(ast::Span span, const Body& body) const {
    try {
      return body();
    } catch (const LocatedError&) {
      throw;
    } catch (const Error& error) {
      if (text.empty()) throw;
      throw LocatedError({error.code(), error.what() + point_at(text, span, first_line)});
    }
  }

  Direction direction(const ast::SortKey& key) const;
};

RelationPtr filter(const RelationPtr& input, Expr condition);
Exprs references(const std::vector<Slot>& slots);
std::vector<std::string> names_of(const std::vector<Slot>& slots);
std::string quote_name(std::string_view name);

/// The plan of a query, whose columns have the query's names.
RelationPtr bind_query(const Place& place, const ast::Query& query);

}  // namespace skep::plan
