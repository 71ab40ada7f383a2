// The parser bounds a statement's text. This bounds what the text expands to, through common
// tables, views, macros, named windows and the forms that repeat an operand.
#pragma once

#include "query/large_stack.h"
#include "query/size.h"

namespace skep::plan {

class Limits {
 public:
  /// Runs `bind` as one level of the analyzer's recursion over `text`, a statement or a view.
  template <class Bind>
  auto descend(std::string_view text, const Bind& bind) {
    const Level level(*this, text);
    return with_large_stack_if(depth_ == kLevelsOnCallersStack, bind);
  }

  void count_view(std::string_view text);

  /// Each returns its argument, if that is within the limits.
  Expr checked(Expr expression);
  RelationPtr checked(RelationPtr relation);

  static void check_columns(size_t count);

 private:
  static constexpr size_t kLevelsOnCallersStack = 200;

  class Level {
   public:
    Level(Limits& limits, std::string_view text);
    ~Level() { --limits_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Limits& limits_;
  };

  Sizes sizes_;
  size_t depth_ = 0;
  size_t steps_ = 0;
  size_t longest_text_ = 0;
  size_t views_ = 0;
  size_t view_text_ = 0;
};

}  // namespace skep::plan
