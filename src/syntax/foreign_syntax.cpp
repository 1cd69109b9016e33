// Rules for SQL that is only ever refused would make the parser larger and slower. Such SQL is known by a telling
// phrase near the place where the parser stops instead.
#include "syntax/foreign_syntax.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "SqlParser.h"
#include "core/text.h"

namespace rowrex {
namespace {

using grammar::SqlParser;

struct Feature {
  /// Tokens, separated by spaces. `a/b` is either; `n` is any name, `0` any number, `p` any parameter, `^^` the start.
  const char* phrase;
  /// Empty if the phrase is its own name.
  const char* name = "";
  const char* advice = "";
  /// Whether the phrase also occurs in SQL that runs, and so counts only if the parser stops inside it.
  bool isCommon = false;
};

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

bool fits(const antlr4::Token& token, std::string_view choice) {
  if (choice == "n") return isName(token.getType());
  if (choice == "0") return token.getType() == SqlParser::NUMBER;
  if (choice == "p") return token.getType() == SqlParser::PARAMETER;
  return equalsIgnoringAsciiCase(token.getText(), choice);
}

/// The end of the phrase if it begins at this token, or else 0.
size_t endOfPhrase(const Tokens& tokens, size_t at, std::string_view phrase) {
  for (const auto word : std::views::split(phrase, ' ')) {
    const std::string_view choices(word.begin(), word.end());
    if (choices == "^^" && at == 0) continue;
    const auto fitsHere = [&](auto choice) { return fits(tokens[at], {choice.begin(), choice.end()}); };
    if (at == tokens.size() || std::ranges::none_of(std::views::split(choices, '/'), fitsHere)) return 0;
    ++at;
  }
  return at;
}

}  // namespace

void refuseForeignSyntax(const Tokens& tokens, size_t stuck) {
  // Keywords pass for names, so the parser may get a little past a phrase.
  constexpr size_t kOvershoot = 3;
  constexpr size_t kLookBack = 6;
  for (const Feature& feature : kFeatures) {
    for (size_t begin = stuck - std::min(stuck, kLookBack); begin <= stuck; ++begin) {
      const size_t end = endOfPhrase(tokens, begin, feature.phrase);
      if (end == 0 || stuck >= end + (feature.isCommon ? 0 : kOvershoot)) continue;
      std::vector<std::string> words;
      for (size_t at = begin; at < end; ++at) words.push_back(asciiUpper(tokens[at].getText()));
      unsupported(*feature.name != 0 ? feature.name : joined(words, " "),
                  spanOf(tokens[begin]).through(spanOf(tokens[end - 1])), feature.advice);
    }
  }
}

}  // namespace rowrex
