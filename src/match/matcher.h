#pragma once

#include <optional>

#include "match/backtracker.h"

namespace rowrex {

/// Finds single matches in the partitions of an ordered input.
class Matcher {
 public:
  /// `bounds` are where the partitions begin, and then where the last ends. `framed` is for attempts that may see less
  /// than their partition.
  Matcher(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, bool framed,
          RunContext& context);

  void enterPartition(RowRange partition);
  /// The first row from here on at which a match may start, or the partition's end.
  RowId nextCandidate(RowId row);
  /// Appends the labels of the most preferred match that starts at a candidate, if there is one.
  bool match(const Attempt& attempt, Buffer<Label>& labels);
  /// Where the search goes on after a match.
  RowId resumeAfter(RowId start, std::span<const Label> labels) const;

 private:
  void walk(const Attempt& attempt, Buffer<Label>& labels);

  const MatchClause& clause_;
  RowSymbols symbols_;
  Viability viability_;
  std::optional<Backtracker> backtracker_;
  std::vector<Label> labelOf_;
  RowRange partition_;
};

}  // namespace rowrex
