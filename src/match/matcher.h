#pragma once

#include <optional>

#include "match/backtracker.h"
#include "match/deadlines.h"
#include "match/match_batch.h"
#include "match/quick_search.h"

namespace rowrex {

/// Finds single matches in the partitions of an ordered input.
class Matcher {
 public:
  enum class Mode : uint8_t {
    Partitions,
    Frames,  ///< Attempts may see less than their partition.
    Stream,  ///< Partitions may grow.
  };

  Matcher(const MatchClause& clause, const Relation& input, RowSymbols& symbols, Mode mode, RunContext& context);

  /// How far the search of a partition has come.
  struct Cursor {
    RowId row = 0;
    uint32_t matchNumber = 1;
    /// For WITH UNMATCHED ROWS: the first row that is neither in a match nor has been reported as in none.
    RowId covered = row;
  };

  /// For symbols that mark the partitions' ends: makes the backward pass over all of them at once.
  void scanAll() {
    viability_.scanPartition({0, symbols_.size()}, false);
    hasScannedAll_ = true;
  }
  void enterPartition(RowRange partition) {
    partition_ = partition;
    if (!hasScannedAll_) viability_.scanPartition(partition, false);
    if (deadlines_) deadlines_->enterPartition(partition);
  }
  /// Adds the next matches. Returns true if it stopped because the batch is full, and false at the partition's end or
  /// at a start that has to wait for more rows.
  bool findMatches(Cursor& cursor, MatchBatch& batch);

  // The steps of that search, for a window to combine in its own way.
  /// The first row from here on at which a match may start, or the partition's end.
  RowId nextCandidate(RowId row);
  /// Appends the labels of the most preferred match that starts at a candidate, if there is one.
  Outcome match(Attempt attempt, Buffer<Label>& labels) { return match(attempt, false, labels); }
  /// Where the search goes on after a match.
  [[gnu::always_inline]] RowId resumeAfter(RowId start, std::span<const Label> labels) const {
    if (skip_ == Skip::PastLastRow) return start + std::max<RowId>(labels.size(), 1);
    return skip_ == Skip::ToNextRow || labels.empty() ? start + 1 : skipToVariable(start, labels);
  }

  // For a trace.
  /// Appends the labels of an attempt that SHOW TIMEOUT MATCHES reports, at a start without a match.
  Outcome timeOut(Attempt attempt, Buffer<Label>& labels);
  /// Makes an attempt from any row by backtracking, and tests even the conditions that the backward pass has decided.
  Outcome retrace(Attempt attempt, SearchObserver& observer);
  /// The backward DFA's state at a row. It lasts until the matcher is next used.
  std::span<const SetWord> viableAt(RowId row) { return viability_.positionsAt(row); }

  // For a stream.
  /// What the search has worked out in one partition, and could work out again.
  struct Workspace {
    std::optional<Backtracker> backtracker;
    Reach completions;
    Reach survivals;

    void clear();
    /// Roughly, the steps that it would take to work it out again.
    uint64_t worth() const;
  };

  /// Must come between any change to the rows and the next search.
  void noteArrival() {
    if (quick_) quick_->locateColumns();
  }
  /// Whether the start at a row of a growing partition plainly still has to wait, given that its window is open.
  [[gnu::always_inline]] bool stillWaits(const RowRange& partition, RowId row, Viability::Scan& scan,
                                         QuickSearch::Tip& tip) {
    if (backtracks())
      return tip.edge != nullptr && !symbols_.anyFailed() && quick_->extend(tip, row, partition, symbols_);
    viability_.rescan({row, partition.end}, scan, true);
    return viability_.isOpen(row, PositionAutomaton::start(row == partition.begin));
  }
  /// Enters a partition that the search has been in before, up to the cursor's row. `time` is the stream's.
  [[gnu::always_inline]] void reenterPartition(const RowRange& partition, RowId row, Viability::Scan& scan,
                                               bool mayGrow, Tick time) {
    viability_.rescan({row, partition.end}, scan, mayGrow);
    partition_ = partition;
    mayGrow_ = mayGrow;
    time_ = time;
    if (deadlines_) deadlines_->enterPartition(partition);
    if (backtracks()) effort_.restart(partition.size());
  }
  /// Must follow each search of a partition.
  void leavePartition(QuickSearch::Tip& tip) {
    if (quick_) quick_->takeTip(tip);
  }
  bool usesWorkspace() const { return backtracks() || deadlines_; }
  std::unique_ptr<Workspace> makeWorkspace() const;
  /// The one in use, which a partition may swap for its own.
  std::unique_ptr<Workspace>& workspace() { return workspace_; }
  /// The time after which the search can get past this start without further rows, if it has not passed yet.
  [[gnu::always_inline]] std::optional<Tick> deadlineOf(RowId start) const {
    if (!deadlines_) return std::nullopt;
    // Time runs along the first sort key, so only a row closes a window on another column.
    const Tick deadline = clause_.within && clause_.within->isSorted ? deadlines_->deadlineOf(start) : kAfterAll;
    return deadline >= time_ ? std::optional(deadline) : std::nullopt;
  }

 private:
  struct Walker;

  Walker walkerAt(RowId row);
  bool search(Cursor& cursor, MatchBatch& batch);
  void tileWhileDense(Cursor& cursor, MatchBatch& batch);
  [[gnu::noinline]] bool findMatchesInBlock(Cursor& cursor, MatchBatch& batch);
  /// Moves the cursor over starts without a match, until `end` or a full batch. Returns false at one that has to wait.
  bool searchTimeouts(Cursor& cursor, RowId end, MatchBatch& batch);
  bool backtracks() const { return alwaysBacktracks_ || symbols_.anyFailed(); }
  /// Whether the most preferred path from a start runs into rows that have yet to arrive.
  bool isOpen(RowId start);
  /// Takes back the labels of a find whose measures need rows that have yet to arrive.
  Outcome unlessMeasuresWait(Outcome outcome, RowId start, uint32_t firstLabel, Buffer<Label>& labels) const;
  /// Applies WITHIN.
  void bound(Attempt& attempt);
  /// With `movesOn`, `attempt` may become a later one, if those before it fail.
  Outcome match(Attempt& attempt, bool movesOn, Buffer<Label>& labels);
  Outcome backtrack(Attempt& attempt, const Reach* reach, bool movesOn, Buffer<Label>& labels);
  Outcome followDfa(const Attempt& attempt, Buffer<Label>& labels);
  Outcome followReach(Attempt& attempt, Reach& reach, Buffer<Label>& labels);
  Backtracker& backtracker();
  RowId skipToVariable(RowId start, std::span<const Label> labels) const;

  const MatchClause& clause_;
  const PositionAutomaton& automaton_;
  const Relation& input_;
  RowSymbols& symbols_;
  RunContext& context_;
  Mode mode_;
  Skip skip_ = clause_.afterMatch.skip;
  bool alwaysBacktracks_;
  bool measuresMayWait_;
  bool canTile_;
  bool hasScannedAll_ = false;
  /// Going by the latest rows.
  bool isDense_ = true;
  Viability viability_;
  SearchEffort effort_;
  /// Null unless there are conditions that suit it.
  std::unique_ptr<QuickSearch> quick_;
  std::optional<Deadlines> deadlines_;
  std::unique_ptr<Workspace> workspace_;
  std::vector<Label> labelOf_;

  RowRange partition_;
  bool mayGrow_ = false;
  Tick time_ = kBeforeAll;
};

}  // namespace rowrex
