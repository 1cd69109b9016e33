#pragma once

#include <array>
#include <memory>

#include "match/backward_dfa.h"

namespace rowrex {

/// For each row of a partition, the positions from which a match can still be completed.
class Viability {
 public:
  /// Rows whose states are all in one cache.
  struct Block {
    RowRange rows;
    std::unique_ptr<BackwardDfa> dfa;
  };

  Viability(const MatchClause& clause, RowSymbols& symbols, bool forStream, RunContext& context);

  /// If the partition may grow, rows that have yet to arrive count as satisfying every variable.
  void scanPartition(RowRange partition, bool mayGrow);

  /// How far the states of a stream's partition were known when it was last scanned. The default stands for none.
  struct Scan {
    RowId end = 0;
    uint32_t epoch = 0;
  };
  /// Brings them up to date.
  [[gnu::always_inline]] void rescan(RowRange rows, Scan& scan, bool mayGrow) {
    if (mayGrow && scan.end == rows.end && scan.epoch == epoch_ && loaded_[0].rows == rows) return;
    states_.resize(symbols_.size());
    const RowId scannedEnd = scan.epoch == epoch_ ? scan.end : rows.begin;
    // A pass over many new rows is quicker in bulk.
    const bool isSmall = rows.size() < 512 || rows.end - scannedEnd < rows.size() / 2;
    scan = {rows.end, epoch_};
    if (mayGrow && isSmall && loaded_[0].dfa->rescan(rows.begin, scannedEnd, rows.end, states_.data())) {
      loaded_[0].rows = rows;
    } else {
      scanPartition({rows.begin, rows.end}, mayGrow);
    }
  }
  bool isOpen(RowId row, PositionId start) { return blockAt(row).dfa->isOpen(states_[row], start); }

  /// Makes the states of the block around this row valid, which can invalidate those of other blocks.
  const Block& blockAt(RowId row) {
    if (!loaded_[0].rows.contains(row)) [[unlikely]]
      load(row);
    return loaded_[0];
  }
  /// It lasts for as long as that block's states do.
  std::span<const SetWord> positionsAt(RowId row) {
    const BackwardDfa& dfa = *blockAt(row).dfa;
    return dfa.setOf(states_[row]);
  }
  [[gnu::always_inline]] bool allows(RowId row, PositionId position) {
    const BackwardDfa& dfa = *blockAt(row).dfa;
    return dfa.contains(states_[row], position);
  }
  const DfaState* states() const { return states_.data(); }

 private:
  /// What it takes to compute a block again.
  struct Checkpoint {
    RowRange rows;
    /// Empty at the partition's end.
    std::vector<SetWord> after;
  };

  std::unique_ptr<BackwardDfa> makeDfa() const;
  DfaState restart(BackwardDfa& dfa, std::span<const SetWord> after);
  void load(RowId row);

  const MatchClause& clause_;
  RowSymbols& symbols_;
  bool forStream_;
  RunContext& context_;
  bool mayGrow_ = false;
  /// Counts up whenever states lose their meaning.
  uint32_t epoch_ = 1;
  Buffer<DfaState> states_;
  /// From the partition's end to its start.
  std::vector<Checkpoint> checkpoints_;
  /// The most recently used comes first.
  std::array<Block, 2> loaded_;
};

}  // namespace rowrex
