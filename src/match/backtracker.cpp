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
                         RunContext& context, SearchObserver* observer)
    : clause_(clause),
      automaton_(clause.pattern->forward),
      retestRows_(retestRows),
      viability_(viability),
      context_(context),
      observer_(observer),
      match_(clause, input, context),
      tests_(makeTests(retestRows)),
      memo_(clause, valuesOfVariables(), input.size()),
      budget_(context.limits().backtrackBudget(input.size())),
      lastAllowedStep_(budget_) {}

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
  undecided_.reset();
  memo_.clear();
  match_.clear();
}

void Backtracker::renewBudget(uint32_t rows) {
  budget_ = context_.limits().backtrackBudget(rows);
  lastAllowedStep_ = steps_ + budget_;
  nextAccounting_ = std::min(nextAccounting_, lastAllowedStep_);
}

Outcome Backtracker::walk(const Attempt& attempt, const Reach* reach, Buffer<Label>& labels) {
  // In a stream, a failure never rests on rows that have yet to arrive, so it stands when they do.
  const bool seesSameRows = attempt.visible == attempt_.visible || attempt_.partitionMayGrow;
  const bool hasSameAim =
      seesSameRows && attempt.goal == attempt_.goal && (!memoDependsOnLimit_ || attempt.limit == attempt_.limit);
  if (!hasSameAim) memo_.clear();
  memoDependsOnLimit_ = (hasSameAim && memoDependsOnLimit_) || attempt.goal == Attempt::Goal::Timeout;
  const bool resumes = undecided_ && hasSameAim && attempt.start == attempt_.start && match_.end() <= attempt.limit;
  attempt_ = attempt;
  if (resumes) {
    match_.setVisible(attempt.visible);
  } else {
    stepsBeforeAttempt_ = steps_;
    match_.begin(attempt.start, attempt.matchNumber, attempt.visible);
    frames_.clear();
  }
  const Frame from = resumes ? *undecided_ : Frame{attempt.startPosition(), 0};
  undecided_.reset();
  const Outcome outcome =
      observer_ == nullptr ? search<false>(attempt, reach, from) : search<true>(attempt, reach, from);
  if (outcome != Outcome::Undecided) memo_.endAttempt(steps_ - stepsBeforeAttempt_);
  if (outcome == Outcome::Found) labels.append(match_.labels());
  return outcome;
}

inline bool Backtracker::isViable(const Reach* reach, PositionId position, RowId row) {
  if (reach != nullptr && reach->allows(row, position)) return true;
  const BackwardDfa& dfa = *viability_.blockAt(row).dfa;
  if (!setContains(dfa.setOf(viability_.states()[row]).data(), position)) return false;
  if (reach == nullptr) return true;
  memoDependsOnLimit_ = true;
  return false;
}

template <bool kIsObserved>
Outcome Backtracker::search(const Attempt& attempt, const Reach* reach, Frame at) {
  if constexpr (kIsObserved) observer_->onBegin(attempt);
  auto [position, tried] = at;
  for (RowId row = match_.end();;) {
    if (steps_ > nextAccounting_) [[unlikely]]
      accountForSteps();
    const auto successors = automaton_.successors(position);
    Outcome outcome = Outcome::None;
    if (tried < successors.size() && row < attempt.limit) {
      const PositionId next = successors[tried++];
      ++steps_;
      const bool viable = (kIsObserved && !observer_->prunes) || isViable(reach, next, row);
      if (viable) outcome = take(next, row);
      if constexpr (kIsObserved) observer_->onTry(next, row, viable, outcome == Outcome::Found);
      if (outcome == Outcome::Found) {
        frames_.push_back({std::exchange(position, next), std::exchange(tried, 0)});
        ++row;
      }
      if (outcome != Outcome::Undecided) [[likely]]
        continue;
      --tried;
    } else {
      outcome = outcomeOfStopping(attempt, automaton_[position], row);
      if constexpr (kIsObserved) observer_->onStop(position, row, outcome == Outcome::Found);
    }
    if (outcome == Outcome::Undecided) undecided_ = {position, tried};
    if (outcome != Outcome::None || frames_.empty()) return outcome;
    if (reach != nullptr && row == attempt.limit) memoDependsOnLimit_ = true;
    if (usesMemoAt(position)) [[unlikely]]
      memo_.noteFailure(position, match_, steps_);
    match_.pop();
    position = frames_.back().position;
    tried = frames_.back().tried;
    frames_.pop_back();
    --row;
  }
}

Outcome Backtracker::take(PositionId position, RowId row) {
  const Label label(automaton_[position]);
  Test& ofVariable = tests_[label.variable()];
  if (ofVariable.needsTestedRow) match_.push(label);
  if (const Outcome outcome = test(ofVariable, position, row); outcome != Outcome::Found) {
    if (ofVariable.needsTestedRow) match_.pop();
    return outcome;
  }
  if (!ofVariable.needsTestedRow) match_.push(label);
  if (!usesMemoAt(position) || !memo_.hasFailed(position, match_, steps_)) [[likely]]
    return Outcome::Found;
  match_.pop();
  return Outcome::None;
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

void Backtracker::accountForSteps() {
  constexpr uint64_t kStepsBetweenChecks = 1024;
  nextAccounting_ = std::min(steps_ + kStepsBetweenChecks, lastAllowedStep_);
  context_.spend((steps_ - std::exchange(stepsAccountedFor_, steps_)) * 4);
  if (steps_ <= lastAllowedStep_) return;
  limitError(
      "too_much_backtracking", concat("the search gave up after ", budget_, " backtracking steps"), clause_.patternSpan,
      "bound the pattern's loops, add conditions that read only the tested row, or raise `limits.backtrackSteps`");
}

}  // namespace rowrex
