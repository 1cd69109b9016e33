#pragma once

#include "match/attempt.h"

namespace rowrex {

/// Watches the backtracker at one attempt. It may end the search by throwing. While it watches, a condition that cannot
/// be computed counts as not true, since the search may get to rows that the query never tests.
class SearchObserver {
 public:
  explicit SearchObserver(bool prunes) : prunes(prunes) {}
  virtual ~SearchObserver() = default;

  virtual void onBegin(const Attempt& attempt) = 0;
  /// The search has tried to give a row to a position. One that is not viable was not tested.
  virtual void onTry(PositionId to, RowId row, bool isViable, bool isTaken) = 0;
  /// It can take no row from here. Unless it accepts, it takes back the row before this one, or ends at the start.
  virtual void onStop(PositionId at, RowId row, bool accepts) = 0;

  /// If not, every position counts as viable.
  const bool prunes;
};

}  // namespace rowrex
