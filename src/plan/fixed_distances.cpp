// In `A B C`, the `A.price` of C's condition is always two rows back, so it is `PREV(price, 2)`. A condition with only
// such reads can be computed for all rows in advance, and needs no backtracking.
//
// The distance is found by stepping backward through the automaton from all positions of the tested variable at once.
// It is fixed if, at each step on the way, those positions agree on whether their row is in the set that is read.
#include "plan/fixed_distances.h"

#include <algorithm>
#include <bitset>
#include <utility>

#include "expr/casts.h"
#include "expr/substitute.h"
#include "plan/match_expr_binder.h"

namespace rowrex {
namespace {

/// These keep the analysis short beside any search that it saves.
constexpr uint32_t kMostPositions = 256;
constexpr size_t kMostEdges = 1024;
constexpr size_t kMostExprSize = 1024;
constexpr int32_t kMostDistance = 16;

using Positions = std::bitset<kMostPositions>;

Positions positionsOf(const MatchClause& clause, SetId set) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  Positions positions;
  for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton.size(); ++id)
    positions[id] = clause.sets[set][automaton[id].variable] != 0;
  return positions;
}

Positions predecessorsOf(const PositionAutomaton& automaton, const Positions& later) {
  Positions earlier;
  for (PositionId id = 0; id < automaton.size(); ++id)
    earlier[id] = std::ranges::any_of(automaton.successors(id), [&](PositionId next) { return later[next]; });
  return earlier;
}

/// How many rows before a tested row of this variable the navigation finds its row, if that is always the same.
std::optional<int32_t> distanceOf(const MatchClause& clause, const Navigation& way, VariableId tested) {
  const Positions taking = positionsOf(clause, kAllVariables);
  const Positions members = positionsOf(clause, way.set);
  Positions here = positionsOf(clause, tested + 1);
  std::vector<int32_t> found;
  for (int32_t distance = 0; distance <= kMostDistance; ++distance) {
    if ((here & members).any()) {
      if ((here & members) != here) break;
      found.push_back(distance);
    }
    const bool hasEnough = found.size() > way.logicalOffset;
    if (hasEnough && !way.fromFirst) return distance;
    here = predecessorsOf(clause.pattern->forward, here);
    if (hasEnough && (here & taking).none()) return found[found.size() - 1 - way.logicalOffset];
    if ((here & taking) != here) break;  // the match may begin here, or earlier
  }
  return std::nullopt;
}

/// The value that reads this column at this offset from the tested row.
ColumnId neighbour(std::vector<MatchValue>& values, ColumnId column, int32_t offset) {
  const Navigation way{.physicalOffset = offset};
  for (const MatchValue& value : values) {
    if (value.source == MatchValue::Source::Cell && value.column == column && value.navigation == way) return value.id;
  }
  // Only the clause's conditions see these ids.
  const ColumnId id{static_cast<uint32_t>(values.back().id) + 1};
  values.push_back({.id = id, .navigation = way, .column = column});
  return id;
}

/// A costly function is better called for just the rows that the search tests.
bool hasKernels(const Expr& expr) {
  return (expr.op != Expr::Op::Call || expr.body.kernel != nullptr || expr.isCall(kAssumeType)) &&
         std::ranges::all_of(expr.arguments, [](const Expr* argument) { return hasKernels(*argument); });
}

/// Null if it is to stay a match condition.
const Expr* asRowCondition(ExprBuilder& builder, MatchClause& clause, VariableId tested, const Expr& condition) {
  std::vector<MatchValue>& values = clause.conditionValues;
  const auto distanceTo = [&](ColumnId id) {
    const MatchValue& value = valueWithId(values, id);
    return value.source == MatchValue::Source::Cell ? distanceOf(clause, value.navigation, tested) : std::nullopt;
  };
  if (!hasKernels(condition) ||
      !std::ranges::all_of(columnsOf(condition), [&](ColumnId id) { return distanceTo(id).has_value(); }))
    return nullptr;
  return substitute(builder, &condition, [&](const Expr& read) {
    const MatchValue& value = valueWithId(values, read.column);
    // No table has as many rows, so the largest offsets all mean the same.
    const int32_t offset = std::max(value.navigation.physicalOffset, kMostDistance - INT32_MAX);
    return builder.column(neighbour(values, value.column, offset - distanceTo(read.column).value_or(0)), read.type,
                          read.span);
  });
}

}  // namespace

void useFixedDistances(plan::Query& query) {
  for (plan::Node& node : query.nodes) {
    auto* op = std::get_if<plan::Recognize>(&node.op);
    if (op == nullptr) continue;
    const PositionAutomaton& automaton = op->clause.pattern->forward;
    if (automaton.size() > kMostPositions || automaton.edgeCount() > kMostEdges) continue;
    size_t analysed = 0;
    for (size_t variable = 0; variable < op->clause.conditions.size(); ++variable) {
      Condition& condition = op->clause.conditions[variable];
      for (const Expr* conjunct : std::exchange(condition.ofMatch, {})) {
        analysed += conjunct->size;
        const Expr* ofRow =
            analysed <= kMostExprSize ? asRowCondition(query.builder, op->clause, variable, *conjunct) : nullptr;
        (ofRow != nullptr ? condition.ofRow : condition.ofMatch).push_back(ofRow != nullptr ? ofRow : conjunct);
      }
    }
  }
}

}  // namespace rowrex
