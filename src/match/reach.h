#pragma once

#include "match/attempt.h"
#include "match/row_symbols.h"

namespace rowrex {

/// For the rows between a start and its limit, the positions from which an attempt can reach its goal by that limit.
class Reach {
 public:
  Reach(const MatchClause& clause, Attempt::Goal goal, RowSymbols& symbols, RunContext& context)
      : clause_(clause), automaton_(clause.pattern->forward), goal_(goal), symbols_(symbols), context_(context) {}

  /// Readies the table for an attempt. Starts that move forward reuse what is there.
  void prepare(const Attempt& attempt);
  bool covers(RowId row) const { return rows_.contains(row); }
  uint32_t size() const { return rows_.size(); }
  void clear() { rows_ = {}; }

  /// These are about the attempt that was prepared for.
  bool allows(RowId row, PositionId position) const { return entriesOf(row)[position] <= threshold_; }
  /// Appends the labels of its most preferred way to the goal, where row conditions are all that there is.
  Outcome walk(const Attempt& attempt, Buffer<Label>& labels) const;
  /// Whether an attempt from that start, or from any later one in the table, can reach its goal.
  bool allowsAnyStart() const { return lastStartEnd_ > rows_.begin; }

 private:
  const uint32_t* entriesOf(RowId row) const { return &entries_[size_t{row - base_} * automaton_.size()]; }
  void extend(RowId end, RowId partitionEnd);
  uint32_t entryOfStopping(const PositionAutomaton::Position& position, RowId end, RowId partitionEnd) const;

  const MatchClause& clause_;
  const PositionAutomaton& automaton_;
  Attempt::Goal goal_;
  RowSymbols& symbols_;
  RunContext& context_;

  RowRange rows_;
  /// The row of the first entries. Those of passed rows are dropped only now and then.
  RowId base_ = 0;
  /// For each row, one for each position. Lower is better.
  Buffer<uint32_t> entries_;
  Buffer<uint32_t> fresh_;
  uint32_t threshold_ = 0;
  RowId lastStartEnd_ = 0;
};

}  // namespace rowrex
