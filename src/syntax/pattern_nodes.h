#pragma once

// Makes and checks patterns, for every language.

#include "syntax/nodes.h"

namespace rowrex {

/// Written as `*`, `+`, `?` or in braces, where any of the bounds may be null.
struct Quantifier {
  antlr4::ParserRuleContext* context;
  const antlr4::Token* exactly;
  const antlr4::Token* atLeast;
  const antlr4::Token* atMost;
};

Pattern repeated(Pattern part, const Quantifier& quantifier, Span span);
void checkVariableCount(size_t variablesAndSubsets, Span span);
/// `bytes` adds up the sizes of a query's patterns.
void compilePattern(ast::RowPattern& pattern, size_t& bytes);

}  // namespace rowrex
