#pragma once

#include "match/stream/row_store.h"

namespace rowrex {

/// Holds a stream's rows back until their time has come. All changes since the last `commit` can be rolled back.
class ReorderBuffer {
 public:
  explicit ReorderBuffer(std::span<const TypedColumn> columns) : store_(columns) {}

  uint32_t size() const { return heap_.size(); }
  void add(const Relation& rows, std::span<const Tick> ticks);
  bool hasRowsUpTo(Tick last) const { return !heap_.empty() && heap_.front().first <= last; }
  /// Takes out the rows up to this tick, by tick and then as they came, and gives their ticks.
  Relation release(Tick last, Buffer<Tick>& ticks);

  void commit();
  void rollBack();
  /// Frees the space of released rows, if enough has piled up.
  void tidy();

  /// The rows that it holds, for a successor with other columns or types.
  Relation rowsToHandOver();
  void adopt(const ReorderBuffer& old, const Relation& rows);

 private:
  /// Rows are stored as they came, so their ids settle ties.
  using Entry = std::pair<Tick, RowId>;

  void compact();

  RowStore store_;
  std::vector<Entry> heap_;
  std::vector<Entry> released_;
  RowId committedEnd_ = 0;
};

}  // namespace rowrex
