#pragma once

#include "core/host.h"
#include "match/timeline.h"

namespace rowrex {

/// A stream's time, as its first sort key tells it. Copies are cheap, and serve for rolling back.
class StreamClock {
 public:
  /// `lateness` is in the key's own unit, or in milliseconds for a time. `runs` says whether rows move the time, so
  /// that they have to come in order across partitions too.
  StreamClock(Type type, SortOrder order, std::optional<double> lateness, bool runs);

  /// No row before this is taken any more.
  Tick time() const { return time_; }
  /// The time once no more rows can come.
  Tick finalTime() const { return std::max(time_, latest_); }
  bool runs() const { return runs_; }

  /// Gives the rows' ticks, moves the time along them, and returns the rows that are late.
  RowIds read(const Column& keys, Buffer<Tick>& ticks);
  /// To the one value of a column.
  void advanceTo(const ColumnPtr& time, Host& host);
  /// Goes on from where a clock over the same keys, or NULLs in their place, has got to.
  void continueFrom(const StreamClock& old, Host& host);

 private:
  void moveTo(Value key);

  Timeline timeline_;
  bool hasDistances_;
  std::optional<Distance> lateness_;
  bool runs_;
  Tick time_ = kBeforeAll;
  Tick latest_ = kBeforeAll;
  /// A time that was set before the key's type was known.
  ColumnPtr earlyTime_;
};

}  // namespace rowrex
