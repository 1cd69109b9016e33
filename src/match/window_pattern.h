#pragma once

#include "core/run_context.h"
#include "match/clause.h"

namespace rowrex {

struct WindowSearch {
  /// How far each row's frame reaches.
  uint32_t rowsFollowing = 0;
  /// Whether a match may start after the current row.
  bool seek = false;
};

struct WindowMatches {
  /// For each row, the rows of its match. Empty for a row that has none, or that an earlier match skipped.
  Buffer<RowRange> frames;
  Relation measures;
};

/// Row pattern recognition in a window (SQL:2016 R020). The input and `bounds` are as for `recognize`.
WindowMatches matchInWindow(const MatchClause& clause, WindowSearch search, const Relation& input,
                            std::span<const RowId> bounds, RunContext& context);

}  // namespace rowrex
