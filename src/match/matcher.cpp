// Once the backward pass has said which positions can still complete a match at each row, finding the match that SQL
// prefers needs no search: at every row, take the most preferred successor that is viable. Every such step is safe, so
// the walk never turns back, and a row at which no match starts costs one look-up.
//
// For `A+ A B` over rows A A A B, a plain matcher lets `A+` take all three As and then backs off. Here the loop's
// position is not viable at the third row, so the walk leaves the loop in time.
#include "match/matcher.h"

#include <algorithm>

#include "core/text.h"
#include "match/tiling.h"

namespace rowrex {

namespace {

/// Tells whether matches lie close enough for tiling to pay.
struct Density {
  Density(const Matcher::Cursor& cursor, const MatchBatch& batch)
      : row(cursor.row), work(batch.matches.size() * 12 + batch.labels.size()) {}
  /// A few rows' density varies, so it has to fall well below the mark to count as low again.
  bool isHighSince(Density before, bool wasHigh) const {
    return work - before.work > (row - before.row) / (wasHigh ? 8 : 2);
  }

  RowId row;
  uint32_t work;
};

}  // namespace

/// Walks the rows of one block.
struct Matcher::Walker {
  BackwardDfa::Choices choose;
  const DfaState* states;
  const Label* labelOf;
  RowId end;

  [[gnu::always_inline]] RowId skipFailures(RowId row, RowId partitionBegin) const {
    if (row == partitionBegin) {
      if (choose(states[row], PositionAutomaton::start(true)) != BackwardDfa::kFail) return row;
      ++row;
    }
    return firstStartIn({row, end}, states);
  }

