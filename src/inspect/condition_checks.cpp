#include "inspect/condition_checks.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/excerpt.h"
#include "core/merge_sort.h"
#include "core/text.h"
#include "plan/match_expr_binder.h"

namespace rowrex {
namespace {

using nlohmann::json;

json plainValue(Type type, Value value) {
  constexpr int64_t kLargestExact = (int64_t{1} << 53) - 1;
  constexpr size_t kLongest = 1000;
  if (!value.isValid()) return nullptr;
  if (type == Kind::Boolean) return value.isTrue();
  if (type == Kind::Double && std::isfinite(value.real())) return value.real();
  if (type == Kind::Bigint && value.integer() >= -kLargestExact && value.integer() <= kLargestExact)
    return value.integer();
  return shortened(formatValue(type, value), kLongest);
}

json describeValue(std::string_view text, json span, Type type, Value value) {
  json result;
  result["text"] = text;
  result["span"] = std::move(span);
  result["type"] = type.name();
  result["value"] = plainValue(type, value);
  return result;
}

std::string messageOf(const Value& failure) {
  try {
    failure.raise();
  } catch (const Error& error) {
    return error.diagnostic.message;
  }
}

}  // namespace

ConditionChecks::ConditionChecks(const ClauseInput& input, const ast::RowPattern& pattern, const SourceText& source,
                                 RunContext& context)
    : input_(input),
      source_(source),
      context_(context),
      match_(*input.clause, input.rows, context),
      definitions_(pattern.variables.size()) {
  const PatternNames names(pattern);
  for (const ast::NamedExpr& definition : pattern.definitions) {
    definitions_[names.requireVariable(definition.name)] = definition.value.span;
    findNavigations(definition.value);
  }
}

/// Binding moves a navigation to the columns inside it, so only the syntax tree knows that a `price` is `PREV(price)`.
void ConditionChecks::findNavigations(const ast::Expr& expr) {
  using enum PatternFunction;
  const PatternFunction function = expr.op == ast::Expr::Op::Call ? patternFunctionNamed(expr.text) : None;
  if (function == Prev || function == Next || function == First || function == Last) {
    navigations_.emplace(expr.span.begin, expr.span);
    return;
  }
  for (const ast::Expr& argument : expr.arguments) findNavigations(argument);
}

std::optional<Span> ConditionChecks::navigationAround(Span span) const {
  const auto after = navigations_.upper_bound(span.begin);
  if (after == navigations_.begin() || std::prev(after)->second.end < span.end) return std::nullopt;
  return std::prev(after)->second;
}

ConditionChecks::Probe ConditionChecks::makeProbe(const Expr& expr, Test& test) {
  const std::vector<MatchValue>& values = input_.clause->conditionValues;
  const auto placeOf = [&](ColumnId id) {
    return &test.readers.emplace_back(&match_.readerOf(&valueWithId(values, id) - values.data()))->current;
  };
  return {navigationAround(expr.span).value_or(expr.span), expr.type,
          RowEvaluator(expr, placeOf, scratch_, context_.host())};
}

/// Takes the operands of comparisons, and those of their parts that vary.
void ConditionChecks::addValues(const Expr& expr, Check& check, Test& test) {
  constexpr size_t kMostValues = 16;
  if (navigationAround(expr.span)) return;
  for (const Expr* operand : expr.arguments) {
    if (check.values.size() == kMostValues) return;
    const std::optional<Span> navigation = navigationAround(operand->span);
    const std::string_view text = source_.textOf(navigation.value_or(operand->span));
    const bool isTest = operand->op == Expr::Op::Call && operand->type == Kind::Boolean && !navigation;
    const bool isShown = !isTest && !text.empty() && (!operand->isConstant() || expr.type == Kind::Boolean);
    if (isShown &&
        std::ranges::none_of(check.values, [&](const Probe& seen) { return source_.textOf(seen.span) == text; }))
      check.values.push_back(makeProbe(*operand, test));
    addValues(*operand, check, test);
  }
}

ConditionChecks::Test& ConditionChecks::testOf(VariableId variable) {
  const auto [entry, isNew] = tests_.try_emplace(variable);
  Test& test = entry->second;
  if (!isNew) return test;
  const Condition& condition = input_.clause->conditions[variable];
  for (const Exprs* conjuncts : {&condition.ofRow, &condition.ofMatch}) {
    for (const Expr* conjunct : *conjuncts) {
      Probe probe = makeProbe(*conjunct, test);
      Check& check = test.checks[probe.span.begin];
      if (probe.span.end > check.span.end) check.span = probe.span;
      check.conjuncts.push_back(std::move(probe));
      addValues(*conjunct, check, test);
    }
  }
  mergeSort(test.readers);
  test.readers.erase(std::ranges::unique(test.readers).begin(), test.readers.end());
  return test;
}

json ConditionChecks::describe(Check& check) const {
  json result;
  result["text"] = source_.textOf(check.span);
  result["span"] = source_.describe(check.span);
  json& verdict = result["result"] = true;
  for (Probe& conjunct : check.conjuncts) {
    const Value& value = conjunct.evaluator.run();
    if (value.isFailed()) result["error"] = messageOf(value);
    if (!value.isTrue()) verdict = plainValue(Kind::Boolean, value);
    if (value.isFalse()) break;
  }
  json& values = result["values"] = json::array();
  for (Probe& probe : check.values) {
    values.push_back(
        describeValue(source_.textOf(probe.span), source_.describe(probe.span), probe.type, probe.evaluator.run()));
  }
  return result;
}

json ConditionChecks::test(Label label) {
  Test& test = testOf(label.variable());
  const RowId row = match_.end();
  scratch_.clear();
  match_.push(label);
  for (PartialMatch::Reader* reader : test.readers) match_.refresh(*reader, row);
  json checks = json::array();
  for (auto& [begin, check] : test.checks) checks.push_back(describe(check));
  match_.pop();
  return checks;
}

json ConditionChecks::testWithin(RowId start, RowId row) const {
  const Within& within = input_.clause->within.value();  // NOLINT(bugprone-unchecked-optional-access)
  const ColumnPtr keys = input_.rows.column(within.key);
  json check;
  check["text"] = concat("WITHIN ", source_.textOf(within.span));
  check["span"] = source_.describe(within.span);
  check["result"] = false;
  check["values"].push_back(describeValue("the first row", nullptr, within.timeline.type(), (*keys)[start]));
  check["values"].push_back(describeValue("this row", nullptr, within.timeline.type(), (*keys)[row]));
  return check;
}

bool passes(const json& check) { return check["result"].is_boolean() && check["result"].get<bool>(); }

json ConditionChecks::textOf(VariableId variable) const {
  return definitions_[variable].known() ? json(source_.textOf(definitions_[variable])) : json();
}

}  // namespace rowrex
