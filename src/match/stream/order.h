#pragma once

// Small facts about the order of a stream's rows.

#include "match/timeline.h"

namespace rowrex {

inline bool isRising(std::span<const Tick> ticks, bool allowsTies = true) {
  if (!allowsTies) return std::ranges::adjacent_find(ticks, std::greater_equal()) == ticks.end();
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
