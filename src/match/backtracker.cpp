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

std::vector<Backtracker::Test> Backtracker::makeTests(bool retestRows) {
  const auto& values = clause_.conditionValues;
  std::vector<Test> tests;
  for (const Condition& condition : clause_.conditions) {
    const VariableId variable = tests.size();
    Exprs conjuncts = retestRows ? condition.ofRow : Exprs();
    conjuncts.insert(conjuncts.end(), condition.ofMatch.begin(), condition.ofMatch.end());
    Test& test = tests.emplace_back();
    for (const Expr* conjunct : conjuncts) {
      std::vector<PartialMatch::Reader*> readers;
      const auto placeOf = [&](ColumnId id) {
        const auto value = std::ranges::find(values, id, &MatchValue::id);
        test.needsTestedRow = test.needsTestedRow || PartialMatch::needsTestedRow(clause_, *value, variable);
        return &readers.emplace_back(&match_.readerOf(value - values.begin()))->current;
      };
      RowEvaluator evaluator(*conjunct, placeOf, scratch_, context_.host());
      test.conjuncts.push_back({std::move(readers), std::move(evaluator)});
    }
  }
  return tests;
}

std::vector<std::vector<size_t>> Backtracker::valuesOfVariables() const {
  std::vector<std::vector<size_t>> valuesOf;
  for (const Test& test : tests_) {
    auto& values = valuesOf.emplace_back();
    for (const Conjunct& conjunct : test.conjuncts) {
      for (const auto* reader : conjunct.readers) values.push_back(reader->value - clause_.conditionValues.data());
    }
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
  match_.begin(attempt.start, attempt.matchNumber, attempt.visible);
  frames_.clear();
  PositionId position = PositionAutomaton::start(attempt.start == attempt.partition.begin);
  uint32_t tried = 0;
  for (RowId row = attempt.start;;) {
    if (steps_ > nextAccounting_) [[unlikely]]
      accountForSteps();
    const auto successors = automaton_.successors(position);
    if (tried < successors.size() && row < attempt.visible.end) {
      const PositionId next = successors[tried++];
      ++steps_;
      const BackwardDfa& dfa = *viability_.blockAt(row).dfa;
      if (setContains(dfa.setOf(viability_.states()[row]).data(), next) && take(next, row)) {
        frames_.push_back({std::exchange(position, next), std::exchange(tried, 0)});
        ++row;
      }
      continue;
    }
    if (automaton_.accepts(position, row == attempt.partition.end)) return true;
    if (frames_.empty()) return false;
    if (usesMemoAt(position)) [[unlikely]]
      memo_.noteFailure(position, match_, steps_);
    match_.pop();
    position = frames_.back().position;
    tried = frames_.back().tried;
    frames_.pop_back();
    --row;
  }
}

bool Backtracker::take(PositionId position, RowId row) {
  const Label label(automaton_[position]);
  Test& test = tests_[label.variable()];
  if (test.needsTestedRow) match_.push(label);
  if (!passes(test, row)) {
    if (test.needsTestedRow) match_.pop();
    return false;
  }
  if (!test.needsTestedRow) match_.push(label);
  if (!usesMemoAt(position) || !memo_.hasFailed(position, match_, steps_)) [[likely]]
    return true;
  match_.pop();
  return false;
}

/// A conjunct that is not true settles it, even if another one fails.
bool Backtracker::passes(Test& test, RowId row) {
  const Value* failure = nullptr;
  scratch_.clear();
  for (Conjunct& conjunct : test.conjuncts) {
    for (PartialMatch::Reader* reader : conjunct.readers) match_.refresh(*reader, row);
    const Value& outcome = conjunct.evaluator.run();
    if (outcome.cell == 0) return false;
    if (outcome.isFailed() && failure == nullptr) [[unlikely]]
      failure = keep(outcome);
  }
  if (failure != nullptr) [[unlikely]]
    failure->raise();
  return true;
}

const Value* Backtracker::keep(const Value& failure) {
  return &(failure_ = copyValue(Kind::Boolean, failure, scratch_));
}

void Backtracker::accountForSteps() {
  constexpr uint64_t kStepsBetweenChecks = 1024;
  nextAccounting_ = std::min(steps_ + kStepsBetweenChecks, budget_);
  context_.spend((steps_ - std::exchange(stepsAccountedFor_, steps_)) * 4);
  if (steps_ <= budget_) return;
  limitError(
      "too_much_backtracking", concat("the search gave up after ", budget_, " backtracking steps"), clause_.patternSpan,
      "bound the pattern's loops, add conditions that read only the tested row, or raise `limits.backtrackSteps`");
}

}  // namespace rowrex
