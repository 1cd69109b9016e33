#pragma once

#include "match/failure_memo.h"
#include "match/reach.h"
#include "match/search_observer.h"
#include "match/viability.h"

namespace rowrex {

/// The forward walk for conditions that the backward pass could not decide.
class Backtracker {
 public:
  /// `retestRows` is for when row conditions have failed: testing them again raises the error, if the walk gets there.
  Backtracker(const MatchClause& clause, const Relation& input, bool retestRows, Viability& viability,
              RunContext& context, SearchObserver* observer = nullptr);

  /// Appends the labels of the most preferred way to the attempt's goal, if there is one. `reach`, if given, rules out
  /// paths in place of the backward pass. An attempt that was undecided goes on from where it stood.
  Outcome walk(const Attempt& attempt, const Reach* reach, Buffer<Label>& labels);
  bool retestsRows() const { return retestRows_; }

  // For a stream.
  /// Drops all that it knows about rows.
  void forget();
  uint64_t stepsOfUndecided() const { return undecided_ ? steps_ - stepsBeforeAttempt_ : 0; }
  /// Allows as many steps from now on as a table of this size gets.
  void renewBudget(uint32_t rows);

 private:
  struct Conjunct {
    std::vector<PartialMatch::Reader*> readers;
    RowEvaluator evaluator;
    bool looksAhead;
  };

  /// What is left to test of a variable's condition.
  struct Test {
    std::vector<Conjunct> conjuncts;
    bool needsTestedRow = false;
  };

  /// The start, or a row that was taken, with the successors that are yet to be tried from it.
  struct Frame {
    PositionId position;
    uint32_t tried;
  };

  std::vector<Test> makeTests(bool retestRows);
  std::vector<std::vector<size_t>> valuesOfVariables() const;

  /// Built twice, so that a search without an observer has no trace of one.
  template <bool kIsObserved>
  [[gnu::noinline]] Outcome search(const Attempt& attempt, const Reach* reach, Frame at);
  bool isViable(const Reach* reach, PositionId position, RowId row);

  [[gnu::always_inline]] inline Outcome take(PositionId position, RowId row);
  [[gnu::always_inline]] inline Outcome test(Test& test, PositionId position, RowId row);
  [[gnu::noinline]] Outcome raiseOrWait(const Value& failure, PositionId position, RowId row);
  const Value* keep(const Value& failure);
  bool usesMemoAt(PositionId position) const {
    return memo_.isWorthUsing(steps_ - stepsBeforeAttempt_) && automaton_[position].isJoin;
  }
  [[gnu::noinline]] void accountForSteps();

  const MatchClause& clause_;
  const PositionAutomaton& automaton_;
  bool retestRows_;
  Viability& viability_;
  RunContext& context_;
  SearchObserver* observer_;
  PartialMatch match_;
  Arena scratch_;
  Value failure_;
  std::vector<Test> tests_;
  FailureMemo memo_;
  Buffer<Frame> frames_;
  /// The latest one.
  Attempt attempt_;
  /// Where it stands, if it is waiting for more rows.
  std::optional<Frame> undecided_;
  /// Whether a failure in the memo may be owed to that attempt's limit.
  bool memoDependsOnLimit_ = false;

  uint64_t budget_;
  uint64_t lastAllowedStep_;
  uint64_t steps_ = 0;
  uint64_t stepsBeforeAttempt_ = 0;
  uint64_t stepsAccountedFor_ = 0;
  uint64_t nextAccounting_ = 0;
};

}  // namespace rowrex
