#include "expr/builder.h"

#include <algorithm>
#include <chrono>

#include "core/deadline.h"
#include "core/limits.h"

namespace rowrex {
namespace {

size_t bytesBehind(Type type, Value value) {
  if (!value.isValid() || !type.isIndirect()) return 0;
  if (type == Kind::Varchar) return value.text().size();
  size_t bytes = 0;
  for (const Value element : value.elements()) bytes += sizeof element + bytesBehind(type.element(), element);
  return bytes;
}

}  // namespace

int64_t ExprBuilder::now() {
  // JavaScript's clock counts milliseconds, and arrives here through a double that may fall just short of one.
  const auto present = std::chrono::round<std::chrono::milliseconds>(std::chrono::system_clock::now());
  if (!now_) now_ = std::chrono::microseconds(present.time_since_epoch()).count();
  markVolatile();
  return *now_;
}

size_t ExprBuilder::bytes() const {
  size_t bytes = 0;
  for (const Expr& expr : exprs_)
    bytes += sizeof expr + (expr.isConstant() ? bytesBehind(expr.type, expr.constant) : 0);
  return bytes;
}

const Expr* ExprBuilder::constant(Type type, Value value, Span span) {
  Deadline::spend(16);
  return &exprs_.emplace_back(Expr{.op = Expr::Op::Constant, .type = type, .span = span, .constant = value});
}

const Expr* ExprBuilder::text(std::string_view text, Span span) {
  return constant(Kind::Varchar, Value::ofText(text, arena_), span);
}

const Expr* ExprBuilder::column(ColumnId id, Type type, Span span) {
  Deadline::spend(16);
  return &exprs_.emplace_back(
      Expr{.op = Expr::Op::Column, .type = type, .span = span, .column = id, .reads = Expr::Reads::OneColumn});
}

const Expr* ExprBuilder::lateCall(std::string_view name, Body body, Type type, Exprs arguments, Span span,
                                  const void* data) {
  Deadline::spend(16 + arguments.size());
  Expr expr{.op = Expr::Op::Call,
            .type = type,
            .span = span,
            .name = name,
            .body = body,
            .arguments = std::move(arguments),
            .data = data};
  for (const Expr* argument : expr.arguments) {
    expr.depth = std::max(expr.depth, argument->depth + 1);
    expr.size += argument->size;
    if (expr.depth > kMaxExpressionDepth || expr.size > kMaxExpressionSize) refuseLargeExpression(span);
    if (argument->reads == Expr::Reads::NoColumn) continue;
    const bool another = expr.reads != Expr::Reads::NoColumn && expr.column != argument->column;
    expr.reads = another ? Expr::Reads::ManyColumns : std::max(expr.reads, argument->reads);
    expr.column = argument->column;
  }
  return &exprs_.emplace_back(std::move(expr));
}

const Expr* ExprBuilder::call(std::string_view name, Body body, Type type, Exprs arguments, Span span,
                              const void* data) {
  const auto isNull = [](const Expr* argument) { return argument->isConstant() && argument->constant.isNull(); };
  if (body.sees == Body::Sees::Values && std::ranges::any_of(arguments, isNull)) return null(type, span);
  const Expr* expr = lateCall(name, body, type, std::move(arguments), span, data);
  if (!std::ranges::all_of(expr->arguments, &Expr::isConstant)) return expr;
  std::vector<const Value*> values;
  values.reserve(expr->arguments.size());
  for (const Expr* argument : expr->arguments) values.push_back(&argument->constant);
  return constant(type, invoke({*expr, values.data(), arena_, host_}), span);
}

}  // namespace rowrex
