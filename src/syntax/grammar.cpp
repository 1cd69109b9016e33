// ANTLR 4.9 has no case-insensitive lexer, so a grammar only declares its keywords and they are recognised here. That
// also keeps the lexer's automaton small, which shortens the first parse.
#include "syntax/grammar.h"

#include <algorithm>

#include "core/calendar.h"

namespace rowrex {

Grammar::Grammar(decltype(makeLexer) makeLexer, decltype(makeParser) makeParser,
                 decltype(parseStatement) parseStatement)
    : makeLexer(makeLexer), makeParser(makeParser), parseStatement(parseStatement) {
  const auto parser = makeParser(nullptr);
  const antlr4::dfa::Vocabulary& vocabulary = parser->getVocabulary();
  const std::initializer_list<std::pair<std::string_view, size_t*>> known{{"WORD", &word},
                                                                          {"NUMBER", &number},
                                                                          {"STRING", &string},
                                                                          {"PARAMETER", &parameter},
                                                                          {"MALFORMED_NUMBER", &malformedNumber},
                                                                          {"UNCLOSED", &unclosed},
                                                                          {"STRAY", &stray},
                                                                          {"UNIT", &unit_}};
  spellings_.resize(vocabulary.getMaxTokenType() + 1);
  for (size_t type = 1; type < spellings_.size(); ++type) {
    const std::string symbol = vocabulary.getSymbolicName(type);
    for (const auto& [name, member] : known) *member = name == symbol ? type : *member;
    std::string& spelling = spellings_[type];
    if (const std::string literal = vocabulary.getLiteralName(type); !literal.empty()) {
      spelling = literal.substr(1, literal.size() - 2);
    } else if (stray != 0 && type > stray && type != unit_) {
      spelling = symbol;
      if (spelling.ends_with('_')) spelling.pop_back();  // marks a name that C++ or ANTLR has taken
      keywords_.push_back(spelling);
    }
    if (!spelling.empty()) types_[spelling] = type;
  }
  const std::vector<std::string>& rules = parser->getRuleNames();
  const antlr4::atn::ATN& atn = parser->getATN();
  names_ = atn.nextTokens(atn.ruleToStartState.at(std::ranges::find(rules, "name") - rules.begin()));
}

size_t Grammar::tokenTypeOf(const std::string& text) const {
  if (const auto found = types_.find(text); found != types_.end()) return found->second;
  return unit_ != 0 && timeUnitNamed(text) ? unit_ : word;
}

std::string Grammar::spellingOf(size_t tokenType) const {
  return tokenType < spellings_.size() ? spellings_[tokenType] : std::string();
}

bool Grammar::isWord(size_t tokenType) const {
  return tokenType == word || (tokenType > stray && tokenType != antlr4::Token::EOF);
}

}  // namespace rowrex
