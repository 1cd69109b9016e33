#include "syntax/pattern_nodes.h"

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"

namespace rowrex {
namespace {

uint32_t boundOf(const antlr4::Token* token, uint32_t otherwise) {
  if (token == nullptr) return otherwise;
  const auto bound = parseInteger(token->getText());
  if (!bound) compileError("invalid_pattern", "a quantifier's bound must be a whole number", spanOf(*token));
  if (*bound >= kUnbounded) refuseLargePattern(spanOf(*token));
  return *bound;
}

}  // namespace

Pattern repeated(Pattern part, const Quantifier& quantifier, Span span) {
  Pattern repeat{.op = Pattern::Op::Repeat, .span = span};
  repeat.children.push_back(std::move(part));
  const std::string symbol = quantifier.context->getStart()->getText();
  repeat.atLeast = boundOf(quantifier.exactly, boundOf(quantifier.atLeast, symbol == "+" ? 1 : 0));
  repeat.atMost = boundOf(quantifier.exactly, boundOf(quantifier.atMost, symbol == "?" ? 1 : kUnbounded));
  if (repeat.atLeast > repeat.atMost) {
    compileError("invalid_pattern", "this quantifier's lower bound is above its upper bound",
                 spanOf(quantifier.context), concat("did you mean `{", repeat.atMost, ",", repeat.atLeast, "}`?"));
  }
  return repeat;
}

void checkVariableCount(size_t variablesAndSubsets, Span span) {
  if (variablesAndSubsets <= kMaxPatternVariables) return;
  limitError("pattern_too_large", concat("the pattern has more than ", kMaxPatternVariables, " variables and subsets"),
             span);
}

void compilePattern(ast::RowPattern& pattern, size_t& bytes) {
  pattern.compiled = std::make_shared<const CompiledPattern>(pattern.pattern, pattern.variables.size());
  bytes += pattern.compiled->bytes();
  if (bytes > kMaxPatternBytes) refuseLargePattern(pattern.pattern.span);
}

}  // namespace rowrex
