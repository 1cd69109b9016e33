#pragma once

#include "match/clause.h"

namespace rowrex {

/// The place among a match's labels that a navigation counts to, or kNoRow. `members` are those of its set.
inline uint32_t placeOf(Navigation navigation, const uint8_t* members, std::span<const Label> labels) {
  const uint32_t direction = navigation.fromFirst ? 1 : -1;
  for (uint32_t i = navigation.fromFirst ? 0 : labels.size() - 1; i < labels.size(); i += direction) {
    if (members[labels[i].variable()] != 0 && navigation.logicalOffset-- == 0) return i;
  }
  return kNoRow;
}

struct Match {
  /// The number of an attempt that has timed out.
  static constexpr uint32_t kTimedOut = 0;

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

  /// Rows that are in no match, for WITH UNMATCHED ROWS.
  struct Gap {
    uint32_t matchesBefore;
    RowRange rows;
  };
  Buffer<Gap> gaps;

  /// Makes a match of the labels from `firstLabel` on, and returns them.
  std::span<const Label> add(RowId start, uint32_t number, uint32_t firstLabel, RowRange visible) {
    matches.push_back({start, static_cast<uint32_t>(labels.size() - firstLabel), number, firstLabel, visible});
    return std::span(labels).subspan(firstLabel);
  }

  /// Notes the gaps from `covered` to `end`, between the matches from `firstMatch` on.
  void noteUnmatched(uint32_t firstMatch, RowId& covered, RowId end) {
    for (uint32_t index = firstMatch; index < matches.size(); ++index) {
      const Match& match = matches[index];
      if (covered < match.start) gaps.push_back({index, {covered, match.start}});
      covered = std::max(covered, match.start + std::max(match.length, 1U));
    }
    if (covered < end) gaps.push_back({static_cast<uint32_t>(matches.size()), {std::exchange(covered, end), end}});
  }

  void dropTimeouts() {
    MatchBatch kept;
    for (const Match& match : matches) {
      if (match.number == Match::kTimedOut) continue;
      kept.labels.append(std::span(labels).subspan(match.firstLabel, match.length));
      kept.add(match.start, match.number, kept.labels.size() - match.length, match.visible);
    }
    *this = std::move(kept);
  }

  bool isFull() const { return labels.size() + matches.size() >= kFull; }
  void clear() {
    matches.clear();
    labels.clear();
    gaps.clear();
  }
};

}  // namespace rowrex
