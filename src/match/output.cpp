#include "match/output.h"

#include "core/lanes.h"

namespace rowrex {
namespace {

bool showsEveryLabel(const MatchClause& clause) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  for (PositionId id = 0; id < automaton.size(); ++id) {
    if (id < PositionAutomaton::kFirstTaking ? automaton.accepts(id, true) : automaton[id].excluded) return false;
  }
  return clause.rowsPerMatch != RowsPerMatch::AllWithUnmatched;
}

}  // namespace

Output::Output(const MatchClause& clause, const Relation& input, RunContext& context)
    : mode_(clause.rowsPerMatch),
      showsEveryLabel_(mode_ != RowsPerMatch::One && showsEveryLabel(clause)),
      context_(context),
      measurer_(clause, input, context) {}

Relation OutputRows::beside(const Relation& input) && {
  RowId misplaced = rows.size() == input.size() && !rows.empty() ? 0 : 1;
  for (RowId row = 0, end = misplaced == 0 ? rows.size() : 0; row < end; ++row) misplaced |= rows[row] ^ row;
  Relation output = misplaced == 0 ? input : input.select(share(std::move(rows)));
  output.merge(measures);
  return output;
}

void Output::add(const MatchBatch& batch) {
  context_.spend(batch.labels.size());
  if (mode_ == RowsPerMatch::One) {
    addOneRowPerMatch(batch);
  } else {
    addAllRowsPerMatch(batch);
  }
  context_.limits().checkOutputRows(rows_.size());
  measurer_.add(batch, points_);
}

OutputRows Output::finish() {
  Relation measures = measurer_.finish();
  if (mode_ == RowsPerMatch::AllWithUnmatched) measures = measures.select(share(std::move(pointOfRow_)));
  return {std::move(rows_), std::move(measures)};
}

void Output::addOneRowPerMatch(const MatchBatch& batch) {
  points_.resize(batch.matches.size());
  MeasurePoint* points = points_.data();
  RowId* rows = rows_.extend(points_.size());
  for (uint32_t index = 0; const Match& match : batch.matches) {
    rows[index] = match.visible.begin;
    points[index] = {index, match.labelsEnd()};
    ++index;
  }
}

void Output::addEveryLabel(const MatchBatch& batch) {
  const uint32_t count = batch.labels.size();
  rows_.reserve(rows_.size() + count + kLanes);
  points_.reserve(count + kLanes);
  points_.resize(count);
  RowId* rows = rows_.extend(count);
  MeasurePoint* points = points_.data();
  for (uint32_t index = 0; const Match& match : batch.matches) {
    const uint32_t first = match.firstLabel;
    countAhead(rows + first, match.length, match.start);
    fillAhead(points + first, match.length * 2, FourLanes{index, first + 1, index, first + 2}, FourLanes{0, 2, 0, 2});
    ++index;
  }
}

void Output::addAllRowsPerMatch(const MatchBatch& batch) {
  if (showsEveryLabel_) return addEveryLabel(batch);
  points_.resize(batch.labels.size() + batch.matches.size());
  MeasurePoint* point = points_.data();
  const Label* labels = batch.labels.data();
  const MatchBatch::Gap* gap = batch.gaps.begin();
  const auto addGapsBefore = [&](uint32_t match) {
    for (; gap != batch.gaps.end() && gap->matchesBefore == match; ++gap) {
      for (RowId row = gap->rows.begin; row < gap->rows.end; ++row) {
        rows_.push_back(row);
        pointOfRow_.push_back(kNoRow);
      }
    }
  };
  for (uint32_t index = 0; const Match match : batch.matches) {
    addGapsBefore(index);
    const size_t firstRow = rows_.size();
    RowId* row = rows_.extend(match.length + 1);
    if (match.length == 0 && mode_ != RowsPerMatch::AllOmitEmpty) {
      *row++ = match.start;
      *point++ = {index, match.labelsEnd()};
    }
    for (uint32_t label = match.firstLabel; label < match.labelsEnd(); ++label) {
      *row = match.rowOfLabel(label);
      *point = {index, label + 1};
      const int shown = labels[label].excluded() ? 0 : 1;
      row += shown;
      point += shown;
    }
    rows_.resize(row - rows_.data());
    ++index;
    if (mode_ != RowsPerMatch::AllWithUnmatched) continue;
    for (size_t added = firstRow; added < rows_.size(); ++added) pointOfRow_.push_back(pointCount_++);
  }
  addGapsBefore(batch.matches.size());
  points_.resize(point - points_.data());
}

}  // namespace rowrex
