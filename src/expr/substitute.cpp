#include "expr/substitute.h"

namespace rowrex {

const Expr* substitute(ExprBuilder& builder, const Expr* expr, Substitute forColumn) {
  if (expr->reads == Expr::Reads::NoColumn) return expr;
  if (expr->op == Expr::Op::Column) return forColumn(*expr);
  Exprs arguments;
  for (const Expr* argument : expr->arguments) arguments.push_back(substitute(builder, argument, forColumn));
  return builder.lateCall(expr->name, expr->body, expr->type, std::move(arguments), expr->span, expr->data);
}

}  // namespace rowrex
