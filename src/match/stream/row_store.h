#pragma once

#include "core/relation.h"
#include "match/clause.h"
#include "match/stream/code_cache.h"

namespace rowrex {

struct TypedColumn {
  ColumnId id;
  Type type;
};

/// Columns that change in place, for the rows that a stream holds.
class RowStore {
 public:
  explicit RowStore(std::span<const TypedColumn> columns);

  /// Its columns stay the same objects, whatever happens to the rows. Its size means nothing.
  const Relation& relation() const { return relation_; }
  uint32_t size() const { return size_; }

  /// Adds rows, which must be written before they are read, and returns the first.
  RowId allocate(uint32_t rows);
  /// Puts each row of a relation in its place.
  void write(const Relation& rows, std::span<const RowId> places);
  /// Adds the rows of a relation, and returns the first.
  RowId append(const Relation& rows);
  void copy(RowRange from, RowId to);
  /// Keeps only these rows, in this order, and only the texts that they have.
  void keepOnly(RowIds rows);

 private:
  struct Stored {
    ColumnId id;
    std::shared_ptr<Column> column = std::make_shared<Column>();
    std::shared_ptr<Dictionary> dictionary;
    std::shared_ptr<Arena> storage;
    CodeCache codes;
  };

  static void empty(Stored& stored);
  void write(Stored& stored, const Column& from, std::span<const RowId> places) const;

  std::vector<Stored> columns_;
  Relation relation_;
  uint32_t size_ = 0;
};

}  // namespace rowrex
