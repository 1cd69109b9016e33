// Most keywords can also be names, so the parser often notices a mistake some tokens late, and what it expects there
// says little. The advice comes from trying small repairs near that place instead, and keeping one that lets the query
// parse.
#include "syntax/syntax_error.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "syntax/foreign_syntax.h"

namespace rowrex {
namespace {

using grammar::SqlParser;

constexpr size_t kLookBack = 3;
constexpr size_t kMostTokensToRepair = 3000;
/// With a second mistake further on, no repair makes the query parse. One that gets this much further will do.
constexpr size_t kConvincingProgress = 6;
constexpr const char* kValueIsMissing = "a value or a name belongs here";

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
  const char* advice = "";
  if (std::string_view("‘’“”").find(text) != std::string_view::npos)
    advice = "use straight quotes: ' for text and \" for names";
  if (text == "#") advice = "start a comment with `--`";
  if (text == "&" || text == "!") advice = "the logical operators are AND, OR and NOT";
  fail(concat("unexpected character `", text, "`"), token, advice);
}

/// Habits from other languages, which show in two tokens side by side.
void explainSlip(const Tokens& tokens, size_t stuck) {
  static constexpr auto kSlips = std::to_array<std::pair<std::string_view, const char*>>({
      {"= =", "compare with a single `=`"},
      {"^ =", "write `<>`"},
      {"/ /", "start a comment with `--`"},
      {"MATCH RECOGNIZE", "did you mean `MATCH_RECOGNIZE`?"},
      {"LIMIT -", "a count cannot be negative"},
      {"OFFSET -", "a count cannot be negative"},
  });
  for (size_t at = std::max<size_t>(stuck, 1); at <= stuck + 1 && at < tokens.size(); ++at) {
    const std::string pair = asciiUpper(concat(tokens[at - 1].getText(), " ", tokens[at].getText()));
    for (const auto& [slip, advice] : kSlips) {
      if (pair == slip) fail(unexpected(tokens[stuck]), tokens[stuck], advice);
    }
  }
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
  // After a comma, `PATTERN (A)` passes for a call, and the parser can get far.
  for (size_t at = stuck; at-- > 1;) {
    if (tokens[at].getType() != SqlParser::PATTERN) continue;
    if (tokens[at - 1].getText() == ",") repairs.push_back({at - 1, "", true, "remove this `,`"});
    break;
  }
  if (tokens[stuck].getType() == SqlParser::STRING)
    repairs.push_back({stuck, "name", true, "single quotes are for text; write a name in double quotes"});
  if (!isEnd(tokens[stuck]) && isWord(tokens[stuck]) && !isName(tokens[stuck].getType())) {
    repairs.push_back({stuck, "name", true,
                       concat("it is a reserved word; as a name, write it as \"", tokens[stuck].getText(), "\"")});
  }
  for (size_t at = stuck + 1; at-- > earliest;) {
    const std::string text = tokens[at].getText();
    if (at == stuck) repairs.push_back({at, "0", false, kValueIsMissing});
    if (text == "," || text == ")") repairs.push_back({at, "", true, concat("remove this `", text, "`")});
    for (const char* missing : {"BY", "AS", ")", "END", ",", "THEN", "AND", "MATCH", "ROW", "("}) {
      repairs.push_back({at, missing, false, concat("add `", missing, isEnd(tokens[at]) ? "`" : "` before it")});
    }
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
    (repair.replaces ? place : repaired.insert(place, tokens[repair.at]))
        ->setType(repair.text == "0" ? size_t{SqlParser::NUMBER} : tokenTypeOf(repair.text));
  }
  const ParseAttempt attempt(repaired, antlr4::atn::PredictionMode::SLL);
  return attempt.tree() != nullptr ? SIZE_MAX : attempt.stuck().token;
}

std::optional<Repair> bestRepair(const Tokens& tokens, size_t stuck) {
  std::optional<Repair> best;
  size_t furthest = stuck + kConvincingProgress;
  for (const Repair& repair : repairsNear(tokens, stuck)) {
    if (furthest == SIZE_MAX || tokens.size() > kMostTokensToRepair) break;
    const size_t progress = progressAfter(tokens, repair);
    if (progress <= furthest) continue;
    // A keyword that helps no more than any word would has only been taken for a name.
    const size_t type = tokenTypeOf(repair.text);
    if (type != SqlParser::WORD && isName(type) &&
        progressAfter(tokens, {repair.at, "name", repair.replaces}) >= progress)
      continue;
    furthest = progress;
    best = repair;
  }
  return best;
}

/// The types of the tokens before the parentheses that are open at a place, innermost first.
std::vector<size_t> openersAround(const Tokens& tokens, size_t place) {
  std::vector<size_t> openers;
  size_t closed = 0;
  for (size_t at = place; at-- > 1;) {
    const std::string text = tokens[at].getText();
    if (text == ")") ++closed;
    if (text != "(") continue;
    if (closed == 0) openers.push_back(tokens[at - 1].getType());
    closed -= std::min<size_t>(closed, 1);
  }
  return openers;
}

/// Advice from where the token stands, if that is in MATCH_RECOGNIZE.
const char* adviceForClause(const Tokens& tokens, size_t stuck) {
  static constexpr std::array kParts{SqlParser::PARTITION, SqlParser::ORDER,  SqlParser::MEASURES,
                                     SqlParser::ONE,       SqlParser::ALL,    SqlParser::AFTER,
                                     SqlParser::PATTERN,   SqlParser::SUBSET, SqlParser::DEFINE};
  const std::vector<size_t> openers = openersAround(tokens, stuck);
  if (tokens[stuck].getType() == SqlParser::MATCH_RECOGNIZE)
    return "it goes straight after a table; to filter the rows first, use a subquery";
  if (std::ranges::count(openers, SqlParser::PATTERN) > 0 && !isEnd(tokens[stuck])) {
    return "a pattern is made of variables, `|`, parentheses, `^`, `$`, `{- -}` and PERMUTE, each with at most one "
           "quantifier, such as `+`, `*?` or `{2,5}`";
  }
  if (openers.empty() || openers[0] != SqlParser::MATCH_RECOGNIZE ||
      std::ranges::count(kParts, tokens[stuck].getType()) == 0)
    return nullptr;
  return "the parts go in this order: PARTITION BY, ORDER BY, MEASURES, ROWS PER MATCH, AFTER MATCH SKIP, PATTERN "
         "(which is required), SUBSET, DEFINE";
}

std::string describeExpected(const antlr4::misc::IntervalSet& expected) {
  constexpr size_t kMostListed = 5;
  if (expected.contains(antlr4::Token::EOF)) return "";
  if (expected.contains(size_t{SqlParser::STRING}) && expected.contains(size_t{SqlParser::WORD}))
    return kValueIsMissing;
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
  refuseForeignSyntax(tokens, stuck.token);
  for (const antlr4::CommonToken& token : tokens.all()) explainBadToken(token);
  explainSlip(tokens, stuck.token);
  const antlr4::Token& offending = tokens[stuck.token];
  if (tokens.size() == 1) fail("the query is empty", offending);
  if (const auto repair = bestRepair(tokens, stuck.token))
    fail(unexpected(tokens[repair->at]), tokens[repair->at], repair->advice);
  if (stuck.token == 0) fail(unexpected(offending), offending, "a query starts with SELECT, WITH or VALUES");
  if (const char* advice = adviceForClause(tokens, stuck.token)) fail(unexpected(offending), offending, advice);
  if (offending.getText() == "?") fail(unexpected(offending), offending, "write a parameter as `:name`");
  fail(unexpected(offending), offending, describeExpected(stuck.expected));
}

}  // namespace rowrex
