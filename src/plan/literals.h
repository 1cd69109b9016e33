#pragma once

// Numbers, intervals and casts as the query spells them.

#include "expr/builder.h"
#include "syntax/ast.h"

namespace rowrex {

/// Whether a CAST to it rounds to a scale.
bool isDecimal(const ast::TypeName& type);
/// The `p` of `TIMESTAMP(p)`, if that is coarser than microseconds.
std::optional<int64_t> roundedDigits(const ast::TypeName& type);
const Expr* makeNumber(ExprBuilder& builder, const ast::Expr& number);
const Expr* makeInterval(ExprBuilder& builder, const ast::Expr& interval, const Expr* amount);
const Expr* makeCast(ExprBuilder& builder, const ast::Expr& cast, const Expr* value);

}  // namespace rowrex
