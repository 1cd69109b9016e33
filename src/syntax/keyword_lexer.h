#pragma once

#include <string>
#include <vector>

#include "antlr4-runtime.h"
#include "core/error.h"

namespace rowrex {

/// The tokens of a query, ending with EOF. Words that spell keywords have their keyword's type.
class Tokens {
 public:
  /// Refuses text that is too long or too deeply nested to parse.
  explicit Tokens(std::string_view text);

  size_t size() const { return tokens_.size(); }
  const antlr4::CommonToken& operator[](size_t index) const { return tokens_[index]; }
  const std::vector<antlr4::CommonToken>& all() const { return tokens_; }

 private:
  void checkNesting() const;

  antlr4::ANTLRInputStream input_;
  std::unique_ptr<antlr4::Lexer> lexer_;
  std::vector<antlr4::CommonToken> tokens_;
};

[[noreturn]] void refuseDeepNesting(Span span);
Span spanOf(const antlr4::Token& token);
const std::vector<std::string>& keywords();
/// Of a keyword in upper case, or of a symbol such as `)`; for any other text, that of a plain word.
size_t tokenTypeOf(const std::string& text);
/// A keyword or symbol as it is written; empty for any other type.
std::string spellingOf(size_t tokenType);
/// Whether a token of this type can be a name.
bool isName(size_t tokenType);

}  // namespace rowrex
