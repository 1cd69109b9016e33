#include "match/recognize.h"

#include <algorithm>

#include "match/matcher.h"
#include "match/measurer.h"

namespace rowrex {
namespace {

/// Turns matches into output rows, as ONE ROW or ALL ROWS PER MATCH asks.
class Output {
 public:
  Output(const MatchClause& clause, const Relation& input, RunContext& context)
      : mode_(clause.rowsPerMatch),
        inputSize_(input.size()),
        limits_(context.limits()),
        measurer_(clause, input, context) {
    result_.log.variables = clause.variables;
  }

  void add(const MatchBatch& batch) {
    if (mode_ == RowsPerMatch::One) {
      addOneRowPerMatch(batch);
    } else {
      addAllRowsPerMatch(batch);
    }
    limits_.checkOutputRows(result_.rows.size());
    measurer_.add(batch, points_);
    result_.log.add(batch, inputSize_);
  }

  Recognized finish() {
    result_.measures = measurer_.finish();
    if (mode_ == RowsPerMatch::AllWithUnmatched) {
      addUnmatchedBefore(inputSize_);
      result_.measures = result_.measures.select(share(std::move(pointOfRow_)));
    }
    return std::move(result_);
  }

 private:
  void addOneRowPerMatch(const MatchBatch& batch) {
    points_.resize(batch.matches.size());
    MeasurePoint* points = points_.data();
    RowId* rows = result_.rows.extend(points_.size());
    for (uint32_t index = 0; const Match& match : batch.matches) {
      rows[index] = match.visible.begin;
      points[index] = {index, match.labelsEnd()};
      ++index;
    }
  }

  void addAllRowsPerMatch(const MatchBatch& batch) {
    points_.resize(batch.labels.size() + batch.matches.size());
    MeasurePoint* point = points_.data();
    const Label* labels = batch.labels.data();
    for (uint32_t index = 0; const Match match : batch.matches) {
      if (mode_ == RowsPerMatch::AllWithUnmatched) addUnmatchedBefore(match.start);
      const size_t firstRow = result_.rows.size();
      RowId* row = result_.rows.extend(match.length + 1);
      if (match.length == 0 && mode_ != RowsPerMatch::AllOmitEmpty) {
        *row++ = match.start;
        *point++ = {index, match.labelsEnd()};
      }
      for (uint32_t label = match.firstLabel; label < match.labelsEnd(); ++label) {
        if (labels[label].excluded()) continue;
        *row++ = match.rowOfLabel(label);
        *point++ = {index, label + 1};
      }
      result_.rows.resize(row - result_.rows.data());
      ++index;
      if (mode_ != RowsPerMatch::AllWithUnmatched) continue;
      for (size_t added = firstRow; added < result_.rows.size(); ++added) pointOfRow_.push_back(pointCount_++);
      covered_ = std::max(covered_, match.start + std::max(match.length, 1U));
    }
    points_.resize(point - points_.data());
  }

  void addUnmatchedBefore(RowId end) {
    for (; covered_ < end; ++covered_) {
      result_.rows.push_back(covered_);
      pointOfRow_.push_back(kNoRow);
    }
  }

  RowsPerMatch mode_;
  uint32_t inputSize_;
  const Limits& limits_;
  Measurer measurer_;
  Recognized result_;
  Buffer<MeasurePoint> points_;
  // For WITH UNMATCHED ROWS: each output row's measures, and the rows that have been output in one way or the other.
  RowIds pointOfRow_;
  uint32_t pointCount_ = 0;
  RowId covered_ = 0;
};

}  // namespace

Recognized recognize(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds,
                     RunContext& context) {
  Matcher matcher(clause, input, bounds, false, context);
  Output output(clause, input, context);
  MatchBatch batch;
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    const RowRange partition{bounds[i], bounds[i + 1]};
    matcher.enterPartition(partition);
    for (Matcher::Cursor cursor{partition.begin}; cursor.row < partition.end;) {
      matcher.findMatches(cursor, batch);
      if (!batch.isFull()) continue;
      context.spend(batch.labels.size());
      output.add(batch);
      batch.clear();
    }
  }
  output.add(batch);
  context.setProgress(input.size(), input.size());
  context.reportProgress();
  return output.finish();
}

}  // namespace rowrex
