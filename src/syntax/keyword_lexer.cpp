// ANTLR 4.9 has no case-insensitive lexer, so the grammar only declares its keywords and they are recognised here. That
// also keeps the lexer's automaton small, which shortens the first parse.
#include "syntax/keyword_lexer.h"

#include <ankerl/unordered_dense.h>

#include "SqlLexer.h"
#include "SqlParser.h"
#include "core/calendar.h"
#include "core/limits.h"
#include "core/text.h"

namespace rowrex {
namespace {

using grammar::SqlParser;

struct Vocabulary {
  Vocabulary() {
    const SqlParser parser(nullptr);
    const antlr4::dfa::Vocabulary& vocabulary = parser.getVocabulary();
    spellings.resize(vocabulary.getMaxTokenType() + 1);
    for (size_t type = 1; type < spellings.size(); ++type) {
      std::string& spelling = spellings[type];
      if (const std::string literal = vocabulary.getLiteralName(type); !literal.empty()) {
        spelling = literal.substr(1, literal.size() - 2);
      } else if (type >= SqlParser::AFTER && type != SqlParser::UNIT) {
        spelling = vocabulary.getSymbolicName(type);
        if (spelling.ends_with('_')) spelling.pop_back();  // marks a name that C++ or ANTLR has taken
        keywords.push_back(spelling);
      }
      if (!spelling.empty()) types[spelling] = type;
    }
    const antlr4::atn::ATN& atn = parser.getATN();
    names = atn.nextTokens(atn.ruleToStartState[SqlParser::RuleName]);
  }

  std::vector<std::string> spellings;
  std::vector<std::string> keywords;
  ankerl::unordered_dense::map<std::string, size_t> types;
  antlr4::misc::IntervalSet names;
};

const Vocabulary& vocabulary() {
  static const Vocabulary kVocabulary;
  return kVocabulary;
}

std::string_view checkedLength(std::string_view text) {
  if (text.size() <= kMaxQueryBytes) return text;
  limitError("query_too_long", concat("the query is longer than ", kMaxQueryBytes, " bytes"), {},
             "pass long lists of values as a table");
}

bool endsValue(size_t type) {
  const std::string spelling = spellingOf(type);
  return spelling.empty() || isName(type) || spelling == ")" || spelling == "]" || spelling == "NULL" ||
         spelling == "TRUE" || spelling == "FALSE";
}

}  // namespace

Tokens::Tokens(std::string_view text)
    : input_(checkedLength(text)), lexer_(std::make_unique<grammar::SqlLexer>(&input_)) {
  do {
    const auto token = lexer_->nextToken();
    antlr4::CommonToken& added = tokens_.emplace_back(static_cast<const antlr4::CommonToken&>(*token));
    if (added.getType() == SqlParser::WORD) added.setType(tokenTypeOf(asciiUpper(added.getText())));
  } while (tokens_.back().getType() != antlr4::Token::EOF);
  checkNesting();
}

/// The parser recurses, so this has to be settled before it starts.
void Tokens::checkNesting() const {
  std::string open;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const std::string spelling = spellingOf(tokens_[i].getType());
    const size_t previous = i > 0 ? tokens_[i - 1].getType() : 0;
    if (spelling == "(" || spelling == "[" || spelling == "{-") {
      open += '(';
    } else if (spelling == "CASE" || (spelling == "<" && previous == SqlParser::ARRAY)) {
      open += spelling[0];
    } else if (spelling == ")" || spelling == "]" || spelling == "-}") {
      open.resize(open.find('(') == std::string::npos ? 0 : open.rfind('('));
    } else if ((spelling == "END" && open.ends_with('C') && endsValue(previous)) ||
               (spelling == ">" && open.ends_with('<'))) {
      open.pop_back();
    }
    if (open.size() > kMaxNesting) refuseDeepNesting(spanOf(tokens_[i]));
  }
}

void refuseDeepNesting(Span span) {
  limitError("nesting_too_deep", concat("the query nests more than ", kMaxNesting, " levels deep"), span);
}

Span spanOf(const antlr4::Token& token) {
  return {static_cast<int32_t>(token.getStartIndex()), static_cast<int32_t>(token.getStopIndex() + 1)};
}

const std::vector<std::string>& keywords() { return vocabulary().keywords; }

size_t tokenTypeOf(const std::string& text) {
  if (const auto found = vocabulary().types.find(text); found != vocabulary().types.end()) return found->second;
  return timeUnitNamed(text) ? SqlParser::UNIT : SqlParser::WORD;
}

std::string spellingOf(size_t tokenType) {
  return tokenType < vocabulary().spellings.size() ? vocabulary().spellings[tokenType] : std::string();
}

bool isName(size_t tokenType) { return vocabulary().names.contains(tokenType); }

}  // namespace rowrex
