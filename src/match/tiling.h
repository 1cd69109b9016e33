#pragma once

#include "match/match_batch.h"
#include "match/viability.h"

namespace rowrex {

/// Whether each match of a clause is followed by a search from the row after it, and has a row at least.
bool canTile(const MatchClause& clause);

inline constexpr uint32_t kFewestTiledRows = 192;

struct TilingJob {
  const PositionAutomaton& automaton;
  const Viability::Block& block;
  const DfaState* states;
  RowRange partition;
  /// Whether a start may have to wait for more rows.
  bool mayGrow;

  RowId end() const { return std::min(block.rows.end, partition.end); }
};

/// Adds the matches that start in the next few hundred rows, as far as it can tell them, and moves `row` past them.
/// Returns whether it has moved.
bool tile(const TilingJob& job, RowId& row, uint32_t& matchNumber, MatchBatch& batch);

}  // namespace rowrex
