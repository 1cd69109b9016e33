#pragma once

#include "match/row_symbols.h"

namespace rowrex {

/// A state of the backward DFA, as the offset of its entries in the DFA's table. Clearing the cache invalidates it.
using DfaState = uint32_t;

/// The backward DFA, built only as far as the input leads, in a cache of bounded size.
class BackwardDfa {
 public:
  /// The choice if there is no position to move to.
  static constexpr PositionId kAccept = UINT32_MAX - 2;
  static constexpr PositionId kFail = UINT32_MAX - 1;
  /// The state after a partition's last row.
  static constexpr DfaState kEnd = 0;

  BackwardDfa(const MatchClause& clause, const RowSymbols& symbols, uint64_t cacheBytes, RunContext& context);
  BackwardDfa(const BackwardDfa&) = delete;

  /// Writes `states[row]` for the rows from last to first, given the state after them. Returns the lowest row written,
  /// which is above `rows.begin` only if `mayStop` is set and the cache filled up.
  RowId scan(RowRange rows, DfaState after, DfaState* states, bool mayStop);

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

  std::span<const SetWord> setOf(DfaState state) const { return setAt(table_[state + setSlot_]); }
  /// Empties the cache, and returns the new id of this set. An empty span stands for kEnd.
  DfaState restartFrom(std::span<const SetWord> set);

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  std::span<const SetWord> setAt(size_t index) const { return {&sets_[index * words_], words_}; }
  /// Like `scan`, but stops at the first transition that has not been computed.
  RowId followKnown(RowRange rows, DfaState after, DfaState* states) const;
  DfaState computeTransition(DfaState after, Symbol symbol);
  [[gnu::noinline]] PositionId computeChoice(DfaState state, PositionId from);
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
