#include "syntax/parse.h"

#include "HamelinLexer.h"
#include "SqlLexer.h"
#include "syntax/advice.h"
#include "syntax/hamelin/builder.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

ParsedQuery parseHamelin(const QueryText& written, Host& host) {
  const Tokens tokens(written.text, Grammar::of<grammar::HamelinLexer, grammar::HamelinParser>());
  const auto attempt = parseOrExplain(tokens, kHamelinAdvice);
  hamelin::Builder builder(host, written.timeColumn);
  auto query = builder.statement(static_cast<grammar::HamelinParser::StatementContext*>(attempt->tree()));
  return {std::move(query), written.text.size() + tokens.size() * sizeof(ast::Expr) + builder.extraBytes()};
}

ParsedQuery parseSql(std::string_view text, Host& host) {
  const Tokens tokens(text, Grammar::of<grammar::SqlLexer, grammar::SqlParser>());
  const auto attempt = parseOrExplain(tokens, kSqlAdvice);
  TreeBuilder builder(host);
  auto query = builder.query(attempt->tree()->getRuleContext<grammar::SqlParser::QueryContext>(0));
  return {std::move(query), text.size() + tokens.size() * sizeof(ast::Expr) + builder.patternBytes()};
}

}  // namespace

ParsedQuery parse(const QueryText& query, Host& host) {
  return query.language == Language::Hamelin ? parseHamelin(query, host) : parseSql(query.text, host);
}

}  // namespace rowrex
