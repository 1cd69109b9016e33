#pragma once

// Expressions over whole relations. A row that fails is raised.

#include "core/run_context.h"
#include "expr/expr.h"

namespace rowrex {

ColumnPtr evaluate(const Expr& expr, const Relation& input, RunContext& context);
std::vector<ColumnPtr> evaluate(const Exprs& exprs, const Relation& input, RunContext& context);
/// Like `evaluate`, but a plain column is passed on unread.
void evaluateInto(Relation& output, ColumnId id, const Expr& expr, const Relation& input, RunContext& context);
RowIds rowsWhere(const Expr& condition, const Relation& input, RunContext& context);

/// Several expressions' values for all rows, in the form that accumulators take.
class VectorSet {
 public:
  VectorSet(const Exprs& exprs, const Relation& input, RunContext& context);

  const Vector* data() const { return vectors_.data(); }

 private:
  Relation input_;
  Arena arena_;
  std::vector<Buffer<Cell>> cells_;
  std::vector<Buffer<State>> states_;
  std::vector<Vector> vectors_;
};

}  // namespace rowrex
