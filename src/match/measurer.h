#pragma once

#include "core/run_context.h"
#include "match/match_batch.h"

namespace rowrex {

/// Where measures are wanted: at a match of the batch, as it stands after some of its rows.
struct MeasurePoint {
  uint32_t match;
  /// One past the current row's label.
  uint32_t labelsEnd;
};

/// Computes a clause's measures, a column at a time.
class Measurer {
 public:
  Measurer(const MatchClause& clause, const Relation& input, RunContext& context);

  /// The points of one match must come together and in order. For ONE ROW PER MATCH, each match has one, at its end.
  void add(const MatchBatch& batch, std::span<const MeasurePoint> points);
  /// A row for each point, and a column for each measure.
  Relation finish();

 private:
  /// Which of a batch's labels belong to a set.
  struct Track {
    bool current = false;
    /// The places of those labels.
    Buffer<uint32_t> labels;
    /// For each place, how many of them come before it.
    Buffer<uint32_t> before;
    /// Their rows. Null until an aggregate needs them.
    Selection rows;
  };

  /// What has been gathered for one value. Cells with the same navigation share the rows of the first.
  struct Gathered {
    size_t sharesWith = 0;
    RowIds rows;
    Buffer<int32_t> integers;
    AccumulatorPtr accumulator;
    std::optional<ColumnBuilder> results;
  };

  Track& trackOf(SetId set, const MatchBatch& batch);
  void gather(const MatchValue& value, Gathered& gathered, const MatchBatch& batch,
              std::span<const MeasurePoint> points);
  void searchMatches(const MatchValue& value, Gathered& gathered, const MatchBatch& batch) const;
  void aggregate(const MatchValue& value, Gathered& gathered, const MatchBatch& batch,
                 std::span<const MeasurePoint> points);
  Relation rowsToAggregate(const MatchValue& value, Track& track, const MatchBatch& batch) const;
  /// For any source but a cell or an aggregate's own result.
  ColumnPtr columnOf(MatchValue::Source source, Buffer<int32_t> integers) const;

  const MatchClause& clause_;
  const Relation& input_;
  RunContext& context_;
  /// Null until it is needed.
  mutable std::shared_ptr<Dictionary> variableNames_;
  std::vector<Track> tracks_;
  std::vector<Gathered> gathered_;
  uint32_t size_ = 0;
};

}  // namespace rowrex
