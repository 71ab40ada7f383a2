// How large a plan is once each shared part is written out wherever it is used.
#pragma once

#include <unordered_map>

#include "query/plan.h"

namespace skep::plan {

struct Size {
  double operands = 0;  ///< Without those of common tables, which are not written out.
  size_t depth = 0;
  size_t joins = 0;     ///< And lateral views, in the FROM clause at the top.
  double branches = 1;  ///< How many inputs reach the top whole, through UNION ALL.
};

/// Visits a part only once, however often it is used or asked about.
class Sizes {
 public:
  Size of(const Expr& expression);
  Size of(const RelationPtr& relation);

  /// The operands of all that was measured, with each shared part counted once.
  double distinct_operands() const { return distinct_operands_; }

 private:
  Size measure(const Relation& relation);

  std::unordered_map<std::shared_ptr<const void>, Size> known_;
  double distinct_operands_ = 0;
};

}  // namespace skep::plan
