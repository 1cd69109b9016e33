// MATCH_RECOGNIZE and its patterns.
#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

using Sql = TreeBuilder::Sql;

uint32_t boundOf(const antlr4::Token* token, uint32_t otherwise) {
  if (token == nullptr) return otherwise;
  const auto bound = parseInteger(token->getText());
  if (!bound) compileError("invalid_pattern", "a quantifier's bound must be a whole number", spanOf(*token));
  if (*bound >= kUnbounded) refuseLargePattern(spanOf(*token));
  return *bound;
}

RowsPerMatch rowsPerMatch(Sql::RowsPerMatchContext* context) {
  using Rows = RowsPerMatch;
  if (context == nullptr || context->ONE() != nullptr) return Rows::One;
  if (context->OMIT() != nullptr) return Rows::AllOmitEmpty;
  return context->UNMATCHED() != nullptr ? Rows::AllWithUnmatched : Rows::AllShowEmpty;
}

[[noreturn]] void refuseManyVariables(Span span) {
  limitError("pattern_too_large", concat("the pattern has more than ", kMaxPatternVariables, " variables and subsets"),
             span);
}

/// BigQuery's only option, which is off by default.
void checkOption(Sql::OptionContext* context) {
  if (context == nullptr) return;
  if (context->TRUE() != nullptr || !equalsIgnoringAsciiCase(context->name()->getText(), "use_longest_match"))
    unsupported(concat("`", sourceText(context), "`"), spanOf(context),
                "a match is the one that the pattern prefers: put the longer alternative first");
}

Pattern simplified(Pattern list) { return list.children.size() == 1 ? std::move(list.children[0]) : std::move(list); }

}  // namespace

ast::Recognize TreeBuilder::recognize(Sql::RecognizedContext* context, ast::SourcePtr input) {
  for (auto* mode : {context->rowPattern()->INITIAL(), context->rowPattern()->SEEK()}) {
    if (mode != nullptr)
      compileError("invalid_pattern", "INITIAL and SEEK belong to a pattern in a window, not to MATCH_RECOGNIZE",
                   spanOf(*mode->getSymbol()));
  }
  checkOption(context->option());
  ast::Recognize result{.input = std::move(input),
                        .partitionBy = partitionBy(context->partitionBy()),
                        .orderBy = orderBy(context->orderBy()),
                        .rows = rowsPerMatch(context->rowsPerMatch()),
                        .pattern = rowPattern(context->rowPattern(), context->measures())};
  if (auto* rows = context->rowsPerMatch(); rows != nullptr && rows->TIMEOUT() != nullptr) {
    result.pattern.showsTimeouts = true;
    if (!result.pattern.within)
      compileError("invalid_pattern", "SHOW TIMEOUT MATCHES needs a deadline", spanOf(rows),
                   "add one after the pattern, as in WITHIN INTERVAL '15' MINUTE");
  }
  if (context->partitionBy() != nullptr) {
    for (auto* key : context->partitionBy()->expression()) result.partitionTexts.push_back(sourceText(key));
  }
  for (const ast::SortKey& key : result.orderBy) {
    if (key.value.op == ast::Expr::Op::Number)
      unsupported("a column's number in the ORDER BY of MATCH_RECOGNIZE", key.value.span, "write the column's name");
  }
  return result;
}

