#pragma once

#include "match/row_symbols.h"

namespace rowrex {

/// A state of the backward DFA, as the offset of its entries in the DFA's table. Clearing the cache invalidates it.
using DfaState = uint32_t;

/// The backward DFA, built only as far as the input leads, in a cache of bounded size.
class BackwardDfa {
 public:
  /// What `choose` gives if there is no position to move to.
  static constexpr PositionId kAccept = UINT32_MAX - 2;
  static constexpr PositionId kFail = UINT32_MAX - 1;
  /// The state after a partition's last row.
  static constexpr DfaState kEnd = 0;

  BackwardDfa(const MatchClause& clause, const RowSymbols& symbols, uint64_t cacheBytes, RunContext& context);
  BackwardDfa(const BackwardDfa&) = delete;

  /// Writes `states[row]` for the rows from last to first, given the state after them. Returns the lowest row written,
  /// which is above `rows.begin` only if `mayStop` is set and the cache filled up.
  RowId scan(RowRange rows, DfaState after, DfaState* states, bool mayStop);

  bool isViable(DfaState state, PositionId position) const { return setContains(setOf(state).data(), position); }

  /// Where a row in this state goes from `from`: the most preferred successor that is viable.
  PositionId choose(DfaState state, PositionId from) {
    const PositionId known = from < choiceSlots_ ? table_[state + firstChoice_ + from] : kUnknown;
    return known != kUnknown ? known : computeChoice(state, from);
  }

  std::span<const SetWord> setOf(DfaState state) const { return setAt(table_[state + setSlot_]); }
  /// Empties the cache, and returns the new id of this set. An empty span stands for kEnd.
  DfaState restartFrom(std::span<const SetWord> set);

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  std::span<const SetWord> setAt(size_t index) const { return {&sets_[index * words_], words_}; }
  DfaState computeTransition(DfaState after, Symbol symbol);
  PositionId computeChoice(DfaState state, PositionId from);
  const SetWord* allowedBy(Symbol symbol);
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
  const RowSymbols& symbols_;
  RunContext& context_;
  uint32_t words_;
  // A state's entries: a transition for each symbol, one that is never filled for symbols past those, the index of its
  // set, and a choice for each position. Symbols and positions past a bound are worked out each time instead.
  uint32_t symbolSlots_;
  uint32_t setSlot_;
  uint32_t firstChoice_;
  uint32_t choiceSlots_;
  uint32_t stride_;
  size_t capacity_;

  Buffer<uint32_t> table_;
  Buffer<SetWord> sets_;
  ankerl::unordered_dense::set<uint32_t, SetHash, SetEqual> index_;
  /// For each symbol slot, the positions that its variables allow.
  std::vector<Buffer<SetWord>> allowed_;
};

}  // namespace rowrex
