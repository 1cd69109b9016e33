#pragma once

#include "core/hash.h"
#include "match/partial_match.h"

namespace rowrex {

/// Remembers from where the search has failed, so that it need not search from there again.
class FailureMemo {
 public:
  /// `valuesOf` lists, for each variable, the values that testing it reads.
  FailureMemo(const MatchClause& clause, std::vector<std::vector<size_t>> valuesOf, uint32_t rows);

  /// Whether it has known a failure since this was last asked.
  bool hasHelped() { return std::exchange(helped_, false); }

  /// Both are about a match whose latest row is at `position`. They add the cost of the key to `steps`.
  bool hasFailed(PositionId position, PartialMatch& match, uint64_t& steps);
  void noteFailure(PositionId position, PartialMatch& match, uint64_t& steps);
  void clear();

 private:
  void findLiveValues();
  std::string_view keyOf(PositionId position, PartialMatch& match, uint64_t& steps);

  const MatchClause& clause_;
  std::vector<std::vector<size_t>> valuesOf_;
  /// For each position, a bit for each value that a later test can read. Values 64 apart share a bit.
  std::vector<uint64_t> live_;
  Buffer<Cell> key_;
  Arena keys_;
  ankerl::unordered_dense::set<std::string_view, BytesHash> failures_;
  uint64_t bytes_ = 0;
  uint64_t mostBytes_;
  bool helped_ = false;
};

}  // namespace rowrex
