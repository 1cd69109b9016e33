#pragma once

#include "match/failure_memo.h"
#include "match/viability.h"

namespace rowrex {

/// One try at a match.
struct Attempt {
  RowId start = 0;
  uint32_t matchNumber = 0;
  RowRange partition;
  /// The rows that it may take and look at: the partition, or a window's frame.
  RowRange visible;
};

/// The forward walk for conditions that the backward pass could not decide.
class Backtracker {
 public:
  /// `retestRows` is for when row conditions have failed: testing them again raises the error, if the walk gets there.
  Backtracker(const MatchClause& clause, const Relation& input, bool retestRows, Viability& viability,
              RunContext& context);

  /// Appends the labels of the most preferred match, if there is one.
  bool walk(const Attempt& attempt, Buffer<Label>& labels);

 private:
  struct Conjunct {
    std::vector<PartialMatch::Reader*> readers;
    RowEvaluator evaluator;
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

  [[gnu::noinline]] bool search(const Attempt& attempt);

  bool take(PositionId position, RowId row);
  bool passes(Test& test, RowId row);
  const Value* keep(const Value& failure);
  bool usesMemoAt(PositionId position) const {
    return memo_.isWorthUsing(steps_ - stepsBeforeAttempt_) && automaton_[position].isJoin;
  }
  [[gnu::noinline]] void accountForSteps();

  const MatchClause& clause_;
  const PositionAutomaton& automaton_;
  Viability& viability_;
  RunContext& context_;
  PartialMatch match_;
  Arena scratch_;
  Value failure_;
  std::vector<Test> tests_;
  FailureMemo memo_;
  Buffer<Frame> frames_;
  RowRange memoVisible_;

  uint64_t budget_;
  uint64_t steps_ = 0;
  uint64_t stepsBeforeAttempt_ = 0;
  uint64_t stepsAccountedFor_ = 0;
  uint64_t nextAccounting_ = 0;
};

}  // namespace rowrex
