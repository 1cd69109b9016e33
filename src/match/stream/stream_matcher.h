#pragma once

#include "match/output.h"
#include "match/stream/partitions.h"

namespace rowrex {

/// Runs a clause over rows that arrive bit by bit. All that happens between two commits can be rolled back.
class StreamMatcher {
 public:
  StreamMatcher(const MatchClause& clause, const StreamLayout& layout, RunContext& context);

  /// Takes in rows, with the tick of each. Returns those that are out of order in their partition, which it ignores.
  RowIds add(const Relation& rows, std::span<const Tick> ticks);
  /// The output rows, if any, that no later row could change. No row before `time` may follow, and none at all if the
  /// stream has ended.
  std::optional<Relation> match(Tick time, bool hasEnded);

  /// Rows, and keys that are kept without any.
  uint64_t held();
  void commit() { partitions_.commit(); }
  void rollBack();
  /// Releases what nothing can read any more, if enough has piled up. Without a clock, keys are what tells a late row
  /// from a new one, so a good many are kept.
  void tidy(bool hasClock);

  /// The rows that it holds, for a successor with other columns or types.
  Relation rowsToHandOver();
  void adopt(const StreamMatcher& old, const Relation& rows);

  /// Whether rows that are in no match, and come after all others of their partition, make no difference.
  bool ignoresTrailingRows() const { return ignoresTrailingRows_; }

 private:
  using Alarm = std::pair<Tick, uint32_t>;

  void bindSymbols();
  void computeSymbols();
  void search(uint32_t index, Tick time, bool hasEnded);
  void keepWorkspace(Partitions::Partition& partition, bool wasItsOwn);
  void flush();
  void setAlarm(Tick deadline, uint32_t index);
  void compact(bool mayForget, uint32_t spareKeys);
  void restartAlarms();

  MatchClause clause_;
  const StreamLayout& layout_;
  RunContext& context_;
  /// How many rows before a start something can read.
  uint32_t lookBack_ = 0;
  bool keepsEveryKey_ = false;
  bool ignoresTrailingRows_ = true;
  /// The store keeps a refused step's texts until it is compacted, and conditions would be tried on them again.
  bool holdsSlowTexts_ = false;

  Partitions partitions_;
  RowSymbols symbols_;
  /// For the values that row conditions read, those of the rows that were just added.
  std::vector<std::pair<const MatchValue*, std::shared_ptr<Column>>> conditionColumns_;
  Buffer<Symbol> addedSymbols_;
  Matcher matcher_;
  std::vector<std::unique_ptr<Matcher::Workspace>> spareWorkspaces_;
  uint32_t workspaces_ = 0;
  /// A heap, with the earliest first. One that is not its partition's `alarm` is void.
  std::vector<Alarm> alarms_;
  MatchBatch batch_;
  std::optional<Output> output_;
};

}  // namespace rowrex
