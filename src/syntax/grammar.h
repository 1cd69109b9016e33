#pragma once

#include <ankerl/unordered_dense.h>

#include <string>
#include <vector>

#include "antlr4-runtime.h"

namespace rowrex {

/// A generated lexer and parser, and their words. Every grammar starts at a rule `statement`, has a rule `name`, ends
/// its lexer with STRAY, and declares its keywords in `tokens {}`.
class Grammar {
 public:
  template <class Lexer, class Parser>
  static const Grammar& of() {
    static const Grammar kGrammar(
        [](antlr4::CharStream* input) -> std::unique_ptr<antlr4::Lexer> { return std::make_unique<Lexer>(input); },
        [](antlr4::TokenStream* input) -> std::unique_ptr<antlr4::Parser> { return std::make_unique<Parser>(input); },
        [](antlr4::Parser& parser) -> antlr4::ParserRuleContext* { return static_cast<Parser&>(parser).statement(); });
    return kGrammar;
  }

  const std::vector<std::string>& keywords() const { return keywords_; }
  /// Of a keyword in upper case, or of a symbol such as `)`; for any other text, that of a plain word.
  size_t tokenTypeOf(const std::string& text) const;
  /// A keyword or symbol as it is written; empty for any other type.
  std::string spellingOf(size_t tokenType) const;
  /// Whether a token of this type can be a name.
  bool isName(size_t tokenType) const { return names_.contains(tokenType); }
  /// Whether it is a plain word or a keyword.
  bool isWord(size_t tokenType) const;

  std::unique_ptr<antlr4::Lexer> (*makeLexer)(antlr4::CharStream*);
  std::unique_ptr<antlr4::Parser> (*makeParser)(antlr4::TokenStream*);
  antlr4::ParserRuleContext* (*parseStatement)(antlr4::Parser&);

  /// The types of the tokens of these names, or 0 for one that the grammar lacks.
  size_t word = 0;
  size_t number = 0;
  size_t string = 0;
  size_t parameter = 0;
  size_t malformedNumber = 0;
  size_t unclosed = 0;
  size_t stray = 0;

 private:
  Grammar(decltype(makeLexer) makeLexer, decltype(makeParser) makeParser, decltype(parseStatement) parseStatement);

  /// Stands for every unit of time.
  size_t unit_ = 0;
  std::vector<std::string> spellings_;
  std::vector<std::string> keywords_;
  ankerl::unordered_dense::map<std::string, size_t> types_;
  antlr4::misc::IntervalSet names_;
};

}  // namespace rowrex
