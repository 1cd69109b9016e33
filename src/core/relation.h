#pragma once

#include <memory>
#include <vector>

#include "core/grouping.h"

namespace rowrex {

/// Names one column throughout a query's plan.
enum class ColumnId : uint32_t {};

/// Each row's place in the table that it came from, for as long as it has one.
inline constexpr ColumnId kSourceRow{0};

using Selection = std::shared_ptr<const RowIds>;

inline Selection share(RowIds rows) { return std::make_shared<const RowIds>(std::move(rows)); }

/// A table inside a running query. Filters and sorts only note which rows they keep, and a column is gathered when it
/// is first read, so columns that merely pass through cost nothing.
class Relation {
 public:
  Relation() = default;
  explicit Relation(uint32_t size) : size_(size) {}

  uint32_t size() const { return size_; }
  bool has(ColumnId id) const { return find(id) != nullptr; }

  /// `rows`, if given, are the rows of `column` that belong to this relation.
  void set(ColumnId id, ColumnPtr column, Selection rows = nullptr) { put({id, std::move(column), std::move(rows)}); }
  /// Adds a column of a relation of the same size, under another id.
  void copy(ColumnId id, const Relation& from, ColumnId fromId);
  /// Adds all columns of a relation of the same size.
  void merge(const Relation& other);
  void erase(ColumnId id);

  ColumnPtr column(ColumnId id) const;
  /// Without gathering the column.
  bool mayHaveNulls(ColumnId id) const;
  /// The rows of kSourceRow, or null if they are 0, 1, 2, …
  Selection sourceRows() const { return at(kSourceRow).rows; }

  /// A null selection keeps all rows.
  Relation select(const Selection& rows) const;
  /// The rows in the order of the segments, which are left with only their bounds.
  Relation arranged(Segments& segments) const;
  /// Only these columns, which saves `select` the work on the others.
  Relation only(std::span<const ColumnId> ids) const;

 private:
  struct Entry {
    ColumnId id;
    ColumnPtr column;
    Selection rows;
    /// The inverse of `rows`, if that is known.
    Selection places;
  };

  Entry* find(ColumnId id) const;
  Entry& at(ColumnId id) const;
  void put(Entry entry);

  uint32_t size_ = 0;
  /// By id. Ids are mostly added in order, and a list is far cheaper to set up than a hash table.
  mutable std::vector<Entry> columns_;
};

}  // namespace rowrex
