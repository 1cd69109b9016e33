// Most keywords can also be names, so the parser often notices a mistake some tokens late, and what it expects there
// says little. The advice comes from trying small repairs near that place instead, and keeping one that lets the query
// parse.
#include "syntax/syntax_error.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace rowrex {
namespace {

using grammar::SqlParser;

constexpr size_t kLookBack = 3;
constexpr size_t kMostTokensToRepair = 3000;
/// With a second mistake further on, no repair makes the query parse. One that gets this much further will do.
constexpr size_t kConvincingProgress = 6;

struct Repair {
  size_t at;
  /// Replaces the token or goes before it. Empty to delete it.
  std::string text;
  bool replaces;
  std::string advice;
};

[[noreturn]] void fail(std::string message, const antlr4::Token& token, std::string advice = {}) {
  compileError("syntax_error", std::move(message), spanOf(token), std::move(advice));
}

bool isWord(const antlr4::Token& token) {
  return token.getType() == SqlParser::WORD || token.getType() >= SqlParser::AFTER;
}
bool isEnd(const antlr4::Token& token) { return token.getType() == antlr4::Token::EOF; }

std::string unexpected(const antlr4::Token& token) {
  if (isEnd(token)) return "the query ends too early";
  const std::string text = token.getText();
  return concat("unexpected `", text.substr(0, skipCodePoints(text, 0, 40)), "`");
}

void explainBadToken(const antlr4::Token& token) {
  const std::string text = token.getText();
  if (token.getType() == SqlParser::UNCLOSED)
    fail(concat("this ", text == "/*" ? "comment" : "quote", " is never closed"), token);
  if (token.getType() == SqlParser::MALFORMED_NUMBER) {
    fail(concat("`", text, "` is neither a number nor a name"), token,
         "write a length of time as INTERVAL '5' MINUTE, and such a name in double quotes");
  }
  if (token.getType() != SqlParser::STRAY) return;
  const bool isCurlyQuote = std::string_view("‘’“”").find(text) != std::string_view::npos;
  fail(concat("unexpected character `", text, "`"), token,
       isCurlyQuote ? "use straight quotes: ' for text and \" for names" : "");
}

std::vector<Repair> repairsNear(const Tokens& tokens, size_t stuck) {
  std::vector<Repair> repairs;
  const size_t earliest = stuck - std::min(stuck, kLookBack);
  for (size_t at = stuck + 1; at-- > earliest;) {
    if (isEnd(tokens[at]) || !isWord(tokens[at])) continue;
    const std::string written = tokens[at].getText();
    for (const std::string& keyword : keywords()) {
      std::string advice = didYouMean(written, {&keyword, 1});
      if (!advice.empty() && written.size() > 2) repairs.push_back({at, keyword, true, std::move(advice)});
    }
  }
  if (stuck > 0 && tokens[stuck].getText() == "=" && tokens[stuck - 1].getText() == "=") {
    repairs.push_back({stuck, "", true, "compare with a single `=`"});
  }
  for (size_t at = stuck + 1; at-- > earliest;) {
    const std::string text = tokens[at].getText();
    if (text == "," || text == ")") repairs.push_back({at, "", true, concat("remove this `", text, "`")});
    for (const char* missing : {"BY", "AS", ")", "END", ",", "THEN", "AND", "MATCH", "("}) {
      repairs.push_back({at, missing, false, concat("add `", missing, isEnd(tokens[at]) ? "`" : "` before it")});
    }
  }
  if (!isEnd(tokens[stuck]) && isWord(tokens[stuck]) && !isName(tokens[stuck].getType())) {
    repairs.push_back({stuck, "name", true,
                       concat("it is a reserved word; as a name, write it as \"", tokens[stuck].getText(), "\"")});
  }
  return repairs;
}

/// The token at which the repaired query gets stuck, or SIZE_MAX.
size_t progressAfter(const Tokens& tokens, const Repair& repair) {
  std::vector<antlr4::CommonToken> repaired = tokens.all();
  const auto place = repaired.begin() + static_cast<ptrdiff_t>(repair.at);
  if (repair.text.empty()) {
    repaired.erase(place);
  } else {
    (repair.replaces ? place : repaired.insert(place, tokens[repair.at]))->setType(tokenTypeOf(repair.text));
  }
  const ParseAttempt attempt(repaired, antlr4::atn::PredictionMode::SLL);
  return attempt.tree() != nullptr ? SIZE_MAX : attempt.stuck().token;
}

std::optional<Repair> bestRepair(const Tokens& tokens, size_t stuck) {
  std::optional<Repair> best;
  size_t furthest = stuck + kConvincingProgress;
  for (const Repair& repair : repairsNear(tokens, stuck)) {
    if (furthest == SIZE_MAX || tokens.size() > kMostTokensToRepair) break;
    if (const size_t progress = progressAfter(tokens, repair); progress > furthest) {
      furthest = progress;
      best = repair;
    }
  }
  return best;
}

/// For a part of MATCH_RECOGNIZE that comes too late, or without a PATTERN before it.
bool isMisplacedPart(const Tokens& tokens, size_t stuck) {
  static constexpr std::array kParts{SqlParser::PARTITION, SqlParser::ORDER,  SqlParser::MEASURES,
                                     SqlParser::ONE,       SqlParser::ALL,    SqlParser::AFTER,
                                     SqlParser::PATTERN,   SqlParser::SUBSET, SqlParser::DEFINE};
  int depth = 0;
  for (size_t at = stuck; at-- > 1;) {
    depth += (tokens[at].getText() == ")" ? 1 : 0) - (tokens[at].getText() == "(" ? 1 : 0);
    if (depth < 0)
      return tokens[at - 1].getType() == SqlParser::MATCH_RECOGNIZE &&
             std::ranges::count(kParts, tokens[stuck].getType()) > 0;
  }
  return false;
}

std::string describeExpected(const antlr4::misc::IntervalSet& expected) {
  constexpr size_t kMostListed = 5;
  if (expected.contains(size_t{SqlParser::STRING}) && expected.contains(size_t{SqlParser::WORD}))
    return "a value or a name belongs here";
  if (expected.contains(size_t{SqlParser::WORD}))
    return expected.contains(size_t{SqlParser::JOIN}) ? "" : "a name belongs here";
  std::vector<std::string> spellings;
  for (const ssize_t type : expected.toList()) {
    if (std::string spelling = type == SqlParser::NUMBER ? "a number" : spellingOf(type); !spelling.empty()) {
      spellings.push_back(type == SqlParser::NUMBER ? spelling : concat("`", spelling, "`"));
    }
  }
  return spellings.empty() || spellings.size() > kMostListed ? "" : concat(joined(spellings, " or "), " belongs here");
}

}  // namespace

void raiseSyntaxError(const Tokens& tokens, const ParseAttempt::Stuck& stuck) {
  for (const antlr4::CommonToken& token : tokens.all()) explainBadToken(token);
  const antlr4::Token& offending = tokens[stuck.token];
  if (tokens.size() == 1) fail("the query is empty", offending);
  if (const auto repair = bestRepair(tokens, stuck.token))
    fail(unexpected(tokens[repair->at]), tokens[repair->at], repair->advice);
  if (stuck.token == 0) fail(unexpected(offending), offending, "a query starts with SELECT, WITH or VALUES");
  if (isMisplacedPart(tokens, stuck.token)) {
    fail(unexpected(offending), offending,
         "the parts go in this order: PARTITION BY, ORDER BY, MEASURES, ROWS PER MATCH, AFTER MATCH SKIP, PATTERN "
         "(which is required), SUBSET, DEFINE");
  }
  if (offending.getText() == "?") fail(unexpected(offending), offending, "write a parameter as `:name`");
  fail(unexpected(offending), offending, describeExpected(stuck.expected));
}

}  // namespace rowrex
