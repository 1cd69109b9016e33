#pragma once

#include "core/function_ref.h"
#include "expr/builder.h"

namespace rowrex {

/// Gives what is to stand in a column's place, of the same type.
using Substitute = FunctionRef<const Expr*(const Expr& column)>;

/// The expression with each of its columns replaced.
const Expr* substitute(ExprBuilder& builder, const Expr* expr, Substitute forColumn);

}  // namespace rowrex
