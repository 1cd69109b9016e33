#include "syntax/parse.h"

#include "syntax/syntax_error.h"
#include "syntax/tree_builder.h"

namespace rowrex {

ParsedQuery parse(const QueryText& written, Host& host) {
  if (written.language == Language::Hamelin) unsupported("Hamelin", {});
  const std::string& text = written.text;
  using antlr4::atn::PredictionMode;
  const Tokens tokens(text);
  // SLL prediction is much faster, and whatever it accepts is right; only its refusals need a second opinion.
  std::optional<ParseAttempt> attempt(std::in_place, tokens.all(), PredictionMode::SLL);
  if (attempt->tree() == nullptr) attempt.emplace(tokens.all(), PredictionMode::LL);
  if (attempt->tree() == nullptr) raiseSyntaxError(tokens, attempt->stuck());
  TreeBuilder builder(host);
  auto query = builder.query(attempt->tree()->query());
  return {std::move(query), text.size() + tokens.size() * sizeof(ast::Expr) + builder.patternBytes()};
}

}  // namespace rowrex
