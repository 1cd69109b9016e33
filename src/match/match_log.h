#pragma once

#include "match/match_batch.h"

namespace rowrex {

/// Every match of a clause, in a compact form from which `Result.matches()` is built.
struct MatchLog {
  /// An entry of `labels` with this bit repeats the variable before it, as many times as its other bits say.
  static constexpr uint16_t kRepeat = 0x8000;

  std::vector<std::string> variables;
  /// For each match, as rows of the ordered input.
  RowIds starts;
  Buffer<uint32_t> lengths;
  /// The variables of all matches' rows, one match after the other.
  Buffer<uint16_t> labels;
  /// For each partition that has a match, the index of its first.
  Buffer<uint32_t> firstMatches;
  /// For each row of the ordered input, its source row. Null if they are the same.
  Selection sourceRows;

  /// Overlapping matches can hold far more rows than any list could. Past a bound, the log gives up and is emptied.
  bool overflowed = false;

  void add(const MatchBatch& batch, uint32_t inputRows);
};

/// For the log's labels and lengths. Empty unless each value fits in a byte.
Buffer<char> asBytes(std::span<const uint16_t> values);
Buffer<char> asBytes(std::span<const uint32_t> values);

}  // namespace rowrex
