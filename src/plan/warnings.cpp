#include "plan/warnings.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace rowrex {
namespace {

/// Advice is not worth a noticeable delay.
constexpr uint32_t kMostPositionsToAnalyse = 300;
constexpr uint32_t kMostReadsToAnalyse = 300;

void warn(std::vector<Diagnostic>& warnings, Diagnostic warning) {
  // A WITH query is bound once for each use.
  const auto isSame = [&](const Diagnostic& other) {
    return other.span.begin == warning.span.begin && other.message == warning.message;
  };
  if (std::ranges::none_of(warnings, isSame)) warnings.push_back(std::move(warning));
}

/// The positions that one or more steps lead to. `canChoose(preferred, next)` says which successors count.
template <class CanChoose>
std::vector<bool> reachableFrom(const PositionAutomaton& automaton, std::vector<PositionId> pending,
                                CanChoose canChoose) {
  std::vector<bool> reached(automaton.size());
  while (!pending.empty()) {
    const auto successors = automaton.successors(pending.back());
    pending.pop_back();
    for (size_t i = 0; i < successors.size(); ++i) {
      if (reached[successors[i]] || !canChoose(successors.first(i), successors[i])) continue;
      reached[successors[i]] = true;
      pending.push_back(successors[i]);
    }
  }
  return reached;
}

bool canPrecede(const MatchClause& clause, SetId earlier, VariableId later) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  std::vector<PositionId> origins;
  for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton.size(); ++id) {
    if (clause.sets[earlier][automaton[id].variable] != 0) origins.push_back(id);
  }
  const std::vector<bool> reached = reachableFrom(automaton, origins, [](auto, auto) { return true; });
  for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton.size(); ++id) {
    if (reached[id] && automaton[id].variable == later) return true;
  }
  return false;
}

bool contains(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

/// The part of a condition that holds a place, below all of AND, OR, NOT and CASE.
Span comparisonAround(const ast::Expr& condition, Span place) {
  const std::string& op = condition.text;
  if (condition.op != ast::Expr::Op::Operator || (op != "and" && op != "or" && op != "not" && op != "case"))
    return condition.span;
  const auto part =
      std::ranges::find_if(condition.arguments, [&](const ast::Expr& each) { return contains(each.span, place); });
  return part != condition.arguments.end() ? comparisonAround(*part, place) : condition.span;
}

const Expr* findColumn(const Expr& expr, ColumnId id) {
  if (expr.op == Expr::Op::Column && expr.column == id) return &expr;
  for (const Expr* argument : expr.arguments) {
    if (const Expr* found = findColumn(*argument, id)) return found;
  }
  return nullptr;
}

}  // namespace

void warnOfSelfComparison(const ast::Expr& condition, std::span<const MatchExprBinder::CellRead> reads,
                          std::string_view variable, std::vector<Diagnostic>& warnings) {
  if (reads.size() > kMostReadsToAnalyse) return;
  for (const auto& read : reads) {
    if (!read.viaLast || !read.isTestedRow) continue;
    const Span comparison = comparisonAround(condition, read.span);
    const auto isPlainTwin = [&](const auto& other) {
      return other.value == read.value && !other.viaLast && contains(comparison, other.span);
    };
    if (std::ranges::none_of(reads, isPlainTwin)) continue;
    warn(warnings, {"last_is_tested_row",
                    concat("this LAST is the tested row itself, which already counts as a row of `", variable, "`"),
                    read.span, "for the row before it, use PREV, or LAST with an offset of 1"});
  }
}

void warnOfUnmatchedVariables(const MatchClause& clause, const PatternNames& names, VariableId defined,
                              const Expr& condition, std::vector<Diagnostic>& warnings) {
  if (clause.pattern->forward.size() > kMostPositionsToAnalyse) return;
  for (const ColumnId id : columnsOf(condition)) {
    const SetId set = valueWithId(clause.conditionValues, id).navigation.set;
    if (clause.sets[set][defined] != 0 || canPrecede(clause, set, defined)) continue;
    warn(warnings,
         {"variable_not_matched_yet",
          concat("`", names.nameOf(set), "` never has a row yet when `", clause.variables[defined], "` is tested"),
          findColumn(condition, id)->span, "move the comparison into the condition of the later variable"});
  }
}

void warnOfShadowedBranches(const MatchClause& clause, std::vector<Diagnostic>& warnings) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  if (automaton.size() > kMostPositionsToAnalyse) return;
  const bool labelsMatter =
      std::ranges::any_of(clause.conditions, [](const Condition& condition) { return !condition.ofMatch.empty(); });
  // Whether `better` succeeds whenever `worse` would.
  const auto shadows = [&](PositionId better, PositionId worse) {
    const Condition& condition = clause.conditions[automaton[better].variable];
    const bool sameVariable = automaton[better].variable == automaton[worse].variable;
    if (!sameVariable && !(condition.ofRow.empty() && condition.ofMatch.empty())) return false;
    if (automaton.accepts(better, false)) return true;
    return (sameVariable || !labelsMatter) && automaton[better].accept >= automaton[worse].accept &&
           std::ranges::equal(automaton.successors(better), automaton.successors(worse));
  };
  const std::vector<bool> reached =
      reachableFrom(automaton, {PositionAutomaton::start(false), PositionAutomaton::start(true)},
                    [&](std::span<const PositionId> preferred, PositionId next) {
                      return std::ranges::none_of(preferred, [&](PositionId better) { return shadows(better, next); });
                    });

  // Repeats and PERMUTE give one written variable several positions.
  std::map<int32_t, std::pair<PositionId, bool>> written;
  for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton.size(); ++id) {
    auto& [position, used] = written[automaton[id].span.begin];
    position = id;
    used = used || reached[id];
  }
  bool previousUsed = true;
  for (const auto& [begin, entry] : written) {
    const auto& position = automaton[entry.first];
    if (std::exchange(previousUsed, entry.second) && !entry.second) {
      warn(warnings, {"branch_never_preferred",
                      concat("this `", clause.variables[position.variable],
                             "` never takes a row: whenever it could, something else is preferred"),
                      position.span,
                      "put the longer or narrower alternative first, and end the pattern with a greedy quantifier"});
    }
  }
}

}  // namespace rowrex
