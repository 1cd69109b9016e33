#pragma once

#include "HamelinParser.h"
#include "syntax/hamelin/datasets.h"
#include "syntax/query_text.h"

namespace rowrex::hamelin {

/// Lowers Hamelin's parse tree to the syntax tree of a query that means the same.
class Builder {
 public:
  using Parser = grammar::HamelinParser;

  /// An empty `timeColumn` is the default one.
  Builder(Host& host, const std::string& timeColumn)
      : lowering_(host), timeColumn_(timeColumn.empty() ? kDefaultTimeColumn : timeColumn) {}

  std::shared_ptr<const ast::Query> statement(Parser::StatementContext* context);
  /// A rough figure for the memory that the tree holds beyond what is written.
  size_t extraBytes() const { return patternBytes_ + lowering_.parts() * sizeof(ast::Expr); }

 private:
  struct Assignment {
    ast::Name name;
    ast::Expr value;
  };
  struct Variables;

  // In commands.cpp
  Rows pipeline(Parser::PipelineContext* context, std::span<Parser::CommandContext* const> commands);
  Rows table(Parser::TableContext* context);
  void command(Parser::CommandContext* context, Rows& rows);
  void project(Parser::ProjectionContext* context, Rows& rows);
  void drop(Parser::DropContext* context, Rows& rows);
  Rows aggregate(Parser::AggregationContext* context, const Rows& rows);
  void keepRecent(Parser::WithinContext* context, Rows& rows);
  /// Those of all the lists, with different names. `keepsFields` forbids naming `a@1h` after `a`.
  std::vector<Assignment> assignments(std::initializer_list<Parser::AssignmentsContext*> lists, bool keepsFields);
  Assignment assignment(Parser::AssignmentContext* context);
  std::vector<ast::SortKey> sortKeys(Parser::SortContext* context);
  ast::Name timeName(Span span) const { return lowering_.name(timeColumn_, false, span); }

  // In match.cpp
  Rows match(Parser::MatchingContext* context);
  Pattern sequence(const std::vector<Parser::ElementContext*>& elements, Variables& variables);
  Pattern variable(Parser::ElementContext* context, Variables& variables);

  // In expressions.cpp
  ast::Expr expression(Parser::ExpressionContext* context);
  std::vector<ast::Expr> expressions(Parser::ListContext* context);
  ast::Expr negation(Parser::NegationContext* context);
  ast::Expr test(Parser::TestContext* context, ast::Expr subject);
  ast::Expr sum(Parser::SumContext* context);
  ast::Expr operand(Parser::OperandContext* context);
  ast::Expr primary(Parser::PrimaryContext* context);
  ast::Expr function(Parser::PrimaryContext* context);
  ast::Name name(antlr4::ParserRuleContext* context) const;
  /// Of a `path` or `table`.
  ast::Path path(antlr4::ParserRuleContext* context) const;

  Lowering lowering_;
  std::string timeColumn_;
  /// By their names in upper case.
  std::map<std::string, Rows> definitions_;
  /// By their names as written.
  std::map<std::string, Rows> tables_;
  size_t patternBytes_ = 0;
};

}  // namespace rowrex::hamelin
