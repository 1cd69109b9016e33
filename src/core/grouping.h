#pragma once

#include <span>

#include "core/column.h"

namespace rowrex {

/// Rows with equal keys share a group. NULLs are equal, and groups are numbered in order of first appearance.
struct Groups {
  Buffer<uint32_t> ofRow;
  RowIds firstRows;

  uint32_t count() const { return firstRows.size(); }
};

/// With no keys, all rows are one group.
Groups groupRows(std::span<const ColumnPtr> keys, uint32_t rows);

/// Rows listed so that each group's lie together.
struct Segments {
  /// Empty if the rows are in place already.
  RowIds rows;
  /// Where each row is in `rows`. Kept only while each group is in input order.
  RowIds places;
  /// Where each group begins, and then where the last ends.
  RowIds bounds;

  uint32_t count() const { return bounds.size() - 1; }
};

/// A stable counting sort by group.
Segments segmentsOf(Groups groups);
Segments partitionRows(std::span<const ColumnPtr> keys, uint32_t rows);

}  // namespace rowrex
