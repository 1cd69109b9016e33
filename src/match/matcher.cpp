// Once the backward pass has said which positions can still complete a match at each row, finding the match that SQL
// prefers needs no search: at every row, take the most preferred successor that is viable. Every such step is safe, so
// the walk never turns back, and a row at which no match starts costs one look-up.
//
// For `A+ A B` over rows A A A B, a plain matcher lets `A+` take all three As and then backs off. Here the loop's
// position is not viable at the third row, so the walk leaves the loop in time.
#include "match/matcher.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {

Matcher::Matcher(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, bool framed,
                 RunContext& context)
    : clause_(clause), symbols_(clause, input, bounds, context), viability_(clause, symbols_, input.size(), context) {
  const bool readsMatch =
      std::ranges::any_of(clause.conditions, [](const Condition& condition) { return !condition.ofMatch.empty(); });
  if (readsMatch || framed || symbols_.anyFailed())
    backtracker_.emplace(clause, input, symbols_.anyFailed(), viability_, context);
  const PositionAutomaton& automaton = clause.pattern->forward;
  labelOf_.reserve(automaton.size());
  for (PositionId position = 0; position < automaton.size(); ++position) labelOf_.emplace_back(automaton[position]);
}

void Matcher::enterPartition(RowRange partition) {
  partition_ = partition;
  viability_.scanPartition(partition);
}

RowId Matcher::nextCandidate(RowId row) {
  const DfaState* states = viability_.states();
  while (row < partition_.end) {
    const Viability::Block& block = viability_.blockAt(row);
    BackwardDfa& dfa = *block.dfa;
    if (row == partition_.begin) {
      if (dfa.choose(states[row], PositionAutomaton::start(true)) != BackwardDfa::kFail) return row;
      ++row;
    }
    for (const RowId end = block.rows.end; row < end; ++row) {
      if (dfa.choose(states[row], PositionAutomaton::start(false)) != BackwardDfa::kFail) return row;
    }
  }
  return partition_.end;
}

bool Matcher::match(const Attempt& attempt, Buffer<Label>& labels) {
  if (backtracker_) return backtracker_->walk(attempt, labels);
  walk(attempt, labels);
  return true;
}

void Matcher::walk(const Attempt& attempt, Buffer<Label>& labels) {
  const DfaState* states = viability_.states();
  const Label* labelOf = labelOf_.data();
  labels.reserve(labels.size() + (partition_.end - attempt.start));
  Label* next = labels.end();
  PositionId position = PositionAutomaton::start(attempt.start == partition_.begin);
  for (RowId row = attempt.start; row < partition_.end && position != BackwardDfa::kAccept;) {
    const Viability::Block& block = viability_.blockAt(row);
    BackwardDfa& dfa = *block.dfa;
    for (const RowId end = block.rows.end; row < end; ++row) {
      position = dfa.choose(states[row], position);
      if (position == BackwardDfa::kAccept) break;
      *next++ = labelOf[position];
    }
  }
  labels.resize(next - labels.data());
}

RowId Matcher::resumeAfter(RowId start, std::span<const Label> labels) const {
  const AfterMatch& after = clause_.afterMatch;
  if (labels.empty() || after.skip == Skip::ToNextRow) return start + 1;
  if (after.skip == Skip::PastLastRow) return start + labels.size();

  const std::vector<uint8_t>& members = clause_.sets[after.set];
  for (size_t i = 0; i < labels.size(); ++i) {
    const size_t index = after.skip == Skip::ToFirst ? i : labels.size() - 1 - i;
    if (members[labels[index].variable()] == 0) continue;
    if (index > 0) return start + index;
    runtimeError("skip_to_first_row",
                 concat("AFTER MATCH SKIP cannot go to `", after.setName,
                        "`: that is the first row of a match, which would be found again forever"),
                 after.span, "use AFTER MATCH SKIP TO NEXT ROW");
  }
  runtimeError("skip_to_absent_variable",
               concat("AFTER MATCH SKIP cannot go to `", after.setName, "`: a match has no such row"), after.span,
               "skip to a variable or SUBSET that every match has");
}

}  // namespace rowrex
