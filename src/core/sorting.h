#pragma once

#include <span>

#include "core/grouping.h"
#include "core/run_context.h"

namespace rowrex {

struct SortOrder {
  bool descending = false;
  bool nullsFirst = false;

  bool operator==(const SortOrder&) const = default;
};

/// Negative if the first comes first, and zero for a tie.
inline int compareInOrder(Type type, SortOrder order, Value a, Value b) {
  const bool isReversed = a.isNull() || b.isNull() ? order.nullsFirst : order.descending;
  return compareValues(type, isReversed ? b : a, isReversed ? a : b);
}

struct SortColumn {
  ColumnPtr column;
  SortOrder order;
};

/// Orders the rows inside each segment, which must be in input order. Ties keep that order.
void sortSegments(Segments& segments, std::span<const SortColumn> keys, RunContext& context);

/// Whether a column of numbers or times has no NULLs and never decreases.
bool isAscending(const Column& column);

}  // namespace rowrex
