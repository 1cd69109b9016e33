#pragma once

#include "match/match_batch.h"

namespace rowrex {

/// Every match of a clause, in a compact form from which `Result.matches()` is built.
struct MatchLog {
  /// A run is its variable, plus its length shifted by this.
  static constexpr uint32_t kRunShift = 14;

  std::vector<std::string> variables;
  /// For each match, as rows of the ordered input.
  RowIds starts;
  Buffer<uint32_t> lengths;
  /// The labels of all matches one after the other, as runs of one variable.
  Buffer<uint32_t> runs;
  /// For each partition that has a match, the index of its first.
  Buffer<uint32_t> firstMatches;
  /// For each row of the ordered input, its source row. Null if they are the same.
  Selection sourceRows;

  void add(const MatchBatch& batch);
};

}  // namespace rowrex
