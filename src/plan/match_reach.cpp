#include "plan/match_reach.h"

#include <algorithm>

#include "core/text.h"
#include "plan/match_expr_binder.h"

namespace rowrex {
namespace {

using Source = MatchValue::Source;
using Accept = PositionAutomaton::Accept;

constexpr PositionId kStart = PositionAutomaton::start(false);

Span spanOfColumn(const Expr& expr, ColumnId id) {
  Span span = expr.op == Expr::Op::Column && expr.column == id ? expr.span : Span();
  for (size_t i = 0; i < expr.arguments.size() && !span.known(); ++i) span = spanOfColumn(*expr.arguments[i], id);
  return span;
}

/// Where a condition or measure reads a value, unless that has been folded away.
Span spanOfValue(const MatchClause& clause, ColumnId id) {
  Exprs readers;
  for (const Condition& condition : clause.conditions) {
    for (const Exprs* list : {&condition.ofRow, &condition.ofMatch})
      readers.insert(readers.end(), list->begin(), list->end());
  }
  for (const Computed& measure : clause.measures) readers.push_back(measure.value);
  return spanOfColumn({.op = Expr::Op::Call, .arguments = std::move(readers)}, id);
}

void refuseOutsideReads(const MatchClause& clause, const std::vector<MatchValue>& values) {
  for (const MatchValue& value : values) {
    if (value.source == Source::MatchNumber)
      refuseRefresh("MATCH_NUMBER counts the matches before the range", spanOfValue(clause, value.id),
                    "tell matches apart by their first rows");
    if (value.navigation.physicalOffset != 0) {
      const bool isPrev = value.navigation.physicalOffset < 0;
      refuseRefresh(concat(isPrev ? "PREV" : "NEXT", " can read a row at any distance in time"),
                    spanOfValue(clause, value.id), isPrev ? "within a match, LAST(x, 1) is the row before" : "");
    }
    refuseOutsideReads(clause, value.aggregateReads);
  }
}

bool hasAnchor(const PositionAutomaton& automaton) {
  constexpr PositionId kAnchored = PositionAutomaton::start(true);
  for (PositionId id = 0; id < automaton.size(); ++id) {
    if (automaton[id].accept == Accept::AtPartitionEnd) return true;
  }
  return automaton[kAnchored].accept != automaton[kStart].accept ||
         !std::ranges::equal(automaton.successors(kAnchored), automaton.successors(kStart));
}

/// Whether every match's first row is in the set and, if `alone`, no other row is.
bool holdsFirstRow(const MatchClause& clause, SetId set, bool alone) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  const auto isMember = [&](PositionId id) { return clause.sets[set][automaton[id].variable] != 0; };
  for (PositionId id = PositionAutomaton::kFirstTaking; alone && id < automaton.size(); ++id) {
    if (std::ranges::any_of(automaton.successors(id), isMember)) return false;
  }
  return std::ranges::all_of(automaton.successors(kStart), isMember);
}

}  // namespace

void refuseRefresh(std::string_view reason, Span span, std::string suggestion) {
  compileError("not_refreshable", concat("this query's result cannot be refreshed in part: ", reason), span,
               std::move(suggestion));
}

const Within& withinOf(const plan::Recognize& op) {
  if (!op.clause.within) refuseRefresh("its pattern has no bound", op.clause.patternSpan, "add WITHIN");
  return *op.clause.within;
}

void refuseReachPastBound(const plan::Recognize& op, bool dropsEmptyMatches) {
  const MatchClause& clause = op.clause;
  const Within& within = withinOf(op);
  if (!within.isSorted)
    refuseRefresh("its first sort key is not the time column", op.orderBy[0].value->span,
                  "sort by the time column first, or name another with the `timeColumn` option");
  if (clause.afterMatch.skip != Skip::ToNextRow)
    refuseRefresh("under its skip mode, earlier matches shift later ones",
                  clause.afterMatch.span.known() ? clause.afterMatch.span : clause.patternSpan,
                  "use AFTER MATCH SKIP TO NEXT ROW");
  if (clause.showsTimeouts)
    refuseRefresh("under SHOW TIMEOUT MATCHES, the latest row of the input decides what has timed out", within.span,
                  "use a stream");
  const PositionAutomaton& automaton = clause.pattern->forward;
  if (hasAnchor(automaton)) refuseRefresh("an anchor looks for the edge of the whole partition", clause.patternSpan);
  refuseOutsideReads(clause, clause.conditionValues);
  refuseOutsideReads(clause, clause.measureValues);
  if (clause.rowsPerMatch == RowsPerMatch::AllWithUnmatched)
    refuseRefresh("a row of WITH UNMATCHED ROWS has no start time", clause.patternSpan);
  if (automaton.accepts(kStart, false) && !dropsEmptyMatches && clause.rowsPerMatch != RowsPerMatch::AllOmitEmpty)
    refuseRefresh("an empty match has no start time", clause.patternSpan, "have the pattern take at least one row");
}

bool isStartTime(const plan::Recognize& op, ColumnId id) {
  const MatchClause& clause = op.clause;
  const ColumnId key = withinOf(op).key;
  if (id == key) return std::ranges::count(op.partitionBy, key, &Expr::column) > 0;
  const auto measure = std::ranges::find(clause.measures, id, &Computed::id);
  if (measure == clause.measures.end() || measure->value->op != Expr::Op::Column) return false;
  const MatchValue& value = valueWithId(clause.measureValues, measure->value->column);
  const auto isKey = [&](const MatchValue& read) { return read.source == Source::Cell && read.column == key; };
  const Navigation& way = value.navigation;
  if (value.source != Source::Aggregate)
    return isKey(value) && way.logicalOffset == 0 && holdsFirstRow(clause, way.set, !way.fromFirst);
  const AggregateCall& call = value.aggregate;
  const bool isBuiltIn = call.rowOrder != RowOrder::Matters;
  return isBuiltIn && call.name == (op.orderBy[0].order.descending ? "max" : "min") && call.inputs.size() == 1 &&
         call.inputs[0]->op == Expr::Op::Column && isKey(value.aggregateReads[0]) &&
         holdsFirstRow(clause, way.set, false);
}

}  // namespace rowrex