  /// Takes rows until the position is kAccept or the block ends, and returns how many.
  [[gnu::always_inline]] uint32_t walk(RowId start, PositionId& position, Label* labels) const {
    RowId row = start;
    while (row < end && (position = choose(states[row], position)) != BackwardDfa::kAccept)
      labels[row++ - start] = labelOf[position];
    return row - start;
  }
};

inline Matcher::Walker Matcher::walkerAt(RowId row) {
  const Viability::Block& block = viability_.blockAt(row);
  return {BackwardDfa::Choices(*block.dfa), viability_.states(), labelOf_.data(),
          std::min(block.rows.end, partition_.end)};
}

Matcher::Matcher(const MatchClause& clause, const Relation& input, RowSymbols& symbols, Mode mode, RunContext& context)
    : clause_(clause),
      automaton_(clause.pattern->forward),
      input_(input),
      symbols_(symbols),
      context_(context),
      mode_(mode),
      alwaysBacktracks_(mode == Mode::Frames ||
                        std::ranges::any_of(clause.conditions,
                                            [](const Condition& condition) { return !condition.ofMatch.empty(); })),
      measuresMayWait_(
          mode == Mode::Stream &&
          std::ranges::any_of(clause.measureValues, [](const MatchValue& value) { return value.lookAhead() > 0; })),
      canTile_(canTile(clause)),
      viability_(clause, symbols, mode == Mode::Stream, context),
      effort_(clause, input.size(), context),
      workspace_(makeWorkspace()) {
  if (alwaysBacktracks_) quick_ = QuickSearch::make(clause, input, viability_, effort_);
  if (clause.within) deadlines_.emplace(*clause.within, input);
  if (clause.showsTimeouts) time_ = deadlines_->latest();
  labelOf_.reserve(automaton_.size());
  for (PositionId position = 0; position < automaton_.size(); ++position) labelOf_.emplace_back(automaton_[position]);
}

std::unique_ptr<Matcher::Workspace> Matcher::makeWorkspace() const {
  return std::make_unique<Workspace>(std::nullopt, Reach(clause_, Attempt::Goal::Match, symbols_, context_),
                                     Reach(clause_, Attempt::Goal::Timeout, symbols_, context_));
}

void Matcher::Workspace::clear() {
  if (backtracker) backtracker->forget();
  completions.clear();
  survivals.clear();
}

uint64_t Matcher::Workspace::worth() const {
  return (backtracker ? backtracker->stepsOfUndecided() : 0) + completions.size() + survivals.size();
}

Backtracker& Matcher::backtracker() {
  std::optional<Backtracker>& backtracker = workspace_->backtracker;
  if (!backtracker || backtracker->retestsRows() != symbols_.anyFailed()) [[unlikely]]
    backtracker.emplace(clause_, input_, symbols_.anyFailed(), viability_, effort_, context_);
  return *backtracker;
}

RowId Matcher::nextCandidate(RowId row) {
  while (row < partition_.end) {
    const Walker walker = walkerAt(row);
    row = walker.skipFailures(row, partition_.begin);
    if (row < walker.end) break;
  }
  return row;
}

bool Matcher::isOpen(RowId start) {
  return viability_.isOpen(start, PositionAutomaton::start(start == partition_.begin));
}

void Matcher::bound(Attempt& attempt) {
  attempt.partitionMayGrow = attempt.mayTakeNewRows = mayGrow_;
  if (!deadlines_) return;
  attempt.limit = std::min(attempt.limit, deadlines_->limitOf(attempt.start));
  attempt.mayTakeNewRows = mayGrow_ && attempt.limit == partition_.end && deadlineOf(attempt.start);
}

[[gnu::always_inline]] inline Outcome Matcher::backtrack(Attempt& attempt, const Reach* reach, bool movesOn,
                                                         Buffer<Label>& labels) {
  const std::optional<Backtracker>& slow = workspace_->backtracker;
  if (quick_ && attempt.goal == Attempt::Goal::Match && !symbols_.anyFailed() &&
      !(slow && slow->waitsAt(attempt.start))) {
    if (const std::optional<Outcome> outcome = quick_->walk(attempt, reach, movesOn, labels)) return *outcome;
  }
  return backtracker().walk(attempt, reach, labels);
}

Outcome Matcher::match(Attempt& attempt, bool movesOn, Buffer<Label>& labels) {
  [[clang::always_inline]] bound(attempt);
  if (!deadlines_ && backtracks()) return backtrack(attempt, nullptr, movesOn, labels);
  if (!backtracks() && (!deadlines_ || attempt.mayTakeNewRows))
    return mayGrow_ && isOpen(attempt.start) ? Outcome::Undecided : followDfa(attempt, labels);

  Reach& completions = workspace_->completions;
  if (attempt.mayTakeNewRows) {
    // Walking to the newest row from each start, only to see it expire, would be quadratic. So a start waits for as
    // long as no answer could come of it.
    completions.prepare(attempt);
    const bool mayAnswer = completions.allowsAnyStart() || automaton_.accepts(attempt.startPosition(), false) ||
                           clause_.rowsPerMatch == RowsPerMatch::AllWithUnmatched;
    return mayAnswer ? backtrack(attempt, nullptr, false, labels) : Outcome::Undecided;
  }
  // If the match that is preferred without a bound lies inside it, or can end right at it, that is the one.
  if (!backtracks() && !completions.covers(attempt.start) && followDfa(attempt, labels) == Outcome::Found)
    return Outcome::Found;
  return followReach(attempt, completions, labels);
}

Outcome Matcher::retrace(Attempt attempt, SearchObserver& observer) {
  bound(attempt);
  Reach* reach = deadlines_ && observer.prunes ? &workspace_->completions : nullptr;
  if (reach != nullptr) reach->prepare(attempt);
  Buffer<Label> labels;
  SearchEffort effort(clause_, input_.size(), context_);
  return Backtracker(clause_, input_, true, viability_, effort, context_, &observer).walk(attempt, reach, labels);
}

Outcome Matcher::followDfa(const Attempt& attempt, Buffer<Label>& labels) {
  const size_t before = labels.size();
  labels.reserve(before + (attempt.limit - attempt.start));
  PositionId position = attempt.startPosition();
  for (RowId row = attempt.start; row < attempt.limit && position != BackwardDfa::kAccept;) {
    Walker walker = walkerAt(row);
    walker.end = std::min(walker.end, attempt.limit);
    const uint32_t taken = walker.walk(row, position, labels.end());
    labels.extend(taken);
    row += taken;
  }
  if (position == BackwardDfa::kAccept) return Outcome::Found;
  const Outcome outcome = outcomeOfStopping(attempt, automaton_[position], attempt.limit);
  if (outcome != Outcome::Found) labels.resize(before);
  return outcome;
}

Outcome Matcher::followReach(Attempt& attempt, Reach& reach, Buffer<Label>& labels) {
  reach.prepare(attempt);
  if (backtracks()) return backtrack(attempt, &reach, false, labels);
  const size_t before = labels.size();
  const Outcome outcome = reach.walk(attempt, labels);
  if (outcome != Outcome::Found) labels.resize(before);
  return outcome;
}

Outcome Matcher::timeOut(Attempt attempt, Buffer<Label>& labels) {
  const SetWord* allowed = symbols_.positionsAllowedBy(symbols_.data()[attempt.start]);
  const bool canBegin = std::ranges::any_of(automaton_.successors(attempt.startPosition()),
                                            [&](PositionId first) { return setContains(allowed, first); });
  if (!canBegin || deadlineOf(attempt.start)) return Outcome::None;
  attempt.goal = Attempt::Goal::Timeout;
  bound(attempt);
  return attempt.limit > attempt.start ? followReach(attempt, workspace_->survivals, labels) : Outcome::None;
}

Outcome Matcher::unlessMeasuresWait(Outcome outcome, RowId start, uint32_t firstLabel, Buffer<Label>& labels) const {
  const auto waits = [&](const MatchValue& value) {
    if (value.lookAhead() <= 0) return false;
    const uint32_t place =
        placeOf(value.navigation, clause_.sets[value.navigation.set].data(), std::span(labels).subspan(firstLabel));
    return place != kNoRow && partition_.step(start + place, value.lookAhead()) == kNoRow;
  };
  if (outcome != Outcome::Found || !mayGrow_ || std::ranges::none_of(clause_.measureValues, waits)) return outcome;
  labels.resize(firstLabel);
  return Outcome::Undecided;
}

bool Matcher::findMatches(Cursor& cursor, MatchBatch& batch) {
  const uint32_t firstMatch = batch.matches.size();
  const bool isFull = search(cursor, batch);
  if (clause_.rowsPerMatch == RowsPerMatch::AllWithUnmatched)
    batch.noteUnmatched(firstMatch, cursor.covered, cursor.row);
  return isFull;
}

bool Matcher::search(Cursor& cursor, MatchBatch& batch) {
  while (!batch.isFull()) {
    if (!backtracks() && !deadlines_ && !measuresMayWait_) {
      if (canTile_ && partition_.end - cursor.row >= kFewestTiledRows) tileWhileDense(cursor, batch);
      if (cursor.row == partition_.end || findMatchesInBlock(cursor, batch)) return false;
    }
    RowId candidate = 0;
    [[clang::always_inline]] candidate = nextCandidate(cursor.row);
    // An attempt that times out completes no match, so it may start where the backward pass sees none.
    if (clause_.showsTimeouts) {
      if (!searchTimeouts(cursor, candidate, batch)) return false;
      if (cursor.row < candidate) continue;
    }
    cursor.row = candidate;
    if (cursor.row == partition_.end) return false;
    if (mode_ != Mode::Stream) context_.setProgress(cursor.row, input_.size());
    const uint32_t firstLabel = batch.labels.size();
    Attempt attempt{cursor.row, cursor.matchNumber, partition_, partition_};
    Outcome outcome = match(attempt, true, batch.labels);
    cursor.row = attempt.start;
    if (measuresMayWait_) outcome = unlessMeasuresWait(outcome, cursor.row, firstLabel, batch.labels);
    if (outcome == Outcome::Undecided) return false;
    if (outcome == Outcome::Found) {
      cursor.row = resumeAfter(attempt.start, batch.add(attempt.start, cursor.matchNumber++, firstLabel, partition_));
    } else if (!clause_.showsTimeouts) {
      ++cursor.row;
    } else if (!searchTimeouts(cursor, candidate + 1, batch)) {
      return false;
    }
  }
  return true;
}

bool Matcher::searchTimeouts(Cursor& cursor, RowId end, MatchBatch& batch) {
  for (; cursor.row < end; ++cursor.row) {
    const uint32_t firstLabel = batch.labels.size();
    Outcome outcome = timeOut({cursor.row, cursor.matchNumber, partition_, partition_}, batch.labels);
    if (measuresMayWait_) outcome = unlessMeasuresWait(outcome, cursor.row, firstLabel, batch.labels);
    if (outcome == Outcome::Undecided) return false;
    if (outcome == Outcome::None) continue;
    batch.add(cursor.row, Match::kTimedOut, firstLabel, partition_);
    if (batch.isFull()) end = cursor.row + 1;
  }
  return true;
}

void Matcher::tileWhileDense(Cursor& cursor, MatchBatch& batch) {
  const TilingJob job{automaton_, viability_.blockAt(cursor.row), viability_.states(), partition_, mayGrow_};
  while (isDense_ && !batch.isFull() && job.end() - cursor.row >= kFewestTiledRows) {
    const Density before(cursor, batch);
    if (!tile(job, cursor.row, cursor.matchNumber, batch)) return;
    isDense_ = Density(cursor, batch).isHighSince(before, isDense_);
  }
}

/// The same search in one tight loop, for as long as it needs no other block. Returns whether it is over.
bool Matcher::findMatchesInBlock(Cursor& cursor, MatchBatch& batch) {
  const Density before(cursor, batch);
  const Walker walker = walkerAt(cursor.row);
  const RowRange partition = partition_;
  batch.labels.reserve(MatchBatch::kFull + batch.labels.size() + (walker.end - cursor.row));
  batch.matches.reserve(MatchBatch::kFull + 1);
  Label* labels = batch.labels.data();
  Match* matches = batch.matches.data();
  uint32_t labelCount = batch.labels.size();
  uint32_t matchCount = batch.matches.size();
  RowId row = cursor.row;
  uint32_t number = cursor.matchNumber;
  bool waits = false;
  while (labelCount + matchCount < MatchBatch::kFull &&
         (row = walker.skipFailures(row, partition.begin)) < walker.end) {
    PositionId position = PositionAutomaton::start(row == partition.begin);
    waits = mayGrow_ && viability_.isOpen(row, position);
    if (waits) break;
    const uint32_t length = walker.walk(row, position, labels + labelCount);
    if (position != BackwardDfa::kAccept && walker.end < partition.end) break;
    matches[matchCount++] = {row, length, number++, labelCount, partition};
    row = resumeAfter(row, {labels + labelCount, length});
    labelCount += length;
  }
  batch.labels.resize(labelCount);
  batch.matches.resize(matchCount);
  cursor.row = row;
  cursor.matchNumber = number;
  if (row - before.row >= kFewestTiledRows) isDense_ = Density(cursor, batch).isHighSince(before, isDense_);
  return waits || row == partition.end;
}

RowId Matcher::skipToVariable(RowId start, std::span<const Label> labels) const {
  const AfterMatch& after = clause_.afterMatch;
  const std::vector<uint8_t>& members = clause_.sets[after.set];
  for (size_t i = 0; i < labels.size(); ++i) {
    const size_t index = after.skip == Skip::ToFirst ? i : labels.size() - 1 - i;
    if (members[labels[index].variable()] == 0) continue;
    if (index > 0) return start + index;
    runtimeError("skip_to_first_row",
                 concat("AFTER MATCH SKIP cannot go to `", after.setName,
                        "`: that is the first row of a match, which would be found again forever"),
                 after.span, "use AFTER MATCH SKIP TO NEXT ROW");
  }
  runtimeError("skip_to_absent_variable",
               concat("AFTER MATCH SKIP cannot go to `", after.setName, "`: a match has no such row"), after.span,
               "skip to a variable or SUBSET that every match has");
}

}  // namespace rowrex
