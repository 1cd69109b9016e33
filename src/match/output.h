#pragma once

#include "match/measurer.h"

namespace rowrex {

/// A clause's output rows.
struct OutputRows {
  /// For each, the row of the input that it stands for. For ONE ROW PER MATCH, any of its partition.
  RowIds rows;
  Relation measures;

  /// The measures, with these columns of the input.
  Relation beside(const Relation& input) &&;
};

/// Turns matches into output rows, as ONE ROW or ALL ROWS PER MATCH asks.
class Output {
 public:
  Output(const MatchClause& clause, const Relation& input, RunContext& context);

  void add(const MatchBatch& batch);
  OutputRows finish();

 private:
  void addOneRowPerMatch(const MatchBatch& batch);
  void addAllRowsPerMatch(const MatchBatch& batch);
  void addEveryLabel(const MatchBatch& batch);

  RowsPerMatch mode_;
  /// Whether the output has just one row for each row of a match.
  bool showsEveryLabel_;
  RunContext& context_;
  Measurer measurer_;
  RowIds rows_;
  Buffer<MeasurePoint> points_;
  // For WITH UNMATCHED ROWS: each output row's measures.
  RowIds pointOfRow_;
  uint32_t pointCount_ = 0;
};

}  // namespace rowrex
