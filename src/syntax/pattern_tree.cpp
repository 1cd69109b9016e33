// MATCH_RECOGNIZE and its patterns.
#include "core/text.h"
#include "syntax/pattern_nodes.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

using Sql = TreeBuilder::Sql;

RowsPerMatch rowsPerMatch(Sql::RowsPerMatchContext* context) {
  using Rows = RowsPerMatch;
  if (context == nullptr || context->ONE() != nullptr) return Rows::One;
  if (context->OMIT() != nullptr) return Rows::AllOmitEmpty;
  return context->UNMATCHED() != nullptr ? Rows::AllWithUnmatched : Rows::AllShowEmpty;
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
  readPattern(context->alternation(), result);
  checkVariableCount(result.variables.size() + context->subset().size(), spanOf(context));
  for (auto* subset : context->subset()) result.subsets.push_back({name(subset->name()), names(subset->nameList())});
  for (auto* definition : context->definition()) {
    result.definitions.push_back({name(definition->name()), expression(definition->expression())});
  }
  return result;
}

void TreeBuilder::readPattern(Sql::AlternationContext* context, ast::RowPattern& into) {
  Variables variables{into.variables};
  into.pattern = alternation(context, variables);
  into.pattern.span = spanOf(context);
  compilePattern(into, patternBytes_);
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
  Pattern repeat =
      repeated(atom(context->atom(), variables),
               {quantifier, quantifier->exactly, quantifier->atLeast, quantifier->atMost}, spanOf(context));
  repeat.reluctant = context->reluctant != nullptr;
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
    checkVariableCount(variables.names.size(), span);
    return {.op = Op::Variable, .variable = entry->second, .span = span};
  }
  Pattern group{.op = context->exclusion != nullptr ? Op::Exclude : Op::Permute, .span = span};
  for (auto* each : context->alternation()) group.children.push_back(alternation(each, variables));
  return group.op == Op::Exclude ? std::move(group) : simplified(std::move(group));
}

}  // namespace rowrex
