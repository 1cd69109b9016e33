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
      summary_(clause.variables.size()),
      tests_(makeTests(input)),
      memo_(clause, valuesOfVariables(), input.size()),
      budget_(context.limits().backtrackBudget(input.size())),
      lastAllowedStep_(budget_) {}

std::vector<Backtracker::Test> Backtracker::makeTests(const Relation& input) {
  const auto& values = clause_.conditionValues;
  std::vector<Test> tests;
  for (const Condition& condition : clause_.conditions) {
    const VariableId variable = tests.size();
    Exprs conjuncts = retestRows_ ? condition.ofRow : Exprs();
    conjuncts.insert(conjuncts.end(), condition.ofMatch.begin(), condition.ofMatch.end());
    Test& test = tests.emplace_back(DirectTest(conjuncts, clause_, input, summary_));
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
  for (size_t variable = 0; variable < tests.size(); ++variable) {
    if (summary_.variables[variable].isRead) tests[variable].summary = &summary_.variables[variable];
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

void Backtracker::reenter(uint32_t rows, uint64_t arrival) {
  if (std::exchange(arrival_, arrival) != arrival) {
    for (Test& test : tests_) test.direct.locateColumns();
    for (MatchSummary::Total& total : summary_.totals) total.add.locateColumns();
  }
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
  const bool resumes = undecided_ && hasSameAim && attempt.start == attempt_.start &&
                       attempt.start + frames_.size() - 1 <= attempt.limit;
  attempt_ = attempt;
  if (resumes) {
    match_.setVisible(attempt.visible);
  } else {
    begin();
  }
  return conclude(observer_ == nullptr ? search<false>(reach) : search<true>(reach), labels);
}

Outcome Backtracker::repeatFrom(RowId start, uint32_t matchNumber, Buffer<Label>& labels) {
  attempt_.matchNumber = matchNumber;
  attempt_.start = start;
  begin();
  return conclude(search<false>(nullptr), labels);
}

[[gnu::always_inline]] inline void Backtracker::begin() {
  stepsBeforeAttempt_ = steps_;
  firstStepWithMemo_ = steps_ + memo_.patience();
  match_.begin(attempt_.start, attempt_.matchNumber, attempt_.visible);
  summary_.start = attempt_.start;
  // A failed attempt has taken back all its rows.
  if (frames_.size() != 1) summary_.clear();
  const auto successors = automaton_.successors(attempt_.startPosition());
  frames_.resize(1);
  frames_[0].next = successors.data();
  frames_[0].end = successors.data() + successors.size();
}

[[gnu::always_inline]] inline Outcome Backtracker::conclude(Outcome outcome, Buffer<Label>& labels) {
  undecided_ = outcome == Outcome::Undecided;
  if (!undecided_) memo_.endAttempt(steps_ - stepsBeforeAttempt_);
  if (outcome == Outcome::Found) {
    std::transform(frames_.begin(), &frames_.back(), labels.extend(frames_.size() - 1),
                   [&](const Frame& frame) { return Label(automaton_[*frame.next]); });
  }
  return outcome;
}

[[gnu::always_inline]] inline bool Backtracker::isViable(const Reach* reach, PositionId position, RowId row) {
  if (reach != nullptr && reach->allows(row, position)) return true;
  if (!viability_.allows(row, position)) return false;
  if (reach == nullptr) return true;
  memoDependsOnLimit_ = true;
  return false;
}

template <bool kIsObserved>
Outcome Backtracker::search(const Reach* reach) {
  if constexpr (kIsObserved) observer_->onBegin(attempt_);
  Frame* top = &frames_.back();
  for (RowId row = attempt_.start + frames_.size() - 1;;) {
    if (steps_ > nextAccounting_) [[unlikely]]
      accountForSteps();
    if (top->next != top->end && row < attempt_.limit) {
      const PositionId next = *top->next;
      ++steps_;
      const bool viable = (kIsObserved && !observer_->prunes) || isViable(reach, next, row);
      const Outcome outcome = viable ? take(next, row, top->previous) : Outcome::None;
      if constexpr (kIsObserved) observer_->onTry(next, row, viable, outcome == Outcome::Found);
      if (outcome == Outcome::Found) {
        const auto successors = automaton_.successors(next);
        frames_.push_back({successors.data(), successors.data() + successors.size(), kNoRow});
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
    if constexpr (kIsObserved) observer_->onStop(position, row, outcome == Outcome::Found);
    if (outcome != Outcome::None || isAtStart) return outcome;
    if (row == attempt_.limit && reach != nullptr) memoDependsOnLimit_ = true;
    if (usesMemoAt(position)) [[unlikely]]
      noteFailure(position, row);
    if (match_.end() == row--) shortenMatch();
    frames_.pop_back();
    --top;
    if (auto* kept = tests_[automaton_[position].variable].summary) summary_.drop(*kept, top->previous);
    ++top->next;
  }
}

Outcome Backtracker::take(PositionId position, RowId row, RowId& previous) {
  Test& ofVariable = tests_[automaton_[position].variable];
  summary_.tested = row;
  if (ofVariable.summary != nullptr) previous = summary_.take(*ofVariable.summary, attempt_.visible);
  const auto verdict = summary_.isComplete ? ofVariable.direct.run(attempt_.visible) : DirectTest::Verdict::Unknown;
  Outcome outcome = verdict == DirectTest::Verdict::True ? Outcome::Found : Outcome::None;
  if (verdict == DirectTest::Verdict::Unknown) outcome = test(ofVariable, position, row);
  if (outcome == Outcome::Found && usesMemoAt(position) && hasFailedBefore(position, row)) [[unlikely]]
    outcome = Outcome::None;
  if (outcome != Outcome::Found && ofVariable.summary != nullptr) summary_.drop(*ofVariable.summary, previous);
  return outcome;
}

[[gnu::always_inline]] inline void Backtracker::catchUp(RowId row) {
  while (match_.end() < row) match_.push(Label(automaton_[*frames_[match_.labels().size()].next]));
}

void Backtracker::shortenMatch() { match_.pop(); }

bool Backtracker::hasFailedBefore(PositionId position, RowId row) {
  catchUp(row + 1);
  if (!memo_.hasFailed(position, match_, steps_)) return false;
  shortenMatch();
  return true;
}

void Backtracker::noteFailure(PositionId position, RowId row) {
  catchUp(row);
  memo_.noteFailure(position, match_, steps_);
}

/// A conjunct that is not true settles it, even if another one fails or needs a row that has yet to arrive.
Outcome Backtracker::test(Test& test, PositionId position, RowId row) {
  const Value* failure = nullptr;
  bool waits = false;
  scratch_.clear();
  catchUp(test.needsTestedRow ? row + 1 : row);
  const auto reject = [&](Outcome outcome) {
    if (test.needsTestedRow) shortenMatch();
    return outcome;
  };
  for (Conjunct& conjunct : test.conjuncts) {
    for (PartialMatch::Reader* reader : conjunct.readers) match_.refresh(*reader, row);
    if (conjunct.looksAhead && attempt_.partitionMayGrow &&
        std::ranges::any_of(conjunct.readers, [&](const auto* reader) { return match_.readsPastEnd(*reader, row); }))
        [[unlikely]] {
      waits = true;
      continue;
    }
    const Value& outcome = conjunct.evaluator.run();
    if (outcome.cell == 0) return reject(Outcome::None);
    if (outcome.isFailed() && failure == nullptr) [[unlikely]]
      failure = keep(outcome);
  }
  if (waits) return reject(Outcome::Undecided);
  return failure != nullptr ? reject(raiseOrWait(*failure, position, row)) : Outcome::Found;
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
