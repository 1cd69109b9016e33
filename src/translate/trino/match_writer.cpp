#include "translate/trino/match_writer.h"

#include <algorithm>

#include "core/calendar.h"
#include "core/text.h"
#include "plan/bind_within.h"
#include "translate/trino/conversions.h"
#include "translate/trino/functions.h"
#include "translate/trino/pattern_text.h"

namespace rowrex::trino {
namespace {

std::string variableName(const ast::Name& name) { return quotedName(name.key()); }

bool saysFinal(const ast::Expr& call) { return call.clauses->semantics == ast::CallClauses::Semantics::Final; }

std::string afterMatchText(const ast::AfterMatch& after) {
  if (after.skip == Skip::PastLastRow) return "PAST LAST ROW";
  if (after.skip == Skip::ToNextRow) return "TO NEXT ROW";
  return concat(after.skip == Skip::ToFirst ? "TO FIRST " : "TO LAST ", variableName(after.target));
}

}  // namespace

MatchWriter::MatchWriter(Translation& translation, Relation& input, const ast::RowPattern& pattern,
                         std::span<const ast::SortKey> orderBy, Sight sight)
    : ExprWriter(translation, input.scope),
      input_(input),
      pattern_(pattern),
      orderBy_(orderBy),
      names_(pattern),
      sight_(sight) {}

std::string MatchWriter::plainName(ColumnId id) {
  const Column& column = translation()[id];
  const bool isPlain = column.fields.empty() && column.expression.empty();
  return quotedName(translation()[isPlain ? id : helperColumn(translation(), input_, translation().read(id))].name);
}

Sql MatchWriter::writeColumn(const ast::Expr& column) {
  const PathView path = column.path;
  const PatternFunction function = patternFunctionNamed(asciiLower(path[0].text));
  if (isBareWord(column) && function >= PatternFunction::Classifier && !translation().findCertain(scope(), path))
    return writePatternFunction(function, {.span = column.span, .text = path[0].text});
  // A column `user.name` is still itself beside a variable USER.
  if (path.size() == 1 || !names_.find(path[0]) ||
      (scope().find(path.subspan(1)) == nullptr && translation().findCertain(scope(), path)))
    return ExprWriter::writeColumn(column);
  ast::Expr unqualified = column;
  unqualified.path.erase(unqualified.path.begin());
  variable_ = variableName(path[0]);
  Sql result = ExprWriter::writeColumn(unqualified);
  variable_.clear();
  return result;
}

Sql MatchWriter::writeRead(ColumnId id) {
  // In an aggregate's FILTER, a column without a variable is of the aggregate's rows.
  const std::string variable = variable_.empty() ? enclosing_.variable : variable_;
  return navigated(variable, concat(variable, variable.empty() ? "" : ".", plainName(id)),
                   translation().read(id).type());
}

Sql MatchWriter::navigated(const std::string& variable, const std::string& read, Type type) {
  enclosing_.variable = enclosing_.isAggregate || enclosing_.physicalOffset != 0 ? variable : "";
  if (enclosing_.isAggregate) return opaque(builder(), read, type);
  const auto [isAggregate, fromFirst, saysFinal, logical, physical, named] = enclosing_;
  const bool final = saysFinal ? sight_ != Sight::Whole : sight_ == Sight::AllFinal;
  std::string text = read;
  if (fromFirst || logical > 0 || final)
    text = concat(final ? "FINAL " : "", fromFirst ? "FIRST(" : "LAST(", text, logical > 0 ? concat(", ", logical) : "",
                  ")");
  const int64_t distance = std::abs(physical);
  if (distance > 0)
    text = concat(physical < 0 ? "PREV(" : "NEXT(", text, distance > 1 ? concat(", ", distance) : "", ")");
  // Trino's RUNNING FIRST looks past the current row.
  if (fromFirst && !final && sight_ == Sight::Running && (logical > 0 || !variable.empty()))
    text = concat("IF(COUNT(", variable, variable.empty() ? "" : ".", "*) > ", logical, ", ", text, ")");
  return opaque(builder(), text, type);
}

Sql MatchWriter::writeCall(const ast::Expr& call) {
  if (const PatternFunction function = patternFunctionNamed(call.text); function != PatternFunction::None)
    return writePatternFunction(function, call);
  if (const Registry::Entry* entry = aggregateOf(call)) return writeAggregate(call, *entry);
  if (call.text == "try") refuse("`try` in a pattern", call.span, "compute it in a subquery");
  return ExprWriter::writeCall(call);
}

Sql MatchWriter::writePatternFunction(PatternFunction function, const ast::Expr& call) {
  switch (function) {
    case PatternFunction::Prev: return writeNavigation(call, -1);
    case PatternFunction::Next: return writeNavigation(call, 1);
    case PatternFunction::First:
    case PatternFunction::Last: return writeNavigation(call, 0);
    case PatternFunction::MatchNumber: return opaque(builder(), "MATCH_NUMBER()", Kind::Bigint);
    case PatternFunction::Classifier: {
      const std::string variable =
          call.arguments.empty() ? enclosing_.variable : variableName(call.arguments[0].path[0]);
      const Enclosing written = enclosing_;
      // In DEFINE, Trino misses matches with PREV(CLASSIFIER()), and not with LAST(CLASSIFIER(), 1).
      if (variable.empty() && !written.fromFirst && written.physicalOffset < 0)
        enclosing_.logicalOffset -= std::exchange(enclosing_.physicalOffset, 0);
      Sql label = navigated(variable, concat("CLASSIFIER(", variable, ")"), Kind::Varchar);
      enclosing_.logicalOffset = written.logicalOffset;
      enclosing_.physicalOffset = written.physicalOffset;
      return label;
    }
    case PatternFunction::RowInMatch:
      if (enclosing_.isAggregate) refuse(concat(asciiUpper(call.text), " inside an aggregate"), call.span);
      return opaque(builder(), sight_ == Sight::AllFinal ? "FINAL COUNT(*)" : "COUNT(*)", Kind::Bigint);
    default: return literal(builder().boolean(false));  // no match times out without SHOW TIMEOUT MATCHES
  }
}

uint64_t MatchWriter::offsetOf(const ast::Expr& call, uint64_t otherwise) const {
  if (call.arguments.size() < 2) return otherwise;
  // Trino adds it to a 32-bit position, and no partition there has as many rows.
  return std::min<uint64_t>(bindCount(translation().binder(), call.arguments[1], "an offset"), INT32_MAX / 2);
}

/// `direction` is 0 for FIRST and LAST.
Sql MatchWriter::writeNavigation(const ast::Expr& call, int64_t direction) {
  if (direction != 0) {
    enclosing_.physicalOffset = direction * static_cast<int64_t>(offsetOf(call, 1));
  } else {
    enclosing_.fromFirst = patternFunctionNamed(call.text) == PatternFunction::First;
    enclosing_.final = saysFinal(call);
    enclosing_.logicalOffset = offsetOf(call, 0);
  }
  Sql value = write(call.arguments[0]);
  std::optional<Sql> exists;
  // The default of LAG is for a row that does not exist, not for a NULL. A column that is never NULL tells them apart.
  if (call.arguments.size() == 3)
    exists = writeRead(helperColumn(translation(), input_, literal(builder().boolean(true))));
  enclosing_ = {};
  return exists ? choose(builder(), {*exists}, {value, write(call.arguments[2])}, call.span) : value;
}

Sql MatchWriter::writeAggregate(const ast::Expr& call, const Registry::Entry& entry) {
  enclosing_ = {.isAggregate = true};
  if (!call.arguments.empty() && call.arguments[0].op == ast::Expr::Op::Star && !call.arguments[0].path.empty())
    enclosing_.variable = variableName(call.arguments[0].path[0]);
  Aggregation aggregation = writeAggregation(call);
  // Any part may be the first to name the variable.
  if (aggregation.filter && !enclosing_.variable.empty()) aggregation = writeAggregation(call);
  aggregation.variable = enclosing_.variable;
  const auto isInOrder = [&](const SortKey& key, const SortKey& ofRows) {
    return key.text == ofRows.text && key.order == ofRows.order;
  };
  if (!aggregation.orderBy.empty() &&
      std::ranges::mismatch(aggregation.orderBy, writeSortKeys(orderBy_), isInOrder).in1 == aggregation.orderBy.end())
    aggregation.orderBy.clear();
  enclosing_ = {};
  if (sight_ == Sight::AllFinal || (sight_ == Sight::Running && saysFinal(call))) aggregation.before = "FINAL ";

  // Trino computes an argument for every row in advance, even where it fails, unless it reads the match.
  const auto mayFail = [](const Sql& value) { return value.text.find(kDivisionByZero) != std::string::npos; };
  if (std::ranges::any_of(aggregation.arguments, mayFail) || (aggregation.filter && mayFail(*aggregation.filter))) {
    Sqls conditions{opaque(builder(), concat("CLASSIFIER(", aggregation.variable, ") IS NOT NULL"), Kind::Boolean)};
    if (aggregation.filter) conditions.push_back(*aggregation.filter);
    aggregation.filter = connect(builder(), "AND", conditions);
  }
  return callAggregate(builder(), entry, std::move(aggregation));
}

/// Trino takes only a column without a variable before IN.
Sql MatchWriter::writeIn(const Sql& value, const Relation& candidates, Span span) {
  if (value.text.find('(') == std::string::npos && value.text.find("\".") == std::string::npos)
    return ExprWriter::writeIn(value, candidates, span);
  const Sql rows = opaque(builder(), candidates.sql, Kind::Null);
  return fill(builder(),
              "IF(EXISTS (\n@2\n), contains((SELECT array_agg(v) FROM (\n@2\n) AS candidates (v)), @1), FALSE)",
              {value, rows}, Kind::Boolean);
}

/// A comparison with NULL holds for no row, so a row without a key is in no match.
std::optional<Sql> MatchWriter::writeWithin() {
  if (!pattern_.within) return std::nullopt;
  const Span span = pattern_.within->bound.span;
  const Distance distance = bindBound(translation().binder(), pattern_.within->bound);
  const Sql bound = literal(builder().constant(distance.type, Value::ofInteger(distance.cell), span));

  std::optional<Sql> sortKey;
  if (!orderBy_.empty()) sortKey = write(orderBy_[0].value);
  const auto& timeColumn = pattern_.within->timeColumn;
  const auto firstKey = [&] { return write(orderBy_[0].value); };
  const auto key = [&] { return timeColumn ? columnOr(*timeColumn, firstKey) : firstKey(); };
  const Sql current = key();
  enclosing_.fromFirst = true;
  Sql first = key();
  enclosing_ = {};
  if (bound.type() == Kind::Interval && distance.cell % kDay != 0) first = withTimeOfDay(builder(), first);

  const bool isSorted = sortKey && translation().fold(sortKey->text) == translation().fold(current.text);
  Sqls limits;
  if (!isSorted || !orderBy_[0].order.descending)
    limits.push_back(fill(builder(), "#1 <= #2 + #3", {current, first, bound}, Kind::Boolean));
  if (!isSorted || orderBy_[0].order.descending)
    limits.push_back(fill(builder(), "#1 >= #2 - #3", {current, first, bound}, Kind::Boolean));
  return connect(builder(), "AND", limits);
}

std::string MatchWriter::writePattern() {
  sight_ = Sight::Whole;
  std::vector<std::string> variables;
  for (const ast::Name& variable : pattern_.variables) variables.push_back(variableName(variable));
  // Trino wants at least one variable, and wants each in the pattern. One that fits no row changes nothing there.
  if (variables.empty()) variables.push_back(quotedName(translation().newHelperName()));
  std::vector<bool> used(variables.size());
  std::string pattern = patternText(withoutEmptyLoops(pattern_.pattern), variables, used);
  if (std::ranges::count(used, false) > 0) pattern = concat("(", pattern, ")");

  std::vector<Sqls> conditions(variables.size());
  if (const auto within = writeWithin()) conditions.assign(variables.size(), {*within});
  for (const auto& [name, condition] : pattern_.definitions)
    conditions[names_.requireVariable(name)].push_back(write(condition));
  std::vector<std::string> definitions;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (!used[i]) pattern += concat(" ", variables[i], "?");
    if (!used[i] || conditions[i].empty()) conditions[i] = {literal(builder().boolean(used[i]))};
    if (conditions[i][0].text == "NULL") conditions[i][0].text = "FALSE";
    definitions.push_back(concat("\n  ", variables[i], " AS ", connect(builder(), "AND", conditions[i]).text));
  }
  std::vector<std::string> subsets;
  for (const ast::Subset& subset : pattern_.subsets) {
    std::vector<std::string> members;
    for (const ast::Name& member : subset.members) members.push_back(variableName(member));
    subsets.push_back(concat(variableName(subset.name), listed(" = (", members), ")"));
  }
  return concat("\nAFTER MATCH SKIP ", afterMatchText(pattern_.afterMatch), pattern_.seek ? "\nSEEK" : "",
                "\nPATTERN (", pattern, ")", listed("\nSUBSET ", subsets), "\nDEFINE", joined(definitions, ","));
}

}  // namespace rowrex::trino
