#pragma once

#include "expr/builder.h"

namespace rowrex {

class ValueSet;

/// Holds an uncorrelated subquery's rows for the expressions that use them. They are filled in after binding.
class SubqueryResult {
 public:
  const Expr* makeScalar(ExprBuilder& builder, Type type, Span span) const;
  const Expr* makeExists(ExprBuilder& builder, Span span) const;
  /// The subquery's column must be of the value's type.
  const Expr* makeIn(ExprBuilder& builder, const Expr* value, Span span);

  /// EXISTS needs no column.
  void fill(uint32_t rows, ColumnPtr column);

 private:
  static Value scalar(const Call& call);
  static Value exists(const Call& call);

  uint32_t rows_ = 0;
  ColumnPtr column_;
  /// For IN. The builder owns it.
  ValueSet* set_ = nullptr;
};

}  // namespace rowrex
