#pragma once

#include <functional>

#include "expr/expr.h"

namespace rowrex {

/// An expression as a list in which each node comes once, after its arguments.
struct Schedule {
  struct Node {
    const Expr* expr;
    /// Places in the list. Empty for a leaf.
    std::vector<uint32_t> arguments;
    bool isLeaf;
  };

  /// Constants and columns are leaves, and so is any call that `cutAt` picks.
  explicit Schedule(const Expr& root, const std::function<bool(const Expr&)>& cutAt = nullptr);

  std::vector<Node> nodes;
};

/// Evaluates an expression one row at a time. The caller keeps each column's current value in a place of its own.
class RowEvaluator {
 public:
  using PlaceOf = std::function<const Value*(ColumnId)>;

  /// Texts, arrays and failures that it makes go into the arena.
  RowEvaluator(const Expr& expr, const PlaceOf& placeOf, Arena& arena, Host& host);
  RowEvaluator(RowEvaluator&&) = default;

  const Value& run() {
    for (Step& step : steps_) {
      if (step.shortcut == nullptr || !step.shortcut(step.call.arguments, step.result)) [[unlikely]]
        runInFull(step);
    }
    return *root_;
  }

 private:
  struct Step {
    Value result;
    decltype(Body::shortcut) shortcut;
    Call call;
  };

  static void runInFull(Step& step);

  std::vector<Step> steps_;
  Buffer<const Value*> arguments_;
  const Value* root_ = nullptr;
};

}  // namespace rowrex
