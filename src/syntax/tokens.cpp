#include "syntax/tokens.h"

#include "core/deadline.h"
#include "core/limits.h"
#include "core/text.h"

namespace rowrex {
namespace {

std::string_view checkedLength(std::string_view text) {
  if (text.size() <= kMaxQueryBytes) return text;
  limitError("query_too_long", concat("the query is longer than ", kMaxQueryBytes, " bytes"), {},
             "pass long lists of values as a table");
}

bool endsValue(const Grammar& grammar, size_t type) {
  const std::string spelling = grammar.spellingOf(type);
  return spelling.empty() || grammar.isName(type) || spelling == ")" || spelling == "]" || spelling == "NULL" ||
         spelling == "TRUE" || spelling == "FALSE";
}

}  // namespace

Tokens::Tokens(std::string_view text, const Grammar& grammar)
    : grammar_(grammar), input_(checkedLength(text)), lexer_(grammar.makeLexer(&input_)) {
  do {
    Deadline::spend(32);
    const auto token = lexer_->nextToken();
    antlr4::CommonToken& added = tokens_.emplace_back(static_cast<const antlr4::CommonToken&>(*token));
    if (added.getType() == grammar.word) added.setType(grammar.tokenTypeOf(asciiUpper(added.getText())));
  } while (tokens_.back().getType() != antlr4::Token::EOF);
  checkNesting();
}

/// The parser recurses, so this has to be settled before it starts.
void Tokens::checkNesting() const {
  std::string open;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    Deadline::spend(16);
    const std::string spelling = grammar_.spellingOf(tokens_[i].getType());
    const size_t previous = i > 0 ? tokens_[i - 1].getType() : 0;
    if (spelling == "(" || spelling == "[" || spelling == "{-") {
      open += '(';
    } else if (spelling == "CASE" || (spelling == "<" && grammar_.spellingOf(previous) == "ARRAY")) {
      open += spelling[0];
    } else if (spelling == ")" || spelling == "]" || spelling == "-}") {
      open.resize(open.find('(') == std::string::npos ? 0 : open.rfind('('));
    } else if ((spelling == "END" && open.ends_with('C') && endsValue(grammar_, previous)) ||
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
  Deadline::spend(16);  // each node of a syntax tree comes by here
  return {static_cast<int32_t>(token.getStartIndex()), static_cast<int32_t>(token.getStopIndex() + 1)};
}

Span spanOf(antlr4::ParserRuleContext* context) {
  const Span first = spanOf(*context->getStart());
  return context->children.empty() ? Span{first.begin, first.begin} : first.through(spanOf(*context->getStop()));
}

std::string unquoted(const antlr4::Token& token) {
  const std::string text = token.getText();
  std::string content;
  for (size_t i = 1; i + 1 < text.size(); i += text[i] == text[0] ? 2 : 1) content += text[i];
  return content;
}

std::string sourceText(antlr4::ParserRuleContext* context) {
  return context->getStart()->getInputStream()->getText(
      antlr4::misc::Interval(context->getStart()->getStartIndex(), context->getStop()->getStopIndex()));
}

}  // namespace rowrex
