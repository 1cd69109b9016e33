#pragma once

// Makes the nodes of a syntax tree, for every language.

#include "core/host.h"
#include "syntax/ast.h"
#include "syntax/tokens.h"

namespace rowrex {

ast::Name makeName(std::string text, bool quoted, Span span, Host& host);
/// Refuses an expression that is too deep.
ast::Expr node(ast::Expr::Op op, std::string text, std::vector<ast::Expr> arguments, Span span);
ast::Expr negatedIf(bool negated, ast::Expr value);
/// `sign` is "+" or "-".
ast::Expr withSign(const std::string& sign, ast::Expr value, Span span);
ast::Expr castNode(const char* kind, ast::Expr value, ast::TypeName type, Span span);

/// An initializer list would copy whole subtrees.
template <class... Operands>
std::vector<ast::Expr> listOf(Operands... operands) {
  std::vector<ast::Expr> list;
  (list.push_back(std::move(operands)), ...);
  return list;
}

/// Joins what `build` makes of the parts by AND or OR.
template <class Context, class Build>
ast::Expr connected(const char* op, const std::vector<Context*>& parts, Span span, Build build) {
  if (parts.size() == 1) return build(parts[0]);
  std::vector<ast::Expr> operands;
  operands.reserve(parts.size());
  for (Context* part : parts) operands.push_back(build(part));
  return node(ast::Expr::Op::Operator, op, std::move(operands), span);
}

template <class Context, class Build>
ast::Expr leftToRight(const std::vector<Context*>& parts, const std::vector<antlr4::Token*>& operators, Build build) {
  ast::Expr result = build(parts[0]);
  for (size_t i = 1; i < parts.size(); ++i) {
    const Span span = spanOf(parts[0]).through(spanOf(parts[i]));
    result =
        node(ast::Expr::Op::Operator, operators[i - 1]->getText(), listOf(std::move(result), build(parts[i])), span);
  }
  return result;
}

}  // namespace rowrex
