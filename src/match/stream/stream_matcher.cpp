// A stream runs the batch matcher over the rows that it holds, with one difference: after a partition's newest row, the
// backward pass starts from "anything may follow". That tells, for each start, whether its most preferred path ends
// among the known rows. If so, no later row can change the outcome, and the ordinary walk finds it. If not, the start
// waits. For `A B C D | A B` over rows A B C, the preferred path runs off the end; a further row settles it either way.
//
// A partition is looked at when it gets rows, or when the stream's time passes the deadline of its waiting start.
#include "match/stream/stream_matcher.h"

#include <algorithm>

#include "core/deadline.h"

namespace rowrex {
namespace {

constexpr uint32_t kSpareKeysWithoutClock = 100'000;

const MatchValue& conditionValue(const MatchClause& clause, ColumnId id) {
  return *std::ranges::find(clause.conditionValues, id, &MatchValue::id);
}

/// A condition that uses NEXT cannot be computed when its row arrives, so it is left to the walk.
MatchClause withoutLookAheadInRows(MatchClause clause) {
  const auto isKnownAtOnce = [&](const Expr* conjunct) {
    return std::ranges::none_of(columnsOf(*conjunct),
                                [&](ColumnId id) { return conditionValue(clause, id).lookAhead() > 0; });
  };
  for (Condition& condition : clause.conditions) {
    for (const Expr* conjunct : std::exchange(condition.ofRow, {}))
      (isKnownAtOnce(conjunct) ? condition.ofRow : condition.ofMatch).push_back(conjunct);
  }
  return clause;
}

/// Whether a `^` makes any difference.
bool dependsOnStart(const PositionAutomaton& automaton) {
  const PositionId first = PositionAutomaton::start(true);
  const PositionId later = PositionAutomaton::start(false);
  return automaton[first].accept != automaton[later].accept ||
         !std::ranges::equal(automaton.successors(first), automaton.successors(later));
}

/// Whether a match can need `$`, or be empty.
bool seesRowsWithoutTaking(const PositionAutomaton& automaton) {
  for (PositionId id = 0; id < automaton.size(); ++id) {
    if (automaton.accepts(id, true) && (id < PositionAutomaton::kFirstTaking || !automaton.accepts(id, false)))
      return true;
  }
  return false;
}

bool readsMoreThanNullness(const Expr& expr, ColumnId id) {
  if (expr.op == Expr::Op::Column) return expr.column == id;
  if (expr.isCall("is null") && expr.arguments[0]->op == Expr::Op::Column) return false;
  return std::ranges::any_of(expr.arguments, [&](const Expr* part) { return readsMoreThanNullness(*part, id); });
}

/// `readers` are the expressions over the value. `MATCH_TIMED_OUT()` only asks whether there is a number.
bool readsMatchNumber(const MatchValue& value, const Exprs& readers) {
  if (value.source == MatchValue::Source::MatchNumber)
    return std::ranges::any_of(readers, [&](const Expr* reader) { return readsMoreThanNullness(*reader, value.id); });
  return std::ranges::any_of(value.aggregateReads,
                             [&](const MatchValue& read) { return readsMatchNumber(read, value.aggregate.inputs); });
}

Exprs expressionsOf(const MatchClause& clause) {
  Exprs all;
  for (const Computed& measure : clause.measures) all.push_back(measure.value);
  for (const Condition& condition : clause.conditions) {
    for (const Expr* conjunct : condition.ofMatch) all.push_back(conjunct);
  }
  return all;
}

}  // namespace

StreamMatcher::StreamMatcher(const MatchClause& clause, const StreamLayout& layout, RunContext& context)
    : clause_(withoutLookAheadInRows(clause)),
      layout_(layout),
      context_(context),
      partitions_(layout),
      symbols_(clause_, context),
      matcher_(clause_, partitions_.store().relation(), symbols_, Matcher::Mode::Stream, context) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  // A partition's first row is told from the others by having none before it.
  lookBack_ = dependsOnStart(automaton) ? 1 : 0;
  ignoresTrailingRows_ = !seesRowsWithoutTaking(automaton) && clause.rowsPerMatch != RowsPerMatch::AllWithUnmatched;
  const Exprs expressions = expressionsOf(clause);
  for (const auto* values : {&clause.conditionValues, &clause.measureValues}) {
    for (const MatchValue& value : *values) {
      lookBack_ = std::max<int64_t>(lookBack_, -int64_t{value.lookAhead()});
      keepsEveryKey_ = keepsEveryKey_ || readsMatchNumber(value, expressions);
      ignoresTrailingRows_ = ignoresTrailingRows_ && value.lookAhead() <= 0;
    }
  }
  keepsEveryKey_ = keepsEveryKey_ || lookBack_ > 0;
  if (!layout.tieBreakers.empty()) lookBack_ = std::max(lookBack_, 1U);
  bindSymbols();
}

