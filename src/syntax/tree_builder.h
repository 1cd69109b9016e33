#pragma once

#include <map>

#include "SqlParser.h"
#include "syntax/nodes.h"

namespace rowrex {

/// Turns ANTLR's parse tree into a syntax tree, and refuses what parses but is not supported.
class TreeBuilder {
 public:
  using Sql = grammar::SqlParser;

  explicit TreeBuilder(Host& host) : host_(host) {}

  std::shared_ptr<const ast::Query> query(Sql::QueryContext* context);
  /// Sets the pattern and its variables, and compiles it.
  void readPattern(Sql::AlternationContext* context, ast::RowPattern& into);
  size_t patternBytes() const { return patternBytes_; }

 private:
  // In query_tree.cpp
  void paging(Sql::PagingContext* context, ast::Query& query);
  ast::QueryTerm queryTerm(Sql::QueryTermContext* context);
  ast::Values values(Sql::ValuesContext* context);
  ast::Select select(Sql::SelectContext* context);
  ast::SourcePtr joined(Sql::JoinedContext* context);
  ast::SourcePtr source(Sql::SourceContext* context);
  ast::SourcePtr makeSource(ast::Source source);
  std::optional<ast::Alias> alias(Sql::TableAliasContext* context);
  std::vector<ast::Expr> partitionBy(Sql::PartitionByContext* context);
  std::vector<ast::SortKey> orderBy(Sql::OrderByContext* context);
  ast::Window window(Sql::WindowContext* context);
  ast::Window over(Sql::OverContext* context);
  ast::Frame frame(Sql::FrameContext* context);
  ast::FrameBound frameBound(Sql::FrameBoundContext* context);

  // In pattern_tree.cpp
  /// A pattern's variables, numbered in order of first appearance.
  struct Variables {
    std::vector<ast::Name>& names;
    std::map<std::string, VariableId> ids;
  };
  ast::Recognize recognize(Sql::RecognizedContext* context, ast::SourcePtr input);
  ast::RowPattern rowPattern(Sql::RowPatternContext* context, Sql::MeasuresContext* measures);
  ast::AfterMatch afterMatch(Sql::AfterMatchContext* context);
  Pattern alternation(Sql::AlternationContext* context, Variables& variables);
  Pattern factor(Sql::FactorContext* context, Variables& variables);
  Pattern atom(Sql::AtomContext* context, Variables& variables);

  // In expression_tree.cpp
  ast::Expr expression(Sql::ExpressionContext* context);
  std::optional<ast::Expr> optionalExpression(Sql::ExpressionContext* context);
  std::vector<ast::Expr> expressions(const std::vector<Sql::ExpressionContext*>& contexts);
  /// Builds an expression whose depth also counts what lies in its subqueries and clauses.
  template <class Build>
  ast::Expr enclosing(Build build);
  ast::Expr negation(Sql::NegationContext* context);
  ast::Expr test(Sql::TestContext* context, ast::Expr subject);
  ast::Expr concatenated(Sql::ConcatenatedContext* context);
  ast::Expr operand(Sql::OperandContext* context);
  ast::Expr primary(Sql::PrimaryContext* context);
  ast::Expr specialForm(Sql::PrimaryContext* context);
  ast::Expr interval(Sql::IntervalContext* context);
  ast::Expr conditional(Sql::ConditionalContext* context);
  ast::Expr call(Sql::CallContext* context);
  ast::Expr star(Sql::StarContext* context);
  static ast::Expr literal(const antlr4::Token& token);
  static ast::TypeName typeName(Sql::TypeContext* context);

  // In tree_builder.cpp
  ast::Name name(const antlr4::Token& token);
  ast::Name name(antlr4::ParserRuleContext* context) { return name(*context->getStart()); }
  std::vector<ast::Name> names(Sql::NameListContext* context);
  ast::Path path(Sql::PathContext* context);

  Host& host_;
  size_t sources_ = 0;
  size_t patternBytes_ = 0;
  /// The depth of the deepest expression so far inside the one that `enclosing` builds.
  uint32_t deepest_ = 0;
};

/// The fields of `(a, b)` or `ROW(a, b)`; any other expression is its own only field.
std::vector<ast::Expr> fieldsOf(ast::Expr row);

}  // namespace rowrex
