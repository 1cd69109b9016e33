#pragma once

#include "match/failure_memo.h"
#include "match/match_summary.h"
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
  Backtracker(const Backtracker&) = delete;

  /// Appends the labels of the most preferred way to the attempt's goal, if there is one. `reach`, if given, rules out
  /// paths in place of the backward pass. An attempt that was undecided goes on from where it stood.
  Outcome walk(const Attempt& attempt, const Reach* reach, Buffer<Label>& labels);
  /// Like the attempt that has just ended, from a later start. It must have no bound of its own.
  Outcome repeatFrom(RowId start, uint32_t matchNumber, Buffer<Label>& labels);
  bool retestsRows() const { return retestRows_; }

  // For a stream.
  /// Drops all that it knows about rows.
  void forget();
  uint64_t stepsOfUndecided() const { return undecided_ ? steps_ - stepsBeforeAttempt_ : 0; }
  /// Readies it for a partition of this size, with as many steps as such a table gets. The columns may have moved if
  /// `arrival` has changed.
  void reenter(uint32_t rows, uint64_t arrival);

 private:
  struct Conjunct {
    std::vector<PartialMatch::Reader*> readers;
    RowEvaluator evaluator;
    bool looksAhead;
  };

  /// What is left to test of a variable's condition.
  struct Test {
    DirectTest direct;
    std::vector<Conjunct> conjuncts;
    bool needsTestedRow = false;
    /// Null unless a direct test reads the variable's rows.
    MatchSummary::OfVariable* summary = nullptr;
  };

  /// The successors that are yet to be tried for a row. Below the top of the stack, the first is the one taken.
  struct Frame {
    const PositionId* next;
    const PositionId* end;
    /// The last row of its variable before it was taken.
    RowId previous;
  };

  std::vector<Test> makeTests(const Relation& input);
  std::vector<std::vector<size_t>> valuesOfVariables() const;

  void begin();
  Outcome conclude(Outcome outcome, Buffer<Label>& labels);
  /// Built twice, so that a search without an observer has no trace of one.
  template <bool kIsObserved>
  [[gnu::noinline]] Outcome search(const Reach* reach);
  bool isViable(const Reach* reach, PositionId position, RowId row);

  [[gnu::always_inline]] inline Outcome take(PositionId position, RowId row, RowId& previous);
  /// Direct tests need no `match_`, so it gets the rows before this one only when they are read.
  void catchUp(RowId row);
  [[gnu::noinline]] Outcome test(Test& test, PositionId position, RowId row);
  [[gnu::noinline]] bool hasFailedBefore(PositionId position, RowId row);
  [[gnu::noinline]] void noteFailure(PositionId position, RowId row);
  [[gnu::noinline]] void shortenMatch();
  Outcome raiseOrWait(const Value& failure, PositionId position, RowId row);
  const Value* keep(const Value& failure);
  bool usesMemoAt(PositionId position) const { return steps_ >= firstStepWithMemo_ && automaton_[position].isJoin; }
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
  MatchSummary summary_;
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

  uint64_t arrival_ = 0;
  uint64_t budget_;
  uint64_t lastAllowedStep_;
  uint64_t steps_ = 0;
  uint64_t stepsBeforeAttempt_ = 0;
  uint64_t firstStepWithMemo_ = 0;
  uint64_t stepsAccountedFor_ = 0;
  uint64_t nextAccounting_ = 0;
};

}  // namespace rowrex
