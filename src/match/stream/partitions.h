#pragma once

#include "match/matcher.h"
#include "match/stream/row_store.h"

namespace rowrex {

struct OrderedColumn {
  ColumnId id;
  SortOrder order;
};

/// What a stream's rows are grouped and ordered by.
struct StreamLayout {
  std::vector<TypedColumn> columns;
  std::vector<ColumnId> partitionBy;
  bool isOrdered = false;
  /// The sort keys that order rows with equal ticks.
  std::vector<OrderedColumn> tieBreakers;
};

/// The rows that a stream holds, with each partition's side by side, so that the matcher sees them as it would in a
/// table. All changes since the last `commit` can be rolled back.
class Partitions {
 public:
  /// All that a rollback restores.
  struct Progress {
    RowRange rows;
    /// The space that is reserved for it.
    RowRange room;
    Matcher::Cursor cursor;
    /// Reset whenever the rows move.
    Viability::Scan scan;
    /// No row may come before this.
    Tick newest = kBeforeAll;
    /// The deadline that it is waiting for.
    Tick alarm = kAfterAll;

    bool isWaiting() const { return cursor.row < rows.end; }
  };

  struct Partition : Progress {
    bool isTouched = false;
    /// While rows are added: how many it gets, and the last of them.
    uint32_t incoming = 0;
    RowId lastIncoming = 0;
    QuickSearch::Tip tip;
    /// Only while a long attempt waits.
    std::unique_ptr<Matcher::Workspace> workspace;
  };

  /// A partition that has been touched, as it was before.
  struct Touched {
    uint32_t index;
    Progress before;
  };

  explicit Partitions(const StreamLayout& layout) : layout_(layout), store_(layout.columns) {}

  const RowStore& store() const { return store_; }
  uint32_t size() const { return table_.size(); }
  Partition& operator[](uint32_t index) { return (table_.begin() + index)->second; }
  std::span<const Touched> touched() const { return touched_; }
  /// Must come before any change to it.
  [[gnu::always_inline]] Partition& touch(uint32_t index) {
    Partition& partition = (*this)[index];
    if (std::exchange(partition.isTouched, true)) return partition;
    // In place, since a copy of what was only just written stalls.
    Touched& entry = *touched_.extend(1);
    entry.index = index;
    entry.before = partition;
    return partition;
  }

  /// Appends rows to their partitions, and moves the symbols of any rows that have to move. Returns the rows that it
  /// left out because they come before one that their partition has had.
  RowIds add(const Relation& rows, std::span<const Tick> ticks, Buffer<Symbol>& symbols);
  /// Where the rows that were just added are.
  Places added() const { return added_; }
  /// For each of them, a column's value in the row at this offset, which is not positive.
  Column valuesOfAdded(ColumnId id, int32_t offset);

  /// Those that are touched count as they are now.
  uint64_t heldRows();
  void commit();
  void rollBack();

  bool isWorthCompacting() const;
  /// Releases the space of dropped rows. Partitions without a waiting start go too if `mayForget`, unless there are
  /// at most `spareKeys` of them.
  void compact(bool mayForget, uint32_t spareKeys, Buffer<Symbol>& symbols);
  /// Takes over from compacted ones, whose rows in this layout are given. They then count as just added.
  void adopt(const Partitions& old, const Relation& rows);

 private:
  void findOwners(const Relation& rows);
  void countInOrder(uint32_t rows, Buffer<Symbol>& symbols);
  uint32_t ownerOf(std::span<const ColumnPtr> keys, RowId row);
  /// Returns the rows that are late.
  RowIds countAndCheck(const Relation& rows, std::span<const Tick> ticks);
  bool losesTie(const Partition& partition, const Relation& rows, RowId row) const;
  void makeRoom(Partition& partition, Buffer<Symbol>& symbols);
  void move(Partition& partition, RowRange room, Buffer<Symbol>& symbols);
  void place(std::span<const Tick> ticks);
  void forgetIdle(uint32_t spareKeys);

  const StreamLayout& layout_;
  RowStore store_;
  /// By the bytes of their keys. An index holds until the next compaction.
  ankerl::unordered_dense::map<std::string, Partition, BytesHash, std::equal_to<>> table_;
  Buffer<Touched> touched_;
  uint64_t committedRows_ = 0;
  uint64_t weightAfterCompacting_ = 0;
  /// No partition has had a row after this.
  Tick latest_ = kBeforeAll;
  Tick committedLatest_ = kBeforeAll;
  /// A partition that looks new may have been forgotten, with rows before this.
  Tick forgottenBefore_ = kBeforeAll;

  CodeCache ownerOfCode_;
  Buffer<char> key_;
  /// The partition of each row that is being added, unless there are no keys.
  std::span<const uint32_t> owners_;
  Buffer<uint32_t> ownerList_;
  Places added_;
  RowIds placeList_;
  RowIds scratch_;
};

}  // namespace rowrex
