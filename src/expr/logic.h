#pragma once

// Comparisons, three-valued logic and conditionals: the operators that work on values of every type.

#include "expr/builder.h"

namespace rowrex {

/// Negative, zero or positive; or empty if that depends on a NULL, also one inside an array. Without `needsOrder`, only
/// zero or not counts, and NaN is unequal to itself.
std::optional<int> compareOrUnknown(Type type, Value a, Value b, bool needsOrder);

/// `op` is one of = <> < <= > >=.
const Expr* makeComparison(ExprBuilder& builder, std::string_view op, const Expr* left, const Expr* right, Span span);
const Expr* makeIsDistinct(ExprBuilder& builder, const Expr* left, const Expr* right, Span span);
const Expr* makeIsNull(ExprBuilder& builder, const Expr* value, Span span);
const Expr* makeIn(ExprBuilder& builder, const Expr* value, Exprs candidates, Span span);

/// Raises an error that names `user`, as in "WHERE", unless the value is boolean.
const Expr* asCondition(ExprBuilder& builder, const Expr* value, std::string_view user);
const Expr* makeAnd(ExprBuilder& builder, std::span<const Expr* const> operands, Span span);
const Expr* makeOr(ExprBuilder& builder, std::span<const Expr* const> operands, Span span);
const Expr* makeNot(ExprBuilder& builder, const Expr* operand, Span span);

/// `results` has one more entry than `conditions`: the ELSE.
const Expr* makeCase(ExprBuilder& builder, const Exprs& conditions, Exprs results, Span span);
const Expr* makeCoalesce(ExprBuilder& builder, Exprs values, Span span);

}  // namespace rowrex
