#include "syntax/tree_builder.h"

#include "core/limits.h"

namespace rowrex {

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

ast::Name TreeBuilder::name(const antlr4::Token& token) {
  const bool quoted = token.getType() == Sql::QUOTED_NAME;
  std::string text = quoted ? unquoted(token) : token.getText();
  std::string folded = foldCase(text, host_);
  return {std::move(text), std::move(folded), quoted, spanOf(token)};
}

std::vector<ast::Name> TreeBuilder::names(Sql::NameListContext* context) {
  std::vector<ast::Name> result;
  if (context == nullptr) return result;
  for (auto* each : context->name()) result.push_back(name(each));
  return result;
}

ast::Path TreeBuilder::path(Sql::PathContext* context) {
  if (context->word().size() >= kMaxNesting) refuseDeepNesting(spanOf(context));
  ast::Path result{name(context->name())};
  for (auto* word : context->word()) result.push_back(name(word));
  return result;
}

}  // namespace rowrex
