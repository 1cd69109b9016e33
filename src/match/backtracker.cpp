// A condition such as `price > A.price` depends on the match so far, so the backward pass had to assume that it holds.
// This walk tries the viable successors in order of preference, tests those conditions, and on a dead end takes back
// the latest row. The backward pass still spares it every path that the row conditions alone rule out.
//
// Matching with such conditions is NP-hard, so no method is fast on all input. A step budget ends a runaway search.
#include "match/backtracker.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {

Backtracker::Backtracker(const MatchClause& clause, const Relation& input, bool retestRows, Viability& viability,
                         RunContext& context)
    : clause_(clause),
      automaton_(clause.pattern->forward),
      viability_(viability),
      context_(context),
      match_(clause, input, context),
      tests_(makeTests(retestRows)),
      memo_(clause, valuesOfVariables(), input.size()),
      budget_(context.limits().backtrackBudget(input.size())) {}

std::vector<std::vector<Backtracker::Test>> Backtracker::makeTests(bool retestRows) {
  std::vector<std::vector<Test>> tests;
  for (const Condition& condition : clause_.conditions) {
    Exprs conjuncts = retestRows ? condition.ofRow : Exprs();
    conjuncts.insert(conjuncts.end(), condition.ofMatch.begin(), condition.ofMatch.end());
    tests.emplace_back();
    for (const Expr* conjunct : conjuncts) {
      std::vector<size_t> values;
      const auto placeOf = [&](ColumnId id) {
        values.push_back(std::ranges::find(clause_.conditionValues, id, &MatchValue::id) -
                         clause_.conditionValues.begin());
        return match_.placeOf(values.back());
      };
      RowEvaluator evaluator(*conjunct, placeOf, scratch_, context_.host());
      tests.back().push_back({std::move(values), std::move(evaluator)});
    }
  }
  return tests;
}

std::vector<std::vector<size_t>> Backtracker::valuesOfVariables() const {
  std::vector<std::vector<size_t>> valuesOf;
  for (const auto& tests : tests_) {
    auto& values = valuesOf.emplace_back();
    for (const Test& test : tests) values.insert(values.end(), test.values.begin(), test.values.end());
  }
  return valuesOf;
}

bool Backtracker::walk(const Attempt& attempt, Buffer<Label>& labels) {
  if (attempt.visible != memoVisible_) memo_.clear();
  memoVisible_ = attempt.visible;
  stepsBeforeAttempt_ = steps_;
  const bool found = search(attempt);
  memo_.endAttempt(steps_ - stepsBeforeAttempt_);
  if (found) labels.append(match_.labels());
  return found;
}

bool Backtracker::search(const Attempt& attempt) {
  constexpr uint64_t kStepsBetweenChecks = 1024;
  match_.begin(attempt.start, attempt.matchNumber, attempt.visible);
  frames_.clear();
  frames_.push_back({PositionAutomaton::start(attempt.start == attempt.partition.begin), 0});
  for (;;) {
    if (steps_ - stepsAccountedFor_ >= kStepsBetweenChecks || steps_ > budget_) [[unlikely]]
      accountForSteps();
    if (match_.end() < attempt.visible.end && advance(frames_.back())) continue;
    const PositionId position = frames_.back().position;
    if (automaton_.accepts(position, match_.end() == attempt.partition.end)) return true;
    frames_.pop_back();
    if (frames_.empty()) return false;
    if (usesMemoAt(position)) memo_.noteFailure(position, match_, steps_);
    match_.pop();
  }
}

/// Takes the next row at the frame's best remaining successor, if any fits.
bool Backtracker::advance(Frame& frame) {
  const auto successors = automaton_.successors(frame.position);
  if (frame.tried == successors.size()) return false;
  const BackwardDfa& dfa = *viability_.blockAt(match_.end()).dfa;
  const SetWord* viable = dfa.setOf(viability_.states()[match_.end()]).data();
  while (frame.tried < successors.size()) {
    const PositionId next = successors[frame.tried++];
    ++steps_;
    if (!setContains(viable, next)) continue;
    match_.push(Label(automaton_[next]));
    if (passes(automaton_[next].variable) && !(usesMemoAt(next) && memo_.hasFailed(next, match_, steps_))) {
      frames_.push_back({next, 0});
      return true;
    }
    match_.pop();
  }
  return false;
}

/// A conjunct that is not true settles it, even if another one fails.
bool Backtracker::passes(VariableId variable) {
  Value failure;
  scratch_.clear();
  for (Test& test : tests_[variable]) {
    for (const size_t value : test.values) match_.refresh(value);
    const Value& outcome = test.evaluator.run();
    if (outcome.isFailed()) [[unlikely]] {
      if (!failure.isFailed()) failure = copyValue(Kind::Boolean, outcome, scratch_);
    } else if (!outcome.isTrue()) {
      return false;
    }
  }
  failure.orRaise();
  return true;
}

void Backtracker::accountForSteps() {
  context_.spend((steps_ - std::exchange(stepsAccountedFor_, steps_)) * 4);
  if (steps_ <= budget_) return;
  limitError(
      "too_much_backtracking", concat("the search gave up after ", budget_, " backtracking steps"), clause_.patternSpan,
      "bound the pattern's loops, add conditions that read only the tested row, or raise `limits.backtrackSteps`");
}

}  // namespace rowrex
