#pragma once

#include <optional>

#include "syntax/grammar.h"
#include "syntax/tree_nodes.h"

namespace rowrex {

/// One run of the generated parser, which stops at the first error.
class ParseAttempt : private antlr4::BaseErrorListener {
 public:
  struct Stuck {
    size_t token = 0;
    /// Empty where the parser had looked ahead, and so cannot say.
    antlr4::misc::IntervalSet expected;
  };

  ParseAttempt(const Grammar& grammar, const std::vector<antlr4::CommonToken>& tokens,
               antlr4::atn::PredictionMode mode);

  /// Of the rule `statement`, or null after an error. It lives as long as the attempt.
  antlr4::ParserRuleContext* tree() const { return tree_; }
  const Stuck& stuck() const { return stuck_; }

 private:
  /// Keeps the parser to the deadline, and its caches small.
  struct BoundedStream : antlr4::CommonTokenStream {
    using CommonTokenStream::CommonTokenStream;
    void consume() override;
    /// A prediction calls these two around its look ahead.
    ssize_t mark() override;
    void release(ssize_t marker) override;

    ParseAttempt* attempt = nullptr;
    bool isPredicting = false;
  };

  void syntaxError(antlr4::Recognizer* recognizer, antlr4::Token* offending, size_t line, size_t column,
                   const std::string& message, std::exception_ptr cause) override;

  antlr4::ListTokenSource source_;
  BoundedStream stream_;
  std::unique_ptr<antlr4::Parser> parser_;
  TreeNodes nodes_;
  antlr4::ParserRuleContext* tree_ = nullptr;
  Stuck stuck_;
};

}  // namespace rowrex
