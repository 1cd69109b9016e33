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
    points_.clear();
    for (uint32_t index = 0; index < batch.matches.size(); ++index) {
      const Match& match = batch.matches[index];
      if (mode_ == RowsPerMatch::AllWithUnmatched) addUnmatchedBefore(match.start);
      const size_t firstPoint = points_.size();
      if (mode_ == RowsPerMatch::One || (match.length == 0 && mode_ != RowsPerMatch::AllOmitEmpty)) {
        addPoint(match.start, {index, match.labelsEnd()});
      } else {
        for (uint32_t label = match.firstLabel; label < match.labelsEnd(); ++label) {
          if (!batch.labels[label].excluded()) addPoint(match.rowOfLabel(label), {index, label + 1});
        }
      }
      if (mode_ != RowsPerMatch::AllWithUnmatched) continue;
      for (size_t point = firstPoint; point < points_.size(); ++point) pointOfRow_.push_back(pointCount_++);
      covered_ = std::max(covered_, match.start + std::max(match.length, 1U));
    }
    limits_.checkOutputRows(result_.rows.size());
    measurer_.add(batch, points_);
    result_.log.add(batch);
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
  void addPoint(RowId row, MeasurePoint point) {
    result_.rows.push_back(row);
    points_.push_back(point);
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
    uint32_t number = 1;
    for (RowId row = matcher.nextCandidate(partition.begin); row < partition.end; row = matcher.nextCandidate(row)) {
      context.setProgress(row, input.size());
      const uint32_t firstLabel = batch.labels.size();
      if (!matcher.match({row, number, partition, partition}, batch.labels)) {
        ++row;
        continue;
      }
      const auto labels = std::span(batch.labels).subspan(firstLabel);
      batch.matches.push_back({row, static_cast<uint32_t>(labels.size()), number++, firstLabel, partition});
      row = matcher.resumeAfter(row, labels);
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
