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

  Viability(const MatchClause& clause, const RowSymbols& symbols, uint32_t rows, RunContext& context);

  void scanPartition(RowRange partition);

  /// Makes the states of the block around this row valid, which can invalidate those of other blocks.
  const Block& blockAt(RowId row) {
    if (!loaded_[0].rows.contains(row)) [[unlikely]]
      load(row);
    return loaded_[0];
  }
  const DfaState* states() const { return states_.data(); }

 private:
  /// What it takes to compute a block again.
  struct Checkpoint {
    RowRange rows;
    std::vector<SetWord> after;
  };

  std::unique_ptr<BackwardDfa> makeDfa() const;
  void load(RowId row);

  const MatchClause& clause_;
  const RowSymbols& symbols_;
  RunContext& context_;
  Buffer<DfaState> states_;
  /// From the partition's end to its start.
  std::vector<Checkpoint> checkpoints_;
  /// The most recently used comes first.
  std::array<Block, 2> loaded_;
};

}  // namespace rowrex
