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

/// All parsers of a grammar share what they have learnt about predicting, and any new nesting that they look ahead
/// through adds to that for ever.
void boundSharedCaches(antlr4::atn::ParserATNSimulator& simulator) {
  constexpr size_t kMostStates = 2000;
  size_t states = 0;
  for (const antlr4::dfa::DFA& decision : simulator.decisionToDFA) states += decision.states.size();
  if (states <= kMostStates) return;
  simulator.clearDFA();
  simulator.getSharedContextCache().clear();
}

}  // namespace

void ParseAttempt::BoundedStream::consume() {
  constexpr size_t kTokensBetweenBounds = 64;
  Deadline::spend(64);
  if (!isPredicting && index() % kTokensBetweenBounds == 0) {
    boundSharedCaches(*attempt->parser_->getInterpreter<antlr4::atn::ParserATNSimulator>());
    attempt->nodes_.collect();
  }
  CommonTokenStream::consume();
}

ssize_t ParseAttempt::BoundedStream::mark() {
  isPredicting = true;
  return CommonTokenStream::mark();
}

void ParseAttempt::BoundedStream::release(ssize_t /*marker*/) { isPredicting = false; }

ParseAttempt::ParseAttempt(const Grammar& grammar, const std::vector<antlr4::CommonToken>& tokens,
                           antlr4::atn::PredictionMode mode)
    : source_(copies(tokens)), stream_(&source_), parser_(grammar.makeParser(&stream_)), nodes_(*parser_) {
  stream_.attempt = this;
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
