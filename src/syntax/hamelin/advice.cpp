// What to say when Hamelin does not parse.
#include "syntax/advice.h"

#include <algorithm>
#include <array>

#include "HamelinParser.h"
#include "core/calendar.h"
#include "core/text.h"

namespace rowrex {
namespace {

using Parser = grammar::HamelinParser;

constexpr const char* kCommands =
    "the commands after `|` are WHERE, SET, LET, SELECT, DROP, AGG, SORT, LIMIT and WITHIN";

constexpr const char* kOrderOfParts = "the parts of a MATCH go in this order: the pattern, AGG, BY, SORT, WITHIN";

constexpr auto kFeatures = std::to_array<Feature>({
    {"UNION", "", "list the tables in FROM", true},
    {"DISTINCT", "", "use AGG BY", true},
    {"JOIN/LOOKUP/WINDOW/PARSE/EXPLODE/NEST/UNNEST/APPEND/ROWS/SUPPRESS/TRIMSTRINGS/TRANSFORM", "", kCommands, true},
    {"| MATCH", "MATCH after another command", "name those rows with DEF, and start the pipeline with MATCH", true},
    {"| FROM", "FROM after another command", "name those rows with DEF, and list them in one FROM", true},
    {"FROM n =", "an alias in FROM", "", true},
    {"SELECT *", "SELECT *", "leave it out, or use SET or DROP", true},
    {"DEF/WITH n = 0/p/[/(/-/TRUE/FALSE", "a DEF of a value", "pass it as a parameter", true},
    {"DEF/WITH n (", "a DEF of a function", "use defineFunction", true},
    {"AS", "AS", "name a value as in `name = value`; ts() converts one to a time", true},
    {"CASE (", "CASE", "use if()"},
    {"LIKE/ILIKE", "", "use contains(), starts_with() or regexp_like()", true},
    {"BETWEEN", "", "write two comparisons", true},
    {". .", "a range", "write two comparisons"},
    {". 0", "a range", "write two comparisons", true},
    {"=/==/(/[/,/SELECT {", "a struct literal", "set its fields one by one, as in `SET a.b = 1`", true},
    {":", "CASE, or any other pair with `:`,", "use if()", true},
    {"n/)/] [", "an index in brackets", "use element_at(), which counts from 1", true},
    {"n/) - >", "a lambda"},
    {"*/+/?/} ?", "a reluctant quantifier", "use SQL's MATCH_RECOGNIZE", true},
    {"^/$", "an anchor", "use SQL's MATCH_RECOGNIZE", true},
});

constexpr auto kStrayCharacters = std::to_array<SyntaxAdvice::Hint>({
    {"‘’“”", "use straight quotes: ' or \" for text, and ` for names"},
    {"#", "start a comment with `//`"},
    {"&!", "the logical operators are AND, OR and NOT"},
});

constexpr auto kSlips = std::to_array<SyntaxAdvice::Hint>({
    {"| |", "write OR, or concat() for texts"},
    {"== =", "compare with `==`"},
    {"- -", "start a comment with `//`"},
    {"ORDER BY", "write SORT"},
    {"GROUP BY", "write AGG and then BY"},
});

constexpr std::array kOftenMissing{"|", ";", ")", "]", ",", "=", "}", "BY", "AND"};

bool isCommand(size_t type) {
  static constexpr std::array kTypes{Parser::WHERE,  Parser::SET,  Parser::LET,  Parser::SELECT,
                                     Parser::DROP,   Parser::AGG,  Parser::SORT, Parser::LIMIT,
                                     Parser::WITHIN, Parser::FROM, Parser::MATCH};
  return std::ranges::count(kTypes, type) > 0;
}

/// The first token of the command that a place is in.
size_t commandAround(const Tokens& tokens, size_t place) {
  for (size_t at = place; at-- > 0;) {
    const std::string before = at > 0 ? tokens[at - 1].getText() : ";";
    const size_t type = tokens[at].getType();
    if (type == Parser::MATCH || (isCommand(type) && (before == "|" || before == ";" || before == "="))) return type;
  }
  return 0;
}

bool isInGroup(const Tokens& tokens, size_t place) {
  int open = 0;
  for (size_t at = place; at-- > 0;) {
    if (isCommand(tokens[at].getType()) || tokens[at].getType() == Parser::BY) break;
    open += (tokens[at].getText() == "(" ? 1 : 0) - (tokens[at].getText() == ")" ? 1 : 0);
    if (open > 0) return at > 0 && commandAround(tokens, at) == Parser::MATCH;
  }
  return false;
}

std::optional<Repair> likelyRepair(const Tokens& tokens, size_t stuck) {
  const size_t type = tokens[stuck].getType();
  if ((type == Parser::AGG || type == Parser::SORT) && commandAround(tokens, stuck) == Parser::MATCH)
    return Repair{stuck, "|", false, concat(kOrderOfParts, "; a command of its own needs a `|` before it")};
  const std::string text = tokens[stuck].getText();
  const bool isUnit = type == Parser::WORD && (text.size() == 1 || timeUnitNamed(text));
  if (isUnit && stuck > 0 && tokens[stuck - 1].getType() == Parser::NUMBER)
    return Repair{stuck, "", true, "write a length of time without a space, as in `5m`"};
  if (text != "=") return std::nullopt;
  return Repair{stuck, "==", true, "compare with `==`"};
}

const char* adviceForPlace(const Tokens& tokens, size_t stuck) {
  const antlr4::Token& token = tokens[stuck];
  const std::string before = tokens[stuck - 1].getText();
  const size_t command = commandAround(tokens, stuck);
  if (before == "|")
    return command == Parser::MATCH ? "a pattern has no alternatives, and a command belongs after `|`" : kCommands;
  if (token.getText() == "|" && isInGroup(tokens, stuck) && tokens[stuck - 1].getType() != Parser::INTERVAL)
    unsupported("an alternative in a pattern", spanOf(token),
                "make one dataset of both, as in `DEF either = FROM a, b;`");
  if (before == ";")
    return token.getType() == antlr4::Token::EOF
               ? "a pipeline belongs after the definitions"
               : "one pipeline runs, after any definitions, and starts with FROM or MATCH";
  if (token.getText() == "=") return "compare with `==`";
  if (token.getType() == Parser::FROM && tokens[0].getType() == Parser::SELECT)
    return "a pipeline starts with FROM; for SQL, leave out `language`";
  if (before == "=" && stuck > 2 &&
      (tokens[stuck - 3].getType() == Parser::DEF || tokens[stuck - 3].getType() == Parser::WITH))
    unsupported("a DEF of anything but a pipeline", spanOf(token),
                "start with FROM or MATCH, or pass a value as a parameter");
  if (command == Parser::MATCH && (isCommand(token.getType()) || token.getType() == Parser::BY)) return kOrderOfParts;
  return nullptr;
}

}  // namespace

const SyntaxAdvice kHamelinAdvice{
    .foreignFeatures = kFeatures,
    .strayCharacters = kStrayCharacters,
    .slips = kSlips,
    .oftenMissing = kOftenMissing,
    .nameQuote = "`",
    .forTextAsName = "quotes are for text; write a name in backticks",
    .forFirstToken = "a query starts with FROM, MATCH or DEF",
    .likelyRepair = likelyRepair,
    .forPlace = adviceForPlace,
};

}  // namespace rowrex