ast::RowPattern TreeBuilder::rowPattern(Sql::RowPatternContext* context, Sql::MeasuresContext* measures) {
  ast::RowPattern result{.afterMatch = afterMatch(context->afterMatch()), .seek = context->SEEK() != nullptr};
  if (context->WITHIN() != nullptr) result.within = {expression(context->expression())};
  for (auto* measure : measures != nullptr ? measures->measure() : std::vector<Sql::MeasureContext*>()) {
    if (measure->alias == nullptr && measure->bareAlias == nullptr) {
      compileError("syntax_error", "this measure has no name", spanOf(measure), "add `AS` and a name after it");
    }
    result.measures.push_back({name(*measure->getStop()), expression(measure->expression())});
  }
  Variables variables{result.variables};
  result.pattern = alternation(context->alternation(), variables);
  result.pattern.span = spanOf(context->alternation());
  result.compiled = std::make_shared<const CompiledPattern>(result.pattern, result.variables.size());
  patternBytes_ += result.compiled->bytes();
  if (patternBytes_ > kMaxPatternBytes) refuseLargePattern(result.pattern.span);
  if (result.variables.size() + context->subset().size() > kMaxPatternVariables) refuseManyVariables(spanOf(context));
  for (auto* subset : context->subset()) result.subsets.push_back({name(subset->name()), names(subset->nameList())});
  for (auto* definition : context->definition()) {
    result.definitions.push_back({name(definition->name()), expression(definition->expression())});
  }
  return result;
}

ast::AfterMatch TreeBuilder::afterMatch(Sql::AfterMatchContext* context) {
  if (context == nullptr || context->PAST() != nullptr) return {};
  if (context->name() == nullptr) return {.skip = Skip::ToNextRow};
  return {context->FIRST() != nullptr ? Skip::ToFirst : Skip::ToLast, name(context->name()), spanOf(context)};
}

Pattern TreeBuilder::alternation(Sql::AlternationContext* context, Variables& variables) {
  Pattern alternatives{.op = Pattern::Op::Alternation, .span = spanOf(context)};
  for (auto* concatenation : context->concatenation()) {
    Pattern sequence{.op = Pattern::Op::Sequence, .span = spanOf(concatenation)};
    for (auto* each : concatenation->factor()) sequence.children.push_back(factor(each, variables));
    alternatives.children.push_back(simplified(std::move(sequence)));
  }
  return simplified(std::move(alternatives));
}

Pattern TreeBuilder::factor(Sql::FactorContext* context, Variables& variables) {
  auto* quantifier = context->quantifier();
  if (quantifier == nullptr) return atom(context->atom(), variables);
  Pattern repeat{.op = Pattern::Op::Repeat, .reluctant = context->reluctant != nullptr, .span = spanOf(context)};
  repeat.children.push_back(atom(context->atom(), variables));
  const std::string symbol = quantifier->getStart()->getText();
  repeat.atLeast = boundOf(quantifier->exactly, boundOf(quantifier->atLeast, symbol == "+" ? 1 : 0));
  repeat.atMost = boundOf(quantifier->exactly, boundOf(quantifier->atMost, symbol == "?" ? 1 : kUnbounded));
  if (repeat.atLeast > repeat.atMost) {
    compileError("invalid_pattern", "this quantifier's lower bound is above its upper bound", spanOf(quantifier),
                 concat("did you mean `{", repeat.atMost, ",", repeat.atLeast, "}`?"));
  }
  return repeat;
}

Pattern TreeBuilder::atom(Sql::AtomContext* context, Variables& variables) {
  using Op = Pattern::Op;
  const Span span = spanOf(context);
  if (context->anchor != nullptr)
    return {.op = context->anchor->getText() == "^" ? Op::PartitionStart : Op::PartitionEnd, .span = span};
  if (context->name() != nullptr) {
    ast::Name variable = name(context->name());
    const auto [entry, isNew] = variables.ids.try_emplace(variable.key(), variables.names.size());
    if (isNew) variables.names.push_back(std::move(variable));
    if (variables.names.size() > kMaxPatternVariables) refuseManyVariables(span);
    return {.op = Op::Variable, .variable = entry->second, .span = span};
  }
  Pattern group{.op = context->exclusion != nullptr ? Op::Exclude : Op::Permute, .span = span};
  for (auto* each : context->alternation()) group.children.push_back(alternation(each, variables));
  return group.op == Op::Exclude ? std::move(group) : simplified(std::move(group));
}

}  // namespace rowrex
