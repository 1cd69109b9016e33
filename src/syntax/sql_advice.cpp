// What to say when SQL does not parse.
#include <algorithm>
#include <array>

#include "SqlParser.h"
#include "syntax/advice.h"

namespace rowrex {
namespace {

using grammar::SqlParser;

constexpr auto kFeatures = std::to_array<Feature>({
    {"^^ INSERT/UPDATE/DELETE/MERGE/CREATE/DROP/ALTER/TRUNCATE/EXPLAIN/DESCRIBE/SHOW/SET/USE/DECLARE/BEGIN/CALL", "",
     "only queries run: start with SELECT, WITH or VALUES"},
    {"^^ FROM", "a query that starts with FROM", "start with SELECT"},
    {"; n/SELECT/WITH/(", "more than one statement", "run them one at a time"},
    {"LATERAL n/(", "LATERAL"},
    {"CROSS/OUTER APPLY"},
    {"ASOF/SEMI/ANTI/POSITIONAL JOIN", "", "a join is INNER, LEFT, RIGHT, FULL or CROSS"},
    {"ASOF LEFT/INNER", "ASOF JOIN"},
    {"MATCH_CONDITION (", "ASOF JOIN"},
    {"UNNEST (", "UNNEST"},
    {"FROM/JOIN/, TABLE (", "a table function"},
    {"FROM/JOIN n (", "a table function", "", true},
    {"FROM/JOIN n -", "a table name with `-`", "put it in quotes", true},
    {"PIVOT/UNPIVOT (", "PIVOT or UNPIVOT"},
    {"TABLESAMPLE"},
    {"SHOW TIMEOUT", "SHOW TIMEOUT MATCHES anywhere but after ONE ROW PER MATCH", "", true},
    {"SAMPLE (", "SAMPLE"},
    {"MINUS SELECT/(", "MINUS", "use IN, NOT IN or a join"},
    {"CONNECT BY"},
    {"START WITH"},
    {"FOR UPDATE/SYSTEM_TIME"},
    {"( + )", "an outer join by `(+)`", "use LEFT JOIN"},
    {"GROUPING SETS", "", "join one query for each grouping with UNION ALL"},
    {"GROUP BY ( )", "an empty grouping set", "leave GROUP BY out"},
    {"WITH ROLLUP/CUBE"},
    {"UNION/ALL BY NAME", "UNION BY NAME"},
    {"* EXCEPT/EXCLUDE/REPLACE/RENAME", "", "list the columns"},
    {"* AS (", "a list of aliases after `*`", "put it after the table's alias"},
    {"DISTINCT ON", "", "use QUALIFY ROW_NUMBER() OVER (…) = 1"},
    {"SELECT TOP 0", "TOP", "use LIMIT"},
    {"LIMIT 0 ,", "LIMIT with two numbers", "use OFFSET"},
    {"LIMIT 0 )", "LIMIT inside an aggregate", "", true},
    {"WITH TIES", "", "use QUALIFY RANK() OVER (…)"},
    {"0 PERCENT", "PERCENT", "", true},
    {"EXCLUDE CURRENT/GROUP/TIES/NO", "EXCLUDE in a frame"},
    {"KEEP (", "KEEP", "use MIN_BY or MAX_BY"},
    {"ON OVERFLOW"},
    {"=/<>/!=/</<=/>/>=/LIKE/ILIKE ANY/SOME/ALL (", "a comparison with ANY, SOME or ALL", "use IN, MIN or MAX"},
    {"SIMILAR TO", "", "use REGEXP_LIKE"},
    {"REGEXP/RLIKE", "", "use REGEXP_LIKE"},
    {"COLLATE", "", "text is ordered by code point"},
    {"AT LOCAL"},
    {") DAY/YEAR TO", "a unit after a difference of times", "leave it out", true},
    {"STRUCT (/<", "STRUCT"},
    {"n/) - >", "the arrow of a lambda or a JSON path"},
    {"n = >", "a named argument"},
    {"$ 0", "a column or parameter by number", "use its name, and `:name` for a parameter"},
    {"@ n", "a parameter with `@`", "write it as `:name`"},
    {"n p", "a path with `:`", "write a nested field as `a.b`", true},
    {"U &", "a Unicode escape in a literal", "write the character itself"},
    {"{ p", "a parameter in a quantifier", "bound the rows in DEFINE, as in `COUNT(A.*) <= :n`"},
    {"RUNNING/FINAL n ./AS/,", "RUNNING or FINAL before a column", "write FINAL LAST(column)"},
});

constexpr auto kSlips = std::to_array<SyntaxAdvice::Hint>({
    {"= =", "compare with a single `=`"},
    {"^ =", "write `<>`"},
    {"/ /", "start a comment with `--`"},
    {"MATCH RECOGNIZE", "did you mean `MATCH_RECOGNIZE`?"},
    {"LIMIT -", "a count cannot be negative"},
    {"OFFSET -", "a count cannot be negative"},
});

constexpr auto kStrayCharacters = std::to_array<SyntaxAdvice::Hint>({
    {"‘’“”", "use straight quotes: ' for text and \" for names"},
    {"#", "start a comment with `--`"},
    {"&!", "the logical operators are AND, OR and NOT"},
});

constexpr std::array kOftenMissing{"BY", "AS", ")", "END", ",", "THEN", "AND", "MATCH", "ROW", "("};

/// After a comma, `PATTERN (A)` passes for a call, and the parser can get far.
std::optional<Repair> commaBeforePattern(const Tokens& tokens, size_t stuck) {
  for (size_t at = stuck; at-- > 1;) {
    if (tokens[at].getType() != SqlParser::PATTERN) continue;
    if (tokens[at - 1].getText() == ",") return Repair{at - 1, "", true, "remove this `,`"};
    break;
  }
  return std::nullopt;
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
  if (std::ranges::count(openers, SqlParser::PATTERN) > 0 && stuck + 1 < tokens.size()) {
    return "a pattern is made of variables, `|`, parentheses, `^`, `$`, `{- -}` and PERMUTE, each with at most one "
           "quantifier, such as `+`, `*?` or `{2,5}`";
  }
  if (openers.empty() || openers[0] != SqlParser::MATCH_RECOGNIZE ||
      std::ranges::count(kParts, tokens[stuck].getType()) == 0)
    return nullptr;
  return "the parts go in this order: PARTITION BY, ORDER BY, MEASURES, ROWS PER MATCH, AFTER MATCH SKIP, PATTERN "
         "(which is required), SUBSET, DEFINE";
}

const char* adviceForPlace(const Tokens& tokens, size_t stuck) {
  if (const char* advice = adviceForClause(tokens, stuck)) return advice;
  return tokens[stuck].getText() == "?" ? "write a parameter as `:name`" : nullptr;
}

}  // namespace

const SyntaxAdvice kSqlAdvice{
    .foreignFeatures = kFeatures,
    .strayCharacters = kStrayCharacters,
    .slips = kSlips,
    .oftenMissing = kOftenMissing,
    .forTextAsName = "single quotes are for text; write a name in double quotes",
    .forMalformedNumber = "write a length of time as INTERVAL '5' MINUTE, and such a name in double quotes",
    .forFirstToken = "a query starts with SELECT, WITH or VALUES",
    .likelyRepair = commaBeforePattern,
    .forPlace = adviceForPlace,
};

}  // namespace rowrex
