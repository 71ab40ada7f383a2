// Shapes of plan for which the engine's optimizer takes time out of all proportion. The translation
// reports what it meets, from the inputs up, and learns where it must stop the optimizer.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "query/plan.h"

namespace skep::duck {

/// To move a filter down, the engine puts each column's expression in place of its name. Through a
/// chain of `x + x AS x`, that doubles the filter at each step.
class FilterGrowth {
 public:
  /// Notes a computed column. True if filters on it must not be moved below it.
  bool must_stop_at(const plan::Slot& column, const plan::Expr& value);
  /// Notes that `columns` are `sources` under other names.
  void pass(const std::vector<plan::Slot>& sources, const std::vector<plan::Slot>& columns);

 private:
  struct Growth {
    double operands = 0;
    size_t depth = 0;
  };
  struct Sum {
    Growth whole;
    double inherited = 0;  ///< The operands that come from columns.
    double largest = 0;    ///< Of one column.
    size_t inherited_depth = 0;
  };
  void add(Sum& sum, const plan::Expr& value, double copies, size_t depth) const;

  std::unordered_map<int, Growth> columns_;
};

/// The engine visits all that is below an aggregation twice, and under a LIMIT it copies a common
/// table to each place that uses it. Both multiply along a chain, unless a table is materialized.
class Nesting {
 public:
  /// Translates an aggregation. Fails if too many are nested.
  template <class Translate>
  auto aggregation(const Translate& translate) {
    const size_t beside = std::exchange(current_.aggregations, 0);
    auto result = translate();
    end_aggregation(beside);
    return result;
  }

  template <class Translate>
  auto definition(const std::string& name, const Translate& translate) {
    const Counts outer = std::exchange(current_, {});
    auto result = translate();
    tables_[name] = {current_};
    current_ = {std::max(outer.aggregations, current_.aggregations), outer.scans};
    return result;
  }

  void scan(const std::string& name);
  /// Known once all the table's uses are translated.
  bool must_materialize(const std::string& name) const;

 private:
  struct Counts {
    size_t aggregations = 0;  ///< One inside another.
    double scans = 0;         ///< Of common tables, if each were copied to its uses.
  };
  struct Table {
    Counts counts;
    size_t uses = 0;
  };
  void end_aggregation(size_t beside);

  Counts current_;
  std::unordered_map<std::string, Table> tables_;
};

/// At each inner join, the engine derives a condition for every pair of columns that are equal.
class JoinKeys {
 public:
  /// Fails if too many columns are now equal.
  void add(const plan::Expr& condition);

 private:
  std::unordered_map<int, std::shared_ptr<std::vector<int>>> equals_;
};

}  // namespace skep::duck
