#pragma once

// Small facts about the order of a stream's rows.

#include "match/timeline.h"

namespace rowrex {

/// Negative if the first comes first, and zero for a tie.
inline int compareInOrder(Type type, SortOrder order, Value a, Value b) {
  const bool isReversed = a.isNull() || b.isNull() ? order.nullsFirst : order.descending;
  return compareValues(type, isReversed ? b : a, isReversed ? a : b);
}

inline bool isRising(std::span<const Tick> ticks) {
  Tick falls = 0;  // no early exit, so that the loop is vectorised
  for (size_t i = 1; i < ticks.size(); ++i) falls |= ticks[i] < ticks[i - 1] ? 1 : 0;
  return falls == 0;
}

/// `others` are in ascending order.
inline RowIds allRowsBut(uint32_t count, std::span<const RowId> others) {
  RowIds rows(count);
  rows.resize(std::ranges::set_difference(allRows(count), others, rows.data()).out - rows.data());
  return rows;
}

}  // namespace rowrex
