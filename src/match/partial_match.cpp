#include "match/partial_match.h"

#include <algorithm>

namespace rowrex {

using Source = MatchValue::Source;

PartialMatch::PartialMatch(const MatchClause& clause, const Relation& input, RunContext& context)
    : clause_(clause), context_(context), tracks_(clause.sets.size()), tracksOf_(clause.variables.size()) {
  for (const std::string& name : clause.variables) variableNames_.push_back(Value::ofText(name, names_));
  for (const MatchValue& value : clause.conditionValues) {
    Reader& reader = readers_.emplace_back(makeReader(value, input));
    if (value.navigation.set != kAllVariables || value.source == Source::Aggregate)
      reader.track = &trackOf(value.navigation.set);
    if (value.source != Source::Aggregate) continue;

    Running& running = aggregates_.emplace_back();
    reader.running = &running;
    reader.track->aggregates.push_back(&running);
    running.accumulator = makeAccumulator(value.aggregate, context.host());
    for (const MatchValue& read : value.aggregateReads) running.reads.push_back(makeReader(read, input));
    const auto placeOf = [&](ColumnId id) {
      return &std::ranges::find(running.reads, id, [](const Reader& read) { return read.value->id; })->current;
    };
    for (const Expr* expr : value.aggregate.inputs)
      running.inputs.emplace_back(*expr, placeOf, running.arena, context.host());
    running.row.resize(running.inputs.size());
    running.hasSmallState = running.accumulator->takesGroups();
  }
}

PartialMatch::Reader PartialMatch::makeReader(const MatchValue& value, const Relation& input) {
  if (value.source != Source::Cell) return {.value = &value};
  Reader reader{.value = &value, .column = input.column(value.column)};
  if (value.navigation.startsAtCurrentRow()) {
    reader.way = Reader::Way::CellOfTestedRow;
  } else if (value.navigation == Navigation{.set = value.navigation.set}) {
    reader.way = Reader::Way::CellOfLastRow;
  }
  return reader;
}

bool PartialMatch::needsTestedRow(const MatchClause& clause, const MatchValue& value, VariableId tested) {
  if (value.source != Source::Cell) return true;
  return !value.navigation.startsAtCurrentRow() && clause.sets[value.navigation.set][tested] != 0;
}

PartialMatch::Track& PartialMatch::trackOf(SetId set) {
  if (!tracks_[set]) {
    tracks_[set] = std::make_unique<Track>();
    for (size_t variable = 0; variable < tracksOf_.size(); ++variable) {
      if (clause_.sets[set][variable] != 0) tracksOf_[variable].push_back(tracks_[set].get());
    }
  }
  return *tracks_[set];
}

void PartialMatch::begin(RowId start, uint32_t matchNumber, RowRange visible) {
  start_ = start;
  matchNumber_ = matchNumber;
  visible_ = visible;
  if (labels_.empty()) return;  // a failed attempt has taken back all its rows
  labels_.clear();
  for (const auto& track : tracks_) {
    if (track) track->rows.clear();
  }
  for (Running& running : aggregates_) running.kept = 0;
}

void PartialMatch::clear() {
  begin(0, 0, {});
  for (Running& running : aggregates_) {
    if (running.added > 0) undo(running);
  }
}

inline RowId PartialMatch::anchorOf(const Reader& reader) const {
  const Navigation& navigation = reader.value->navigation;
  const uint32_t count = countOf(reader);
  const uint32_t offset = navigation.logicalOffset;
  return offset < count ? rowOf(reader, navigation.fromFirst ? offset : count - 1 - offset) : kNoRow;
}

Value PartialMatch::read(const Reader& reader) const {
  if (reader.value->source == Source::RowCount) return Value::ofInteger(countOf(reader));
  const RowId anchor = anchorOf(reader);
  return anchor != kNoRow ? readAt(reader, anchor) : Value();
}

bool PartialMatch::readsPastEnd(const Reader& reader, RowId testedRow) const {
  if (reader.value->lookAhead() <= 0) return false;
  const RowId anchor = reader.way == Reader::Way::CellOfTestedRow ? testedRow : anchorOf(reader);
  return anchor != kNoRow && visible_.step(anchor, reader.value->lookAhead()) == kNoRow;
}

Value PartialMatch::readAt(const Reader& reader, RowId anchor) const {
  const MatchValue& value = *reader.value;
  if (value.source == Source::Cell) {
    const RowId row = visible_.step(anchor, value.navigation.physicalOffset);
    return row != kNoRow ? (*reader.column)[row] : Value();
  }
  if (value.source == Source::RowCount) return Value::ofInteger(anchor - start_ + 1);
  if (value.source == Source::MatchNumber) return Value::ofInteger(matchNumber_);
  const RowId row = RowRange{start_, end()}.step(anchor, value.navigation.physicalOffset);
  return row != kNoRow ? variableNames_[labels_[row - start_].variable()] : Value();
}

void PartialMatch::undo(Running& running) {
  if (running.kept == 0 || !running.savesStates) {
    running.savesStates = running.savesStates || running.kept > 0;
    running.accumulator->clear();
    running.arena.clear();
    running.undos.clear();
    running.added = running.kept = 0;
    running.serial = 0;
    return;
  }
  for (; running.added > running.kept; --running.added) running.accumulator->restore();
  running.arena.rewind(running.undos[running.kept].mark);
  running.serial = running.undos[running.kept].serial;
  running.undos.resize(running.kept);
}

[[gnu::always_inline]] inline const Value* PartialMatch::catchUp(const Reader& reader) {
  Running& running = *reader.running;
  if (running.kept < running.added) undo(running);
  for (const RowIds& rows = reader.track->rows; running.added < rows.size(); running.kept = ++running.added) {
    const Arena::Mark mark = running.arena.mark();
    const RowId row = rows[running.added];
    for (Reader& read : running.reads) {
      if (read.column) {
        [[clang::always_inline]] read.current = (*read.column)[row];
      } else {
        read.current = readAt(read, row);
      }
    }
    Vector* input = running.row.data();
    for (RowEvaluator& evaluator : running.inputs) {
      const Value& value = evaluator.run();
      if (value.isFailed()) [[unlikely]] {
        running.arena.rewind(mark);  // the failure stays intact until this aggregate is next read
        return &value;
      }
      input->cells = &value.cell;
      input++->states = value.isValid() ? nullptr : &value.state;
    }
    if (running.savesStates) {
      running.undos.push_back({mark, running.serial});
      running.accumulator->save();
    }
    running.serial = ++serial_;
    running.accumulator->add(running.row.data(), 0, 1);
  }
  return nullptr;
}

void PartialMatch::refreshAggregate(Reader& reader) {
  Running& running = *reader.running;
  // It is often read for many rows of a later variable.
  if (running.kept == running.added && running.added == reader.track->rows.size() && running.resultOf == running.serial)
    return;
  running.resultArena.clear();
  if (!running.hasSmallState) context_.spend(running.added);
  if (const Value* failure = catchUp(reader)) [[unlikely]] {
    reader.current = *failure;
    running.resultOf = -1;
  } else {
    reader.current = running.accumulator->result(running.resultArena);
    running.resultOf = running.serial;
  }
}

void PartialMatch::describe(size_t value, Buffer<Cell>& key) {
  const Reader& reader = readers_[value];
  const Source source = reader.value->source;
  const Navigation& navigation = reader.value->navigation;
  const uint32_t count = countOf(reader);
  if (source == Source::RowCount) return key.push_back(count);
  if (source == Source::Aggregate) {
    for (const MatchValue& read : reader.value->aggregateReads) {  // what its inputs will see in later rows
      if (read.source == Source::RowCount) key.push_back(start_);
      if (read.source == Source::MatchNumber) key.push_back(matchNumber_);
    }
    const bool failed = catchUp(reader) != nullptr;
    key.push_back(failed ? 1 : 0);
    if (failed || reader.running->accumulator->describeState(key)) return;
    return key.push_back(reader.running->serial);
  }

  // FIRST has settled on its row, or needs some more. LAST can yet come to rest on any of the latest rows.
  const uint32_t within = std::min(count, navigation.logicalOffset + 1);
  const uint32_t end = navigation.fromFirst ? within : count;
  const bool readsOtherLabels = source == Source::Classifier && navigation.physicalOffset != 0;
  key.push_back(within);
  for (uint32_t index = navigation.fromFirst ? navigation.logicalOffset : count - within; index < end; ++index) {
    const Value seen = readAt(reader, rowOf(reader, index));
    // In a stream, what NEXT reads may have yet to arrive.
    const bool dependsOnRow = readsOtherLabels || (seen.isNull() && reader.value->lookAhead() > 0);
    key.push_back(seen.cell);
    key.push_back((dependsOnRow ? Cell{rowOf(reader, index)} * 2 : 0) + (seen.isNull() ? 1 : 0));
  }
  if (readsOtherLabels && navigation.physicalOffset < 0) {
    const auto latest = labels().last(std::min<size_t>(labels_.size(), -navigation.physicalOffset));
    key.push_back(static_cast<Cell>(latest.size()));
    for (const Label label : latest) key.push_back(label.variable());
  }
}

}  // namespace rowrex
