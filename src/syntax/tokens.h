#pragma once

#include "core/error.h"
#include "syntax/grammar.h"
#include "syntax/utf8_stream.h"

namespace rowrex {

/// The tokens of a query, ending with EOF. Words that spell keywords have their keyword's type.
class Tokens {
 public:
  /// Refuses text that is too long or too deeply nested to parse.
  Tokens(std::string_view text, const Grammar& grammar);

  const Grammar& grammar() const { return grammar_; }
  size_t size() const { return tokens_.size(); }
  const antlr4::CommonToken& operator[](size_t index) const { return tokens_[index]; }
  const std::vector<antlr4::CommonToken>& all() const { return tokens_; }

 private:
  void checkNesting() const;

  const Grammar& grammar_;
  Utf8Stream input_;
  std::unique_ptr<antlr4::Lexer> lexer_;
  std::vector<antlr4::CommonToken> tokens_;
};

[[noreturn]] void refuseDeepNesting(Span span);
Span spanOf(const antlr4::Token& token);
Span spanOf(antlr4::ParserRuleContext* context);
/// A quoted token's content.
std::string unquoted(const antlr4::Token& token);
/// As it stands in the query, with its spaces.
std::string sourceText(antlr4::ParserRuleContext* context);

}  // namespace rowrex
