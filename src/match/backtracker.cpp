// A condition such as `price > A.price` depends on the match so far, so the backward pass had to assume that it holds.
// This walk tries the viable successors in order of preference, tests those conditions, and on a dead end takes back
// the latest row. The backward pass still spares it every path that the row conditions alone rule out.
#include "match/backtracker.h"

#include <algorithm>

namespace rowrex {

Backtracker::Backtracker(const MatchClause& clause, const Relation& input, bool retestRows, Viability& viability,
                         SearchEffort& effort, RunContext& context, SearchObserver* observer)
    : clause_(clause),
      automaton_(clause.pattern->forward),
      retestRows_(retestRows),
      viability_(viability),
      effort_(effort),
      context_(context),
      observer_(observer),
      match_(clause, input, context),
      tests_(makeTests()),
      memo_(clause, valuesOfVariables(), input.size()) {}

std::vector<Backtracker::Test> Backtracker::makeTests() {
  const auto& values = clause_.conditionValues;
  std::vector<Test> tests;
  for (const Condition& condition : clause_.conditions) {
    const VariableId variable = tests.size();
    Exprs conjuncts = retestRows_ ? condition.ofRow : Exprs();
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
      const bool looksAhead =
          std::ranges::any_of(readers, [](const auto* reader) { return reader->value->lookAhead() > 0; });
      test.conjuncts.push_back({std::move(readers), std::move(evaluator), looksAhead});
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

void Backtracker::forget() {
  undecided_ = false;
  memo_.clear();
  match_.clear();
}

Outcome Backtracker::walk(const Attempt& attempt, const Reach* reach, Buffer<Label>& labels) {
  // In a stream, a failure never rests on rows that have yet to arrive, so it stands when they do.
  const bool seesSameRows = attempt.visible == attempt_.visible || attempt_.partitionMayGrow;
  const bool hasSameAim =
      seesSameRows && attempt.goal == attempt_.goal && (!memoDependsOnLimit_ || attempt.limit == attempt_.limit);
  if (!hasSameAim) memo_.clear();
  memoDependsOnLimit_ = (hasSameAim && memoDependsOnLimit_) || attempt.goal == Attempt::Goal::Timeout;
  const bool resumes = undecided_ && hasSameAim && attempt.start == attempt_.start &&
                       attempt.start + frames_.size() - 1 <= attempt.limit;
  attempt_ = attempt;
  if (resumes) {
    match_.setVisible(attempt.visible);
  } else {
    begin();
  }
  if (observer_ != nullptr) observer_->onBegin(attempt_);
  const Outcome outcome = search(reach);
  accountForSteps();
  undecided_ = outcome == Outcome::Undecided;
  if (!undecided_) effort_.endAttempt(steps_, memo_.hasHelped());
  if (outcome == Outcome::Found) labels.append(match_.labels());
  return outcome;
}

void Backtracker::begin() {
  steps_ = stepsAccountedFor_ = 0;
  firstStepWithMemo_ = effort_.patience();
  match_.begin(attempt_.start, attempt_.matchNumber, attempt_.visible);
  const auto successors = automaton_.successors(attempt_.startPosition());
  frames_.resize(1);
  frames_[0] = {successors.data(), successors.data() + successors.size()};
}

[[gnu::always_inline]] inline bool Backtracker::isViable(const Reach* reach, PositionId position, RowId row) {
  if (reach != nullptr && reach->allows(row, position)) return true;
  if (!viability_.allows(row, position)) return false;
  if (reach == nullptr) return true;
  memoDependsOnLimit_ = true;
  return false;
}

Outcome Backtracker::search(const Reach* reach) {
  constexpr uint64_t kStepsBetweenChecks = 1024;
  Frame* top = &frames_.back();
  for (RowId row = match_.end();;) {
    if (steps_ - stepsAccountedFor_ > kStepsBetweenChecks) [[unlikely]]
      accountForSteps();
    if (top->next != top->end && row < attempt_.limit) {
      const PositionId next = *top->next;
      ++steps_;
      const bool viable = (observer_ != nullptr && !observer_->prunes) || isViable(reach, next, row);
      const Outcome outcome = viable ? take(next, row) : Outcome::None;
      if (observer_ != nullptr) [[unlikely]]
        observer_->onTry(next, row, viable, outcome == Outcome::Found);
      if (outcome == Outcome::Found) {
        const auto successors = automaton_.successors(next);
        frames_.push_back({successors.data(), successors.data() + successors.size()});
        top = &frames_.back();
        ++row;
        continue;
      }
      if (outcome == Outcome::Undecided) return outcome;
      if (++top->next != top->end) continue;
    }
    const bool isAtStart = row == attempt_.start;
    const PositionId position = isAtStart ? attempt_.startPosition() : *top[-1].next;
    const Outcome outcome = outcomeOfStopping(attempt_, automaton_[position], row);
    if (observer_ != nullptr) [[unlikely]]
      observer_->onStop(position, row, outcome == Outcome::Found);
    if (outcome != Outcome::None || isAtStart) return outcome;
    if (row == attempt_.limit && reach != nullptr) memoDependsOnLimit_ = true;
    if (usesMemoAt(position)) [[unlikely]]
      memo_.noteFailure(position, match_, steps_);
    match_.pop();
    frames_.pop_back();
    --row;
    --top;
    ++top->next;
  }
}

[[gnu::always_inline]] inline Outcome Backtracker::take(PositionId position, RowId row) {
  const Label label(automaton_[position]);
  Test& ofVariable = tests_[label.variable()];
  if (ofVariable.needsTestedRow) match_.push(label);
  Outcome outcome = ofVariable.conjuncts.empty() ? Outcome::Found : test(ofVariable, position, row);
  if (!ofVariable.needsTestedRow) {
    if (outcome != Outcome::Found) return outcome;
    match_.push(label);
  }
  if (outcome == Outcome::Found && usesMemoAt(position) && memo_.hasFailed(position, match_, steps_)) [[unlikely]]
    outcome = Outcome::None;
  if (outcome != Outcome::Found) match_.pop();
  return outcome;
}

/// A conjunct that is not true settles it, even if another one fails or needs a row that has yet to arrive.
Outcome Backtracker::test(Test& test, PositionId position, RowId row) {
  const Value* failure = nullptr;
  bool waits = false;
  scratch_.clear();
  for (Conjunct& conjunct : test.conjuncts) {
    for (PartialMatch::Reader* reader : conjunct.readers) match_.refresh(*reader, row);
    if (conjunct.looksAhead && attempt_.partitionMayGrow &&
        std::ranges::any_of(conjunct.readers, [&](const auto* reader) { return match_.readsPastEnd(*reader, row); }))
        [[unlikely]] {
      waits = true;
      continue;
    }
    const Value& outcome = conjunct.evaluator.run();
    if (outcome.cell == 0) return Outcome::None;
    if (outcome.isFailed() && failure == nullptr) [[unlikely]]
      failure = keep(outcome);
  }
  if (waits) return Outcome::Undecided;
  return failure != nullptr ? raiseOrWait(*failure, position, row) : Outcome::Found;
}

/// With all rows known, the backward pass might never have let the walk get here.
Outcome Backtracker::raiseOrWait(const Value& failure, PositionId position, RowId row) {
  if (observer_ != nullptr) return Outcome::None;
  if (!attempt_.mayTakeNewRows || !viability_.blockAt(row).dfa->isOpenAfter(viability_.states()[row], position))
    failure.raise();
  return Outcome::Undecided;
}

const Value* Backtracker::keep(const Value& failure) {
  return &(failure_ = copyValue(Kind::Boolean, failure, scratch_));
}

}  // namespace rowrex
