// Most keywords can also be names, so the parser often notices a mistake some tokens late, and what it expects there
// says little. The advice comes from trying small repairs near that place instead, and keeping one that lets the query
// parse.
#include "syntax/syntax_error.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {
namespace {

constexpr size_t kLookBack = 3;
constexpr size_t kMostTokensToRepair = 3000;
/// With a second mistake further on, no repair makes the query parse. One that gets this much further will do.
constexpr size_t kConvincingProgress = 6;
constexpr const char* kValueIsMissing = "a value or a name belongs here";

[[noreturn]] void fail(std::string message, const antlr4::Token& token, std::string advice = {}) {
  compileError("syntax_error", std::move(message), spanOf(token), std::move(advice));
}

bool isEnd(const antlr4::Token& token) { return token.getType() == antlr4::Token::EOF; }

[[noreturn]] void failAt(const antlr4::Token& token, const SyntaxAdvice& language, std::string advice) {
  if (isEnd(token)) fail(concat("the ", language.noun, " ends too early"), token, std::move(advice));
  const std::string text = token.getText();
  fail(concat("unexpected `", text.substr(0, skipCodePoints(text, 0, 40)), "`"), token, std::move(advice));
}

void explainBadToken(const Grammar& grammar, const antlr4::Token& token, const SyntaxAdvice& language) {
  const std::string text = token.getText();
  if (token.getType() == grammar.unclosed)
    fail(concat("this ", text == "/*" ? "comment" : "quote", " is never closed"), token);
  if (token.getType() == grammar.malformedNumber) {
    fail(concat("`", text, "` is neither a number nor a name"), token, language.forMalformedNumber);
  }
  if (token.getType() != grammar.stray) return;
  const char* advice = "";
  for (const SyntaxAdvice::Hint& hint : language.strayCharacters) {
    if (hint.text.find(text) != std::string_view::npos) advice = hint.advice;
  }
  fail(concat("unexpected character `", text, "`"), token, advice);
}

void explainSlip(const Tokens& tokens, size_t stuck, const SyntaxAdvice& language) {
  for (size_t at = std::max<size_t>(stuck, 1); at <= stuck + 1 && at < tokens.size(); ++at) {
    const std::string pair = asciiUpper(concat(tokens[at - 1].getText(), " ", tokens[at].getText()));
    for (const auto& [slip, advice] : language.slips) {
      if (pair == slip) failAt(tokens[stuck], language, advice);
    }
  }
}

std::vector<Repair> repairsNear(const Tokens& tokens, size_t stuck, const SyntaxAdvice& language) {
  const Grammar& grammar = tokens.grammar();
  std::vector<Repair> repairs;
  const size_t earliest = stuck - std::min(stuck, kLookBack);
  for (size_t at = stuck + 1; at-- > earliest;) {
    if (!grammar.isWord(tokens[at].getType())) continue;
    const std::string written = tokens[at].getText();
    for (const std::string& keyword : grammar.keywords()) {
      std::string advice = didYouMean(written, {&keyword, 1});
      if (!advice.empty() && written.size() > 2) repairs.push_back({at, keyword, true, std::move(advice)});
    }
  }
  if (auto likely = language.likelyRepair != nullptr ? language.likelyRepair(tokens, stuck) : std::nullopt)
    repairs.push_back(std::move(*likely));
  if (tokens[stuck].getType() == grammar.string) repairs.push_back({stuck, "name", true, language.forTextAsName});
  if (grammar.isWord(tokens[stuck].getType()) && !grammar.isName(tokens[stuck].getType())) {
    repairs.push_back({stuck, "name", true,
                       concat("it is a reserved word; as a name, write it as ", language.nameQuote,
                              tokens[stuck].getText(), language.nameQuote)});
  }
  for (size_t at = stuck + 1; at-- > earliest;) {
    const std::string text = tokens[at].getText();
    if (at == stuck) repairs.push_back({at, "0", false, kValueIsMissing});
    if (text == "," || text == ")") repairs.push_back({at, "", true, concat("remove this `", text, "`")});
    for (const char* missing : language.oftenMissing) {
      repairs.push_back({at, missing, false, concat("add `", missing, isEnd(tokens[at]) ? "`" : "` before it")});
    }
  }
  return repairs;
}

/// The token at which the repaired query gets stuck, or SIZE_MAX.
size_t progressAfter(const Tokens& tokens, const Repair& repair) {
  const Grammar& grammar = tokens.grammar();
  std::vector<antlr4::CommonToken> repaired = tokens.all();
  const auto place = repaired.begin() + static_cast<ptrdiff_t>(repair.at);
  if (repair.text.empty()) {
    repaired.erase(place);
  } else {
    (repair.replaces ? place : repaired.insert(place, tokens[repair.at]))
        ->setType(repair.text == "0" ? grammar.number : grammar.tokenTypeOf(repair.text));
  }
  const ParseAttempt attempt(grammar, repaired, antlr4::atn::PredictionMode::SLL);
  return attempt.tree() != nullptr ? SIZE_MAX : attempt.stuck().token;
}

std::optional<Repair> bestRepair(const Tokens& tokens, size_t stuck, const SyntaxAdvice& language) {
  const Grammar& grammar = tokens.grammar();
  std::optional<Repair> best;
  size_t furthest = stuck + kConvincingProgress;
  for (const Repair& repair : repairsNear(tokens, stuck, language)) {
    if (furthest == SIZE_MAX || tokens.size() > kMostTokensToRepair) break;
    const size_t progress = progressAfter(tokens, repair);
    if (progress <= furthest) continue;
    // A keyword that helps no more than any word would has only been taken for a name.
    const size_t type = grammar.tokenTypeOf(repair.text);
    if (type != grammar.word && grammar.isName(type) &&
        progressAfter(tokens, {repair.at, "name", repair.replaces}) >= progress)
      continue;
    furthest = progress;
    best = repair;
  }
  return best;
}

std::string describeExpected(const Grammar& grammar, const antlr4::misc::IntervalSet& expected) {
  constexpr size_t kMostListed = 5;
  if (expected.contains(antlr4::Token::EOF)) return "";
  if (expected.contains(grammar.string) && expected.contains(grammar.word)) return kValueIsMissing;
  if (expected.contains(grammar.word)) return expected.contains(grammar.tokenTypeOf(",")) ? "" : "a name belongs here";
  std::vector<std::string> spellings;
  for (const size_t type : expected.toList()) {
    if (std::string spelling = type == grammar.number ? "a number" : grammar.spellingOf(type); !spelling.empty()) {
      spellings.push_back(type == grammar.number ? spelling : concat("`", spelling, "`"));
    }
  }
  return spellings.empty() || spellings.size() > kMostListed ? "" : concat(joined(spellings, " or "), " belongs here");
}

[[noreturn]] void raiseSyntaxError(const Tokens& tokens, const ParseAttempt::Stuck& stuck,
                                   const SyntaxAdvice& language) {
  refuseForeignSyntax(tokens, stuck.token, language.foreignFeatures);
  for (const antlr4::CommonToken& token : tokens.all()) explainBadToken(tokens.grammar(), token, language);
  explainSlip(tokens, stuck.token, language);
  const antlr4::Token& offending = tokens[stuck.token];
  if (tokens.size() == 1) fail(concat("the ", language.noun, " is empty"), offending);
  if (const auto repair = bestRepair(tokens, stuck.token, language))
    failAt(tokens[repair->at], language, repair->advice);
  if (stuck.token == 0) failAt(offending, language, language.forFirstToken);
  if (const char* advice = language.forPlace != nullptr ? language.forPlace(tokens, stuck.token) : nullptr)
    failAt(offending, language, advice);
  failAt(offending, language, describeExpected(tokens.grammar(), stuck.expected));
}

}  // namespace

std::unique_ptr<ParseAttempt> parseOrExplain(const Tokens& tokens, const SyntaxAdvice& advice) {
  using antlr4::atn::PredictionMode;
  // SLL prediction is much faster, and whatever it accepts is right; only its refusals need a second opinion.
  auto attempt = std::make_unique<ParseAttempt>(tokens.grammar(), tokens.all(), PredictionMode::SLL);
  if (attempt->tree() == nullptr)
    attempt = std::make_unique<ParseAttempt>(tokens.grammar(), tokens.all(), PredictionMode::LL);
  if (attempt->tree() == nullptr) raiseSyntaxError(tokens, attempt->stuck(), advice);
  return attempt;
}

}  // namespace rowrex
