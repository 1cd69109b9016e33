#pragma once

#include <bit>

#include "core/lanes.h"
#include "match/row_symbols.h"

namespace rowrex {

/// A state of the backward DFA, as the offset of its entries in the DFA's table. Clearing the cache invalidates it.
/// It is odd if a match can start there, other than by `^`.
using DfaState = uint32_t;

/// The first of these rows whose state is odd, or their end.
[[gnu::always_inline]] inline RowId firstStartIn(RowRange rows, const DfaState* states) {
  RowId row = rows.begin;
  for (; row + kLanes <= rows.end; row += kLanes) {
    if (const uint32_t starts = lanesWith<1>(states + row)) return row + std::countr_zero(starts);
  }
  while (row < rows.end && states[row] % 2 == 0) ++row;
  return row;
}

/// The backward DFA, built only as far as the input leads, in a cache of bounded size.
class BackwardDfa {
 public:
  /// The choice if there is no position to move to.
  static constexpr PositionId kAccept = UINT32_MAX - 2;
  static constexpr PositionId kFail = UINT32_MAX - 1;
  /// The state after a partition's last row.
  static constexpr DfaState kEnd = 0;
  /// The state after the newest row of a partition that may grow.
  DfaState unseen() const { return stride_; }

  /// For a stream, a state also says which of its positions are open: their most preferred viable path runs into rows
  /// that have yet to arrive.
  BackwardDfa(const MatchClause& clause, RowSymbols& symbols, bool forStream, uint64_t cacheBytes, RunContext& context);
  BackwardDfa(const BackwardDfa&) = delete;

  /// Writes `states[row]` for the rows from last to first, given the state after them. Returns the lowest row written,
  /// which is above `rows.begin` only if `mayStop` is set and the cache filled up.
  RowId scan(RowRange rows, DfaState after, DfaState* states, bool mayStop);

  /// Like `scan` from `unseen()`, where the rows before `scannedEnd` have states already. It stops at the first of
  /// those that stays the same, or returns false at a transition that the cache has no room for.
  bool rescan(RowId begin, RowId scannedEnd, RowId end, DfaState* states);
  bool isOpen(DfaState state, PositionId start) const { return (table_[state + openSlot_] >> start & 1) != 0; }
  bool isOpenAfter(DfaState state, PositionId taken) const {
    return setContains(setOf(state).data() + positionWords_, taken);
  }

  /// Where a row in some state goes from some position: the most preferred successor that is viable. A walk keeps one
  /// of these in registers. Scanning or restarting the DFA invalidates it.
  class Choices {
   public:
    explicit Choices(BackwardDfa& dfa)
        : dfa_(dfa), table_(dfa.table_.data() + dfa.firstChoice_), slots_(dfa.choiceSlots_) {}

    PositionId operator()(DfaState state, PositionId from) const {
      const PositionId known = from < slots_ ? (table_ + state)[from] : kUnknown;
      if (known == kUnknown) [[unlikely]]
        return dfa_.computeChoice(state, from);
      return known;
    }

   private:
    BackwardDfa& dfa_;
    const uint32_t* table_;
    uint32_t slots_;
  };

  /// Choices are kept for so many positions.
  static constexpr uint32_t kMostChoiceSlots = 128;
  /// If the clause can be tiled, another entry for each choice, with all bits set until the tiling fills it in.
  uint32_t* moves() { return table_.data() + firstChoice_ + choiceSlots_; }

  std::span<const SetWord> setOf(DfaState state) const { return setAt(table_[state + setSlot_]); }

  /// A state's entries have a copy of its set, for so many positions.
  static constexpr uint32_t kMostNearPositions = 512;
  /// A state's copy begins at its index here. Scanning or restarting the DFA invalidates it.
  const uint32_t* nearSets() const { return table_.data() + firstNear_; }
  [[gnu::always_inline]] bool contains(DfaState state, PositionId position) const {
    return position < kMostNearPositions ? (nearSets()[state + position / 32] >> position % 32 & 1) != 0
                                         : setContains(setOf(state).data(), position);
  }
  /// Empties the cache, and returns the new id of this set. An empty span stands for kEnd.
  DfaState restartFrom(std::span<const SetWord> set);

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  bool isFull() const { return index_.size() + 2 >= capacity_; }
  std::span<const SetWord> setAt(size_t index) const { return {&sets_[index * words_], words_}; }
  /// Like `scan`, but stops at the first transition that has not been computed.
  RowId followKnown(RowRange rows, DfaState after, DfaState* states) const;
  DfaState computeTransition(DfaState after, Symbol symbol);
  [[gnu::noinline]] PositionId computeChoice(DfaState state, PositionId from);
  /// Fills in the second half of a state's set.
  void markOpen(DfaState after, const SetWord* allowed, SetWord* set) const;
  /// The most preferred successor that is in a set, or kFail.
  PositionId firstIn(const SetWord* set, PositionId from) const;
  /// Of the set that was just appended to `sets_`.
  DfaState internLastSet();
  DfaState addState();

  struct SetHash {
    using is_avalanching = void;
    const BackwardDfa* dfa;
    uint64_t operator()(uint32_t index) const;
  };
  struct SetEqual {
    const BackwardDfa* dfa;
    bool operator()(uint32_t a, uint32_t b) const;
  };

  const MatchClause& clause_;
  RowSymbols& symbols_;
  RunContext& context_;
  uint32_t positionWords_;
  /// Of a set: the viable positions and then, for a stream, the open ones.
  uint32_t words_;
  // A state's entries: a transition for each symbol, one that is never filled for symbols past those, the index of its
  // set, a bit for each start that is open, the near part of the set, and a choice and perhaps a move for each
  // position. Symbols and positions past a bound are worked out each time instead.
  uint32_t symbolSlots_;
  uint32_t setSlot_;
  uint32_t openSlot_;
  uint32_t firstNear_;
  uint32_t firstChoice_;
  uint32_t choiceSlots_;
  uint32_t stride_;
  size_t capacity_;

  Buffer<uint32_t> table_;
  Buffer<SetWord> sets_;
  Buffer<DfaState> stateOfSet_;
  ankerl::unordered_dense::set<uint32_t, SetHash, SetEqual> index_;
};

}  // namespace rowrex
