#include "syntax/parse.h"

#include "SqlLexer.h"
#include "syntax/advice.h"
#include "syntax/tree_builder.h"

namespace rowrex {

ParsedQuery parse(const QueryText& written, Host& host) {
  if (written.language == Language::Hamelin) unsupported("Hamelin", {});
  const std::string& text = written.text;
  const Tokens tokens(text, Grammar::of<grammar::SqlLexer, grammar::SqlParser>());
  const auto attempt = parseOrExplain(tokens, kSqlAdvice);
  TreeBuilder builder(host);
  auto query = builder.query(attempt->tree()->getRuleContext<grammar::SqlParser::QueryContext>(0));
  return {std::move(query), text.size() + tokens.size() * sizeof(ast::Expr) + builder.patternBytes()};
}

}  // namespace rowrex
