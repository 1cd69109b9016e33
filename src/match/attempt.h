#pragma once

#include "match/clause.h"

namespace rowrex {

/// One try at a match.
struct Attempt {
  enum class Goal : uint8_t {
    Match,
    Timeout,  ///< To take every row up to the limit, and be able to go on.
  };

  RowId start = 0;
  uint32_t matchNumber = 0;
  RowRange partition;
  /// The rows that it may look at: the partition, or a window's frame.
  RowRange visible;
  /// The first row that it may not take.
  RowId limit = visible.end;
  Goal goal = Goal::Match;
  /// In a stream: whether rows may yet be added to the partition, and whether the attempt could take them.
  bool partitionMayGrow = false;
  bool mayTakeNewRows = false;

  PositionId startPosition() const { return PositionAutomaton::start(start == partition.begin); }
};

enum class Outcome : uint8_t {
  None,
  Found,
  Undecided,  ///< It depends on rows that have yet to arrive.
};

/// What comes of an attempt that takes no more rows, and stands at this position before this row.
inline Outcome outcomeOfStopping(const Attempt& attempt, const PositionAutomaton::Position& position, RowId row) {
  using Accept = PositionAutomaton::Accept;
  if (row < attempt.limit)
    return position.accept == Accept::Always && attempt.goal == Attempt::Goal::Match ? Outcome::Found : Outcome::None;
  const bool isAtEnd = row == attempt.partition.end;
  if (attempt.goal == Attempt::Goal::Timeout) return position.canGoOn ? Outcome::Found : Outcome::None;
  if (isAtEnd && attempt.mayTakeNewRows && position.canGoOn) return Outcome::Undecided;
  if (position.accept == Accept::Always) return Outcome::Found;
  if (position.accept == Accept::Never || !isAtEnd) return Outcome::None;
  return attempt.partitionMayGrow ? Outcome::Undecided : Outcome::Found;
}

}  // namespace rowrex
