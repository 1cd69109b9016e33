#include "syntax/hamelin/lowering.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text.h"

namespace rowrex::hamelin {

ast::Name Lowering::helper(Span span) { return name(concat(helpers().text, ".", helpers_++), true, span); }

ast::SourcePtr Lowering::source(decltype(ast::Source::what) what, Span span) {
  if (++sources_ > kMaxSources) refuseLargePlan(span);
  return std::make_shared<const ast::Source>(std::move(what), ast::Alias{sourceAlias()}, span);
}

ast::Expr Lowering::copy(const ast::Expr& expr) {
  charge(sizeOf(expr), expr.span);
  return expr;
}

void Lowering::charge(size_t parts, Span span) {
  parts_ += parts;
  if (parts_ <= kMaxExpressionSize) return;
  limitError("query_too_large",
             concat("with each DEF and SET written out where it is used, the query has more than ", kMaxExpressionSize,
                    " parts"),
             span);
}

Shared shared(ast::Expr expr) { return std::make_shared<const ast::Expr>(std::move(expr)); }

ast::Expr column(ast::Path path, IfAbsent ifAbsent) {
  const Span span = path.front().span.through(path.back().span);
  return {.op = Op::Column, .ifAbsent = ifAbsent, .span = span, .path = std::move(path)};
}

ast::Expr columnOr(ast::Expr column, ast::Expr otherwise) {
  column.ifAbsent = IfAbsent::Argument;
  column.depth = otherwise.depth + 1;
  column.arguments = listOf(std::move(otherwise));
  return column;
}

ast::Expr text(std::string content, Span span) { return {.op = Op::String, .span = span, .text = std::move(content)}; }

ast::Expr call(const char* function, std::vector<ast::Expr> arguments, Span span) {
  return node(Op::Call, function, std::move(arguments), span);
}

ast::Expr operation(const char* op, std::vector<ast::Expr> operands, Span span) {
  return node(Op::Operator, op, std::move(operands), span);
}

ast::Expr joinedBy(const char* op, std::vector<ast::Expr> operands) {
  if (operands.empty()) return {.op = Op::Boolean, .text = std::string_view(op) == "and" ? "true" : "false"};
  if (operands.size() == 1) return std::move(operands[0]);
  Span span = operands[0].span;
  for (const ast::Expr& each : operands) {
    if (each.span.known())
      span = {std::min(span.known() ? span.begin : INT32_MAX, each.span.begin), std::max(span.end, each.span.end)};
  }
  return operation(op, std::move(operands), span);
}

ast::Expr isTrue(ast::Expr condition) {
  const Span span = condition.span;
  return call("coalesce", listOf(std::move(condition), joinedBy("or", {})), span);
}

ast::Expr choice(std::vector<ast::Expr> parts, Span span) {
  parts.push_back({.span = span});
  return operation("case", std::move(parts), span);
}

ast::Expr asKey(ast::Expr value) {
  const Span span = value.span;
  return value.op == Op::Number ? withSign("+", std::move(value), span) : std::move(value);
}

size_t sizeOf(const ast::Expr& expr) {
  // A long text or name takes the room of many parts.
  size_t size = 1 + expr.text.size() / sizeof(ast::Expr);
  for (const ast::Name& name : expr.path) size += (sizeof(ast::Name) + name.text.size()) / sizeof(ast::Expr);
  for (const ast::Expr& argument : expr.arguments) size += sizeOf(argument);
  return size;
}

bool sameTree(const ast::Expr& a, const ast::Expr& b) {
  return a.op == b.op && a.text == b.text && a.type.type == b.type.type &&
         std::ranges::equal(a.path, b.path, {}, &ast::Name::text, &ast::Name::text) &&
         std::ranges::equal(a.arguments, b.arguments, sameTree);
}

bool readsColumn(const ast::Expr& expr) {
  return expr.op == Op::Column || std::ranges::any_of(expr.arguments, readsColumn);
}

void rewrite(ast::Expr& expr, FunctionRef<void(ast::Expr&)> change) {
  for (ast::Expr& argument : expr.arguments) {
    rewrite(argument, change);
    expr.depth = std::max(expr.depth, argument.depth + 1);
  }
  if (expr.depth > kMaxExpressionDepth) refuseLargeExpression(expr.span);
  change(expr);
}

}  // namespace rowrex::hamelin
