#pragma once

#include "core/hash.h"
#include "expr/batch_evaluator.h"
#include "expr/builder.h"
#include "match/clause.h"

namespace rowrex {

/// Stands for one combination of variables whose row conditions hold.
using Symbol = uint32_t;

/// The input as a word for the DFA to read: one symbol a row.
class RowSymbols {
 public:
  /// What is kept for each symbol is kept only for so many.
  static constexpr uint32_t kMostCached = 256;

  /// Without any rows yet.
  RowSymbols(const MatchClause& clause, RunContext& context);
  /// `bounds` are where the partitions of the ordered input begin, and then where the last ends.
  RowSymbols(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds, RunContext& context);

  /// Says where the row conditions read each of `MatchClause::conditionValues`, and about how many rows there will be.
  void readFrom(const BatchEvaluator::SourceOf& sourceOf, uint32_t expectedRows);
  /// Writes the symbols of the rows that those sources hold now.
  void compute(std::span<Symbol> all);

  /// Gives each partition's last row a symbol that says so, if that pays, so that one pass can read all partitions.
  bool markPartitionEnds(std::span<const RowId> bounds);
  bool endsPartition(Symbol symbol) const { return symbol >= firstEnding_; }

  const Symbol* data() const {
    return codes_ ? reinterpret_cast<const Symbol*>(codes_->narrow.data()) : symbols_.data();
  }
  uint32_t size() const { return codes_ ? codes_->size() : symbols_.size(); }
  /// A stream puts each symbol where it keeps the row.
  Buffer<Symbol>& buffer() { return symbols_; }
  /// Few symbols, if any, are this or above.
  uint32_t cachedSymbols() const { return cachedSymbols_; }
  bool areAllCached() const { return masksAreSymbols_; }
  /// The set of positions whose variables a symbol allows. It lasts until the next call.
  const SetWord* positionsAllowedBy(Symbol symbol) {
    return symbol < cachedSymbols_ && !allowed_[symbol].empty() ? allowed_[symbol].data() : listPositions(symbol);
  }
  /// Whether some row's condition failed, as by a division by zero. Such a row counts as satisfying it.
  bool anyFailed() const { return anyFailed_; }

 private:
  /// Computes the mask of some variables. With many, it gives each distinct pair of a symbol so far and a mask a new
  /// symbol.
  struct Stage {
    const Expr* mask;
    std::optional<BatchEvaluator> evaluator;
    ankerl::unordered_dense::set<uint64_t, WordHash> pairs;
  };

  static constexpr uint32_t kNoBit = UINT32_MAX;

  bool takeCodes(const ColumnSource& source);
  bool allows(Symbol symbol, VariableId variable) const;
  const SetWord* listPositions(Symbol symbol);

  const MatchClause& clause_;
  RunContext& context_;
  ExprBuilder builder_;
  Arena arena_;
  Buffer<Symbol> symbols_;
  /// A text column whose codes serve as the symbols. `symbols_` then has the mask of each code.
  ColumnPtr codes_;
  /// For each variable, its place among those that have row conditions.
  std::vector<uint32_t> bitOf_;
  std::vector<Stage> stages_;
  bool masksAreSymbols_ = true;
  uint32_t cachedSymbols_ = kMostCached;
  /// The symbols from here on repeat those before, for a partition's last row.
  Symbol firstEnding_ = UINT32_MAX;
  /// For each cached symbol, and then for the last of any others.
  std::vector<Buffer<SetWord>> allowed_;
  bool anyFailed_ = false;
};

}  // namespace rowrex
