#pragma once

#include <optional>

#include "match/backtracker.h"
#include "match/match_batch.h"

namespace rowrex {

/// Finds single matches in the partitions of an ordered input.
class Matcher {
 public:
  /// `bounds` are where the partitions begin, and then where the last ends. `framed` is for attempts that may see less
  /// than their partition.
  Matcher(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, bool framed,
          RunContext& context);

  /// How far the search of a partition has come.
  struct Cursor {
    RowId row;
    uint32_t matchNumber = 1;
  };

  void enterPartition(RowRange partition);
  /// Adds the next matches, until the batch is full or the partition ends.
  void findMatches(Cursor& cursor, MatchBatch& batch);

  // The steps of that search, for a window to combine in its own way.
  /// The first row from here on at which a match may start, or the partition's end.
  RowId nextCandidate(RowId row);
  /// Appends the labels of the most preferred match that starts at a candidate, if there is one.
  bool match(const Attempt& attempt, Buffer<Label>& labels);
  /// Where the search goes on after a match.
  RowId resumeAfter(RowId start, std::span<const Label> labels) const;

 private:
  struct Walker;

  Walker walkerAt(RowId row);
  [[gnu::noinline]] void findMatchesInBlock(Cursor& cursor, MatchBatch& batch);

  const MatchClause& clause_;
  RunContext& context_;
  uint32_t rows_;
  RowSymbols symbols_;
  Viability viability_;
  std::optional<Backtracker> backtracker_;
  std::vector<Label> labelOf_;
  RowRange partition_;
};

}  // namespace rowrex