void StreamMatcher::bindSymbols() {
  conditionColumns_.clear();
  const auto sourceOf = [&](ColumnId id) {
    const MatchValue* value = &conditionValue(clause_, id);
    for (const auto& [known, column] : conditionColumns_) {
      if (known == value) return ColumnSource{column};
    }
    const Column& stored = *partitions_.store().relation().column(value->column);
    return ColumnSource{
        conditionColumns_.emplace_back(value, std::make_shared<Column>(take(stored, {&kNoRow, 1}))).second};
  };
  symbols_.readFrom(sourceOf, INT32_MAX);
}

void StreamMatcher::computeSymbols() {
  for (const auto& [value, column] : conditionColumns_)
    *column = partitions_.valuesOfAdded(value->column, value->lookAhead());
  addedSymbols_.resize(partitions_.added().size());
  symbols_.compute(addedSymbols_);
  partitions_.added().fill(symbols_.buffer().data(), addedSymbols_.data());
}

RowIds StreamMatcher::add(const Relation& rows, std::span<const Tick> ticks) {
  if (ticks.empty()) return {};
  RowIds late = partitions_.add(rows, ticks, symbols_.buffer());
  computeSymbols();
  return late;
}

std::optional<Relation> StreamMatcher::match(Tick time, bool hasEnded) {
  while (!alarms_.empty() && alarms_.front().first < time) {
    const auto [deadline, index] = alarms_.front();
    if (partitions_[index].alarm == deadline) partitions_.touch(index).alarm = kAfterAll;
    std::ranges::pop_heap(alarms_, std::greater());
    alarms_.pop_back();
  }
  for (uint32_t index = 0; hasEnded && index < partitions_.size(); ++index) {
    if (partitions_[index].isWaiting()) partitions_.touch(index);
  }
  context_.spend(partitions_.touched().size() * 8);
  matcher_.noteArrival();
  for (const Partitions::Touched& touched : partitions_.touched()) {
    Partitions::Partition& partition = partitions_[touched.index];
    if (!partition.isWaiting()) continue;
    // The alarm of a start that has waited before is no later than its deadline.
    const bool isWindowOpen = !clause_.within || (touched.before.isWaiting() && partition.alarm != kAfterAll &&
                                                  partition.newest <= partition.alarm);
    if (hasEnded || !isWindowOpen || partition.workspace ||
        !matcher_.stillWaits(partition.rows, partition.cursor.row, partition.scan, partition.tip))
      search(touched.index, time, hasEnded);
  }
  flush();
  if (!output_) return std::nullopt;
  OutputRows rows = output_->finish();
  output_.reset();
  const Relation& held = partitions_.store().relation();
  return std::move(rows).beside(clause_.rowsPerMatch == RowsPerMatch::One ? held.only(layout_.partitionBy) : held);
}

