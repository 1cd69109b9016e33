#include "syntax/parse_attempt.h"

#include "core/deadline.h"

namespace rowrex {
namespace {

struct Stop : std::exception {};

std::vector<std::unique_ptr<antlr4::Token>> copies(const std::vector<antlr4::CommonToken>& tokens) {
  std::vector<std::unique_ptr<antlr4::Token>> result;
  result.reserve(tokens.size());
  for (const antlr4::CommonToken& token : tokens) {
    Deadline::spend(8);
    result.push_back(std::make_unique<antlr4::CommonToken>(token));
  }
  return result;
}

}  // namespace

void ParseAttempt::TimedStream::consume() {
  Deadline::spend(64);
  CommonTokenStream::consume();
}

ParseAttempt::ParseAttempt(const Grammar& grammar, const std::vector<antlr4::CommonToken>& tokens,
                           antlr4::atn::PredictionMode mode)
    : source_(copies(tokens)), stream_(&source_), parser_(grammar.makeParser(&stream_)) {
  parser_->getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(mode);
  parser_->removeErrorListeners();
  parser_->addErrorListener(this);
  try {
    tree_ = grammar.parseStatement(*parser_);
  } catch (const Stop&) {
    tree_ = nullptr;
  }
}

// NOLINTBEGIN(performance-unnecessary-value-param): the signature is ANTLR's
void ParseAttempt::syntaxError(antlr4::Recognizer* /*recognizer*/, antlr4::Token* offending, size_t /*line*/,
                               size_t /*column*/, const std::string& /*message*/, std::exception_ptr /*cause*/) {
  stuck_.token = offending->getTokenIndex();
  if (offending == parser_->getCurrentToken()) stuck_.expected = parser_->getExpectedTokens();
  throw Stop();
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace rowrex
