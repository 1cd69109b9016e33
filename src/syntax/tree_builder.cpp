#include "syntax/tree_builder.h"

#include "core/limits.h"

namespace rowrex {

ast::Name TreeBuilder::name(const antlr4::Token& token) {
  const bool quoted = token.getType() == Sql::QUOTED_NAME;
  return makeName(quoted ? unquoted(token) : token.getText(), quoted, spanOf(token), host_);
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
