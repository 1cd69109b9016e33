#include "syntax/nodes.h"

#include "core/limits.h"

namespace rowrex {

using Op = ast::Expr::Op;

ast::Name makeName(std::string text, bool quoted, Span span, Host& host) {
  std::string folded = foldCase(text, host);
  return {std::move(text), std::move(folded), quoted, span};
}

ast::Expr node(Op op, std::string text, std::vector<ast::Expr> arguments, Span span) {
  ast::Expr result{.op = op, .span = span, .text = std::move(text), .arguments = std::move(arguments)};
  for (const ast::Expr& argument : result.arguments) result.depth = std::max(result.depth, argument.depth + 1);
  if (result.depth > kMaxExpressionDepth) refuseLargeExpression(span);
  if (op == Op::Call) result.clauses = std::make_shared<const ast::CallClauses>();
  return result;
}

ast::Expr negatedIf(bool negated, ast::Expr value) {
  const Span span = value.span;
  return negated ? node(Op::Operator, "not", listOf(std::move(value)), span) : std::move(value);
}

ast::Expr castNode(const char* kind, ast::Expr value, ast::TypeName type, Span span) {
  ast::Expr result = node(Op::Cast, kind, listOf(std::move(value)), span);
  result.type = std::move(type);
  return result;
}

ast::Expr withSign(const std::string& sign, ast::Expr value, Span span) {
  if (value.op == Op::Number && sign == "-" && !value.text.starts_with('-'))
    return {.op = Op::Number, .span = span, .text = "-" + value.text};  // the least bigint has no positive twin
  return node(Op::Operator, sign, listOf(std::move(value)), span);
}

}  // namespace rowrex
