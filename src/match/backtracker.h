#pragma once

#include "match/failure_memo.h"
#include "match/reach.h"
#include "match/search_effort.h"
#include "match/search_observer.h"
#include "match/viability.h"

namespace rowrex {

/// The forward walk for conditions that the backward pass could not decide.
class Backtracker {
 public:
  /// `retestRows` is for when row conditions have failed: testing them again raises the error, if the walk gets there.
  Backtracker(const MatchClause& clause, const Relation& input, bool retestRows, Viability& viability,
              SearchEffort& effort, RunContext& context, SearchObserver* observer = nullptr);
  Backtracker(const Backtracker&) = delete;

  /// Appends the labels of the most preferred way to the attempt's goal, if there is one. `reach`, if given, rules out
  /// paths in place of the backward pass. An attempt that was undecided goes on from where it stood.
  Outcome walk(const Attempt& attempt, const Reach* reach, Buffer<Label>& labels);
  bool retestsRows() const { return retestRows_; }

  // For a stream.
  /// Drops all that it knows about rows.
  void forget();
  /// Whether an attempt from here is waiting for more rows.
  bool waitsAt(RowId start) const { return undecided_ && attempt_.start == start; }
  uint64_t stepsOfUndecided() const { return undecided_ ? steps_ : 0; }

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

  /// The successors that are yet to be tried for a row. Below the top of the stack, the first is the one taken.
  struct Frame {
    const PositionId* next;
    const PositionId* end;
  };

  std::vector<Test> makeTests();
  std::vector<std::vector<size_t>> valuesOfVariables() const;

  void begin();
  [[gnu::noinline]] Outcome search(const Reach* reach);
  bool isViable(const Reach* reach, PositionId position, RowId row);
  /// Adds the row to the match, if it passes.
  Outcome take(PositionId position, RowId row);
  Outcome test(Test& test, PositionId position, RowId row);
  Outcome raiseOrWait(const Value& failure, PositionId position, RowId row);
  const Value* keep(const Value& failure);
  bool usesMemoAt(PositionId position) const { return steps_ >= firstStepWithMemo_ && automaton_[position].isJoin; }
  void accountForSteps() { effort_.spend(steps_ - std::exchange(stepsAccountedFor_, steps_)); }

  const MatchClause& clause_;
  const PositionAutomaton& automaton_;
  bool retestRows_;
  Viability& viability_;
  SearchEffort& effort_;
  RunContext& context_;
  SearchObserver* observer_;
  PartialMatch match_;
  Arena scratch_;
  Value failure_;
  std::vector<Test> tests_;
  FailureMemo memo_;
  /// One for each row that was taken, and one for the row after those.
  Buffer<Frame> frames_;
  /// The latest one.
  Attempt attempt_;
  /// Whether it is waiting for more rows.
  bool undecided_ = false;
  /// Whether a failure in the memo may be owed to that attempt's limit.
  bool memoDependsOnLimit_ = false;

  /// All within that attempt.
  uint64_t steps_ = 0;
  uint64_t firstStepWithMemo_ = 0;
  uint64_t stepsAccountedFor_ = 0;
};

}  // namespace rowrex