void StreamMatcher::search(uint32_t index, Tick time, bool hasEnded) {
  Partitions::Partition& partition = partitions_[index];
  const bool hasWorkspace = partition.workspace != nullptr;
  const bool usesWorkspace = matcher_.usesWorkspace();
  if (hasWorkspace) std::swap(partition.workspace, matcher_.workspace());
  if (usesWorkspace && (!hasWorkspace || partition.scan.epoch == 0)) matcher_.workspace()->clear();
  matcher_.reenterPartition(partition.rows, partition.cursor.row, partition.scan, !hasEnded, time);
  while (matcher_.findMatches(partition.cursor, batch_)) flush();
  matcher_.leavePartition(partition.tip);
  if (usesWorkspace) keepWorkspace(partition, hasWorkspace);

  partition.rows.begin = partition.cursor.row - std::min(lookBack_, partition.cursor.row - partition.rows.begin);
  if (!clause_.within || !partition.isWaiting()) return;
  const std::optional<Tick> deadline = matcher_.deadlineOf(partition.cursor.row);
  if (!deadline) partition.alarm = kAfterAll;
  if (deadline && *deadline < partition.alarm) setAlarm(partition.alarm = *deadline, index);
}

/// Working a short attempt out again is cheaper than keeping it, and the more are kept, the longer "short" is.
void StreamMatcher::keepWorkspace(Partitions::Partition& partition, bool wasItsOwn) {
  const uint64_t threshold = 12 + (workspaces_ - spareWorkspaces_.size()) / 128;
  const bool keeps = partition.isWaiting() && matcher_.workspace()->worth() > threshold;
  if (wasItsOwn && !keeps) spareWorkspaces_.push_back(std::move(partition.workspace));
  if (!keeps) return;
  if (!wasItsOwn) {
    if (spareWorkspaces_.empty()) {
      spareWorkspaces_.push_back(matcher_.makeWorkspace());
      ++workspaces_;
    }
    partition.workspace = std::move(spareWorkspaces_.back());
    spareWorkspaces_.pop_back();
  }
  std::swap(partition.workspace, matcher_.workspace());
}

void StreamMatcher::flush() {
  if (batch_.matches.empty() && batch_.gaps.empty()) return;
  if (!output_) output_.emplace(clause_, partitions_.store().relation(), context_);
  output_->add(batch_);
  batch_.clear();
}

void StreamMatcher::setAlarm(Tick deadline, uint32_t index) {
  if (deadline == kAfterAll) return;
  alarms_.emplace_back(deadline, index);
  std::ranges::push_heap(alarms_, std::greater());
}

void StreamMatcher::restartAlarms() {
  alarms_.clear();
  for (uint32_t index = 0; index < partitions_.size(); ++index) setAlarm(partitions_[index].alarm, index);
}

uint64_t StreamMatcher::held() {
  return std::max<uint64_t>(partitions_.heldRows(), keepsEveryKey_ ? partitions_.size() : 0);
}

void StreamMatcher::rollBack() {
  holdsSlowTexts_ = Deadline::millisecondsLeft() < 0;
  output_.reset();
  batch_.clear();
  matcher_.workspace() = matcher_.makeWorkspace();
  for (const Partitions::Touched& touched : partitions_.touched()) {
    if (partitions_[touched.index].alarm != touched.before.alarm) setAlarm(touched.before.alarm, touched.index);
  }
  partitions_.rollBack();
}

void StreamMatcher::tidy(bool hasClock) {
  if (std::exchange(holdsSlowTexts_, false) || partitions_.isWorthCompacting())
    compact(!keepsEveryKey_, hasClock || !layout_.isOrdered ? 0 : kSpareKeysWithoutClock);
}

void StreamMatcher::compact(bool mayForget, uint32_t spareKeys) {
  // Workspaces point to the store's texts.
  for (uint32_t index = 0; index < partitions_.size(); ++index) {
    if (partitions_[index].workspace) spareWorkspaces_.push_back(std::move(partitions_[index].workspace));
  }
  for (const auto& workspace : spareWorkspaces_) workspace->clear();
  matcher_.workspace()->clear();
  workspaces_ = spareWorkspaces_.size();
  partitions_.compact(mayForget, spareKeys, symbols_.buffer());
  restartAlarms();
  bindSymbols();
}

Relation StreamMatcher::rowsToHandOver() {
  compact(false, 0);
  return partitions_.store().relation().select(share(allRows(partitions_.store().size())));
}

void StreamMatcher::adopt(const StreamMatcher& old, const Relation& rows) {
  partitions_.adopt(old.partitions_, rows);
  symbols_.buffer().resize(rows.size());
  computeSymbols();
  restartAlarms();
}

}  // namespace rowrex
