#pragma once

#include "match/timeline.h"

namespace rowrex {

/// The values of a sort key from one to another, both included.
struct TimeRange {
  Type type;
  Value from;
  Value to;

  /// Also takes in, on one side, all starts whose window reaches the range, or else all windows that start in it.
  TimeRange widened(Distance bound, bool downwards, bool towardsStarts) const;
  /// Times are rounded outwards to milliseconds, which is all that a JavaScript Date holds.
  TimeRange rounded() const;
  void include(const TimeRange& other);
};

}  // namespace rowrex
