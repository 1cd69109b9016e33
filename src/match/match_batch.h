#pragma once

#include "match/clause.h"

namespace rowrex {

struct Match {
  RowId start;
  uint32_t length;
  uint32_t number;
  /// Where its labels begin in the batch.
  uint32_t firstLabel;
  /// How far PREV and NEXT can reach.
  RowRange visible;

  uint32_t labelsEnd() const { return firstLabel + length; }
  RowId rowOfLabel(uint32_t label) const { return start + (label - firstLabel); }
};

/// Matches are measured some thousand rows at a time: enough for column-wise work, and bounded even where overlapping
/// matches hold far more rows than the input.
struct MatchBatch {
  static constexpr uint32_t kFull = 8192;

  Buffer<Match> matches;
  /// Of all the matches, one after the other.
  Buffer<Label> labels;

  bool isFull() const { return labels.size() + matches.size() >= kFull; }
  void clear() {
    matches.clear();
    labels.clear();
  }
};

}  // namespace rowrex
