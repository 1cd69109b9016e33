#pragma once

#include "match/clause.h"

namespace rowrex {

/// How far WITHIN lets a match run from each start.
class Deadlines {
 public:
  Deadlines(const Within& within, const Relation& input) : within_(within), keys_(input.column(within.key)) {}

  void enterPartition(RowRange partition) {
    partition_ = partition;
    hint_ = partition.begin;
    limits_.clear();
  }

  /// The first row that a match from this start cannot take, or the partition's end.
  RowId limitOf(RowId start);
  /// The last tick that such a match can take.
  Tick deadlineOf(RowId start) const;
  /// The latest tick of any row that is not NULL.
  Tick latest() const;

 private:
  Tick tickAt(RowId row) const { return within_.timeline.tickOf((*keys_)[row]); }
  void findUnsortedLimits();

  const Within& within_;
  ColumnPtr keys_;
  RowRange partition_;
  /// The last limit found, which the next is usually close to.
  RowId hint_ = 0;
  /// For each row of the partition, if the rows are not in the key's order.
  RowIds limits_;
};

}  // namespace rowrex
