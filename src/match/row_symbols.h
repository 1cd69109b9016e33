#pragma once

#include "core/run_context.h"
#include "match/clause.h"

namespace rowrex {

/// Stands for one combination of variables whose row conditions hold.
using Symbol = uint32_t;

/// The input as a word for the DFA to read: one symbol a row.
class RowSymbols {
 public:
  /// `bounds` are where the partitions of the ordered input begin, and then where the last ends.
  RowSymbols(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, RunContext& context);

  const Symbol* data() const { return symbols_.data(); }
  /// All symbols are below this.
  uint32_t alphabetSize() const { return alphabetSize_; }
  bool allows(Symbol symbol, VariableId variable) const;
  /// Whether some row's condition failed, as by a division by zero. Such a row counts as satisfying it.
  bool anyFailed() const { return anyFailed_; }

 private:
  /// Gives each distinct pair of a symbol so far and a mask of further variables a new symbol.
  struct Stage {
    ankerl::unordered_dense::set<uint64_t> pairs;
  };

  static constexpr uint32_t kNoBit = UINT32_MAX;

  Buffer<Symbol> symbols_;
  /// For each variable, its place among those that have row conditions.
  std::vector<uint32_t> bitOf_;
  /// Empty if the masks are small enough to be the symbols.
  std::vector<Stage> stages_;
  uint32_t alphabetSize_ = 1;
  bool anyFailed_ = false;
};

}  // namespace rowrex
