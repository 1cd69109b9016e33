#include "match/deadlines.h"

#include <algorithm>
#include <ranges>

namespace rowrex {

Tick Deadlines::deadlineOf(RowId start) const {
  const Value key = (*keys_)[start];
  return key.isNull() ? kBeforeAll : within_.timeline.after(key, within_.bound);
}

RowId Deadlines::limitOf(RowId start) {
  if ((*keys_)[start].isNull()) return start;
  if (!within_.isSorted) {
    if (limits_.empty()) findUnsortedLimits();
    return limits_[start - partition_.begin];
  }
  const Tick deadline = deadlineOf(start);
  const auto isInside = [&](RowId row) { return tickAt(row) <= deadline; };
  if (isInside(partition_.end - 1)) return partition_.end;
  // Strides that double find a limit k rows on in log k steps.
  RowId inside = hint_ > start && isInside(hint_ - 1) ? hint_ - 1 : start;
  RowId outside = inside + 1;
  for (uint32_t stride = 1; isInside(outside); stride *= 2) {
    inside = outside;
    outside += std::min(stride, partition_.end - 1 - outside);
  }
  return hint_ = *std::ranges::partition_point(std::views::iota(inside, outside + 1), isInside);
}

/// The first row that is too late is later than all before it, so from any start only such record highs need a look,
/// and they are in order. The same goes for rows that are too early.
void Deadlines::findUnsortedLimits() {
  limits_.resize(partition_.size());
  RowIds highs;
  RowIds lows;
  RowId barrier = partition_.end;
  for (RowId row = partition_.end; row-- > partition_.begin;) {
    const Value key = (*keys_)[row];
    if (key.isNull()) {
      barrier = row;
      continue;
    }
    while (!highs.empty() && tickAt(highs.back()) <= tickAt(row)) highs.pop_back();
    while (!lows.empty() && tickAt(lows.back()) >= tickAt(row)) lows.pop_back();
    const auto nearest = [&](const RowIds& records, auto isOutside) {
      const RowId* firstInside = std::ranges::partition_point(records, isOutside);
      return firstInside != records.begin() ? std::min(firstInside[-1], barrier) : barrier;
    };
    const Tick latest = within_.timeline.after(key, within_.bound);
    const Tick earliest = within_.timeline.before(key, within_.bound);
    limits_[row - partition_.begin] = std::min(nearest(highs, [&](RowId other) { return tickAt(other) > latest; }),
                                               nearest(lows, [&](RowId other) { return tickAt(other) < earliest; }));
    highs.push_back(row);
    lows.push_back(row);
  }
}

Tick Deadlines::latest() const {
  Tick latest = kBeforeAll;
  for (RowId row = 0; row < keys_->size(); ++row) {
    if (!(*keys_)[row].isNull()) latest = std::max(latest, tickAt(row));
  }
  return latest;
}

}  // namespace rowrex
