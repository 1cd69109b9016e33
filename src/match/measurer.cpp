// A measure is an ordinary expression over values that are read from the match. Each such value becomes a column with a
// row for each output row, and the batch evaluator does the rest. Navigation is arithmetic on running counts: if c rows
// of A come before the match and d up to the current row, `LAST(A.x, k)` is in the batch's A-row d - 1 - k, unless that
// is below c.
#include "match/measurer.h"

#include <algorithm>
#include <bit>

#include "core/lanes.h"
#include "expr/evaluate.h"

namespace rowrex {
namespace {

using Source = MatchValue::Source;

/// The code of a label's name in the dictionary of variable names.
int32_t codeOf(Label label) { return label.variable() + 1; }

/// `COUNT(A.x)` is `COUNT(A.*)` if x has no NULLs.
bool countsAllRows(const MatchValue& value, const Relation& input) {
  const AggregateCall& call = value.aggregate;
  if (call.name != "count" || call.inputs.size() != 1 || call.filtered || call.distinct ||
      call.inputs[0]->op != Expr::Op::Column)
    return false;
  return value.aggregateReads[0].source == Source::Cell && !input.mayHaveNulls(value.aggregateReads[0].column);
}

}  // namespace

Measurer::Measurer(const MatchClause& clause, const Relation& input, RunContext& context)
    : clause_(clause), input_(input), context_(context), gathered_(clause.measureValues.size()) {
  const auto& values = clause.measureValues;
  for (size_t i = 0; i < values.size(); ++i) {
    gathered_[i].sharesWith =
        std::ranges::find_if(values,
                             [&](const MatchValue& other) {
                               return &other == &values[i] ||
                                      (other.source == Source::Cell && values[i].source == Source::Cell &&
                                       other.navigation == values[i].navigation);
                             }) -
        values.begin();
    if (values[i].source != Source::Aggregate || countsAllRows(values[i], input)) continue;
    gathered_[i].accumulator = makeAccumulator(values[i].aggregate, context.host());
    gathered_[i].results.emplace(values[i].aggregate.type);
  }
}

void Measurer::add(const MatchBatch& batch, std::span<const MeasurePoint> points) {
  size_ += points.size();
  for (Track& track : tracks_) track.current = false;
  for (size_t i = 0; i < gathered_.size(); ++i) {
    context_.spend(batch.labels.size() + points.size());
    const MatchValue& value = clause_.measureValues[i];
    if (gathered_[i].accumulator) {
      aggregate(value, gathered_[i], batch, points);
    } else if (gathered_[i].sharesWith != i) {
      continue;
    } else if (clause_.rowsPerMatch == RowsPerMatch::One && value.source != Source::Classifier &&
               value.source != Source::MatchNumber) {
      searchMatches(value, gathered_[i], batch);
    } else {
      gather(value, gathered_[i], batch, points);
    }
  }
}

Measurer::Track& Measurer::trackOf(SetId set, const MatchBatch& batch) {
  tracks_.resize(clause_.sets.size());
  Track& track = tracks_[set];
  if (std::exchange(track.current, true)) return track;
  const uint32_t size = batch.labels.size();
  track.rows.reset();
  if (std::ranges::count(clause_.sets[set], 0) == 0) {
    if (track.before.size() <= size) track.labels = track.before = allRows(size + 1);
    return track;
  }
  track.labels.resize(size + 1);
  track.before.resize(size + 1);
  uint32_t* __restrict labels = track.labels.data();
  uint32_t* __restrict before = track.before.data();
  const uint8_t* members = clause_.sets[set].data();
  const Label* all = batch.labels.data();
  uint32_t count = 0;
  for (uint32_t i = 0; i < size; ++i) {
    before[i] = count;
    labels[count] = i;
    count += members[all[i].variable()];
  }
  before[size] = count;
  return track;
}

void Measurer::gather(const MatchValue& value, Gathered& gathered, const MatchBatch& batch,
                      std::span<const MeasurePoint> points) {
  const Navigation navigation = value.navigation;
  const Track& track = trackOf(navigation.set, batch);
  const uint32_t* labels = track.labels.data();
  const uint32_t* before = track.before.data();
  // Calls `valueAt` with the match and the range of the track that each point sees.
  const auto forEachPoint = [&, matches = batch.matches.data()](auto& results, auto valueAt) {
    std::ranges::transform(points, results.extend(points.size()), [&](MeasurePoint point) {
      const Match& match = matches[point.match];
      return valueAt(match, before[match.firstLabel], before[navigation.final ? match.labelsEnd() : point.labelsEnd]);
    });
  };
  const auto navigate = [&](const Match& match, uint32_t begin, uint32_t end, RowRange reach) {
    if (navigation.logicalOffset >= end - begin) return kNoRow;
    const uint32_t label =
        labels[navigation.fromFirst ? begin + navigation.logicalOffset : end - 1 - navigation.logicalOffset];
    return reach.step(match.rowOfLabel(label), navigation.physicalOffset);
  };

  if (value.source == Source::Cell) {
    forEachPoint(gathered.rows, [&](const Match& match, uint32_t begin, uint32_t end) {
      return navigate(match, begin, end, match.visible);
    });
  } else if (value.source == Source::Classifier) {
    forEachPoint(gathered.integers, [&](const Match& match, uint32_t begin, uint32_t end) {
      const RowId row = navigate(match, begin, end, {match.start, match.start + match.length});
      return row != kNoRow ? codeOf(batch.labels[match.firstLabel + (row - match.start)]) : 0;
    });
  } else if (value.source != Source::MatchNumber) {
    forEachPoint(gathered.integers, [](const Match&, uint32_t begin, uint32_t end) { return end - begin; });
  } else {
    forEachPoint(gathered.integers, [](const Match& match, uint32_t, uint32_t) { return match.number; });
  }
}

/// With one output row a match, looking along its labels is quicker than counting them all first.
void Measurer::searchMatches(const MatchValue& value, Gathered& gathered, const MatchBatch& batch) const {
  const Navigation navigation = value.navigation;
  const std::vector<uint8_t>& set = clause_.sets[navigation.set];
  const uint8_t* members = set.data();
  const Label* labels = batch.labels.data();
  const bool isPlain = navigation.logicalOffset == 0 && std::ranges::count(set, 1) == 1;
  const uint32_t plainUntil = isPlain ? batch.labels.size() : 0;
  const uint16_t variable = std::ranges::find(set, 1) - set.begin();
  const auto hasLanes = [=](const Match& match) { return match.labelsEnd() + kLanes <= plainUntil; };
  // Of up to kLanes labels from a place in the match on.
  const auto memberBits = [=](const Match& match, uint32_t place) {
    const uint32_t inMatch = (1U << std::min(match.length - place, kLanes)) - 1;
    return lanesWhere(labels + match.firstLabel + place, INT16_MAX, variable) & inMatch;
  };

  if (value.source != Source::Cell) {
    int32_t* counts = gathered.integers.extend(batch.matches.size());
    if (navigation.set == kAllVariables) {
      std::ranges::transform(batch.matches, counts, &Match::length);
      return;
    }
    std::ranges::transform(batch.matches, counts, [=](const Match& match) {
      uint32_t count = 0;
      if (hasLanes(match)) {
        for (uint32_t place = 0; place < match.length; place += kLanes)
          count += std::popcount(memberBits(match, place));
        return count;
      }
      for (const Label label : std::span(labels + match.firstLabel, match.length)) count += members[label.variable()];
      return count;
    });
    return;
  }
  std::ranges::transform(batch.matches, gathered.rows.extend(batch.matches.size()), [=](const Match& match) {
    const uint32_t from = navigation.fromFirst ? 0 : std::max(match.length, kLanes) - kLanes;
    const uint32_t found = hasLanes(match) ? memberBits(match, from) : 0;
    // Whether there is such a row may be as likely as not, so it is no branch.
    if (const uint32_t unseen = match.length > kLanes ? 1 : 0; hasLanes(match) && found >= unseen) [[likely]] {
      const uint32_t place = from + (navigation.fromFirst ? std::countr_zero(found) : std::bit_width(found) - 1);
      return match.visible.step(match.start + place, navigation.physicalOffset) | (found == 0 ? kNoRow : 0);
    }
    const uint32_t place = placeOf(navigation, members, {labels + match.firstLabel, match.length});
    return place != kNoRow ? match.visible.step(match.start + place, navigation.physicalOffset) : kNoRow;
  });
}

Relation Measurer::rowsToAggregate(const MatchValue& value, Track& track, const MatchBatch& batch) const {
  const uint32_t size = track.before[batch.labels.size()];
  if (!track.rows) {
    RowIds rows(batch.labels.size() + kLanes);
    for (const Match& match : batch.matches) countAhead(&rows[match.firstLabel], match.length, match.start);
    rows.resize(batch.labels.size());
    track.rows = share(size == rows.size() ? std::move(rows) : pickRows(rows, {track.labels.data(), size}));
  }
  Relation cells(input_.size());
  // Putting a whole column in order is quicker than fetching a good part of it out of order.
  const bool isDense = size > 0 && uint64_t{size} * 4 > batch.matches.back().start - batch.matches[0].start;
  for (const MatchValue& read : value.aggregateReads) {
    if (read.source != Source::Cell) continue;
    if (isDense && batch.isFull()) input_.column(read.column);
    cells.copy(read.id, input_, read.column);
  }
  Relation rows = cells.select(track.rows);
  for (const MatchValue& read : value.aggregateReads) {
    if (read.source == Source::Cell) continue;
    Buffer<int32_t> values(size);
    for (const Match& match : batch.matches) {
      for (uint32_t i = track.before[match.firstLabel]; i < track.before[match.labelsEnd()]; ++i) {
        const uint32_t label = track.labels[i];
        const uint32_t number = read.source == Source::RowCount ? label - match.firstLabel + 1 : match.number;
        values[i] = read.source == Source::Classifier ? codeOf(batch.labels[label]) : static_cast<int32_t>(number);
      }
    }
    rows.set(read.id, columnOf(read.source, std::move(values)));
  }
  return rows;
}

void Measurer::aggregate(const MatchValue& value, Gathered& gathered, const MatchBatch& batch,
                         std::span<const MeasurePoint> points) {
  Track& track = trackOf(value.navigation.set, batch);
  const VectorSet inputs(value.aggregate.inputs, rowsToAggregate(value, track, batch), context_);
  Accumulator& accumulator = *gathered.accumulator;
  Arena arena;
  Cell cell = 0;
  State state = State::Null;
  uint32_t current = UINT32_MAX;
  uint32_t added = 0;
  for (const MeasurePoint point : points) {
    const Match& match = batch.matches[point.match];
    const uint32_t end = track.before[value.navigation.final ? match.labelsEnd() : point.labelsEnd];
    const bool isNewMatch = std::exchange(current, point.match) != point.match;
    if (isNewMatch) {
      accumulator.clear();
      added = track.before[match.firstLabel];
    }
    if (isNewMatch || added < end) {
      accumulator.add(inputs.data(), std::exchange(added, end), end);
      arena.clear();
      // Field by field, since a wider move stalls on fields that were only just written.
      const Value result = accumulator.result(arena);
      cell = result.cell;
      state = result.state;
    }
    if (value.aggregate.type.isIndirect()) context_.spend(match.length);
    [[clang::always_inline]] gathered.results->append({cell, state});
  }
  accumulator.clear();  // while the inputs that it points to still exist
}

ColumnPtr Measurer::columnOf(Source source, Buffer<int32_t> integers) const {
  Column column = integerColumn(std::move(integers));
  if (source == Source::Classifier) {
    if (!variableNames_) {
      variableNames_ = std::make_shared<Dictionary>();
      for (const std::string& name : clause_.variables) variableNames_->intern(name);
    }
    column.type = Kind::Varchar;
    column.dictionary = variableNames_;
  }
  static_assert(Match::kTimedOut == 0);  // an attempt that has timed out has no number
  if (source == Source::Classifier || (source == Source::MatchNumber && clause_.showsTimeouts)) column.deriveStates();
  return share(std::move(column));
}

Relation Measurer::finish() {
  const auto& values = clause_.measureValues;
  Relation read(size_);
  for (size_t i = 0; i < values.size(); ++i) {
    Gathered& gathered = gathered_[i];
    if (gathered.results) {
      read.set(values[i].id, share(gathered.results->finish()));
    } else if (values[i].source != Source::Cell) {
      read.set(values[i].id, columnOf(values[i].source, std::move(gathered.integers)));
    } else if (gathered.sharesWith == i) {
      Relation cells(input_.size());
      for (size_t other = i; other < values.size(); ++other) {
        if (gathered_[other].sharesWith == i) cells.copy(values[other].id, input_, values[other].column);
      }
      read.merge(cells.select(share(std::move(gathered.rows))));
    }
  }
  Relation measures(size_);
  for (const Computed& measure : clause_.measures) evaluateInto(measures, measure.id, *measure.value, read, context_);
  return measures;
}

}  // namespace rowrex
