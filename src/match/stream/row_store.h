#pragma once

#include "core/relation.h"
#include "match/clause.h"
#include "match/stream/code_cache.h"

namespace rowrex {

struct TypedColumn {
  ColumnId id;
  Type type;
};

/// Where some rows go: each to its entry of `list` or, if that is empty, one after the other.
struct Places {
  RowRange range;
  std::span<const RowId> list;

  uint32_t size() const { return list.empty() ? range.size() : list.size(); }
  RowId operator[](uint32_t index) const { return list.empty() ? range.begin + index : list[index]; }

  template <class To, class From>
  void fill(To* to, const From* __restrict from) const {
    To* __restrict next = to + range.begin;
    for (uint32_t i = 0, count = list.empty() ? range.size() : 0; i < count; ++i) next[i] = from[i];
    for (const RowId place : list) to[place] = *from++;
  }
};

/// Columns that change in place, for the rows that a stream holds.
class RowStore {
 public:
  explicit RowStore(std::span<const TypedColumn> columns);

  /// Its columns stay the same objects, whatever happens to the rows. Its size means nothing.
  const Relation& relation() const { return relation_; }
  uint32_t size() const { return size_; }

  /// Its rows, texts and arrays, in use or not.
  uint64_t weight() const { return size_ + indirectValues_; }

  /// Adds rows, which must be written before they are read, and returns the first.
  RowId allocate(uint32_t rows);
  /// Puts each row of a relation in its place.
  void write(const Relation& rows, Places places);
  /// Adds the rows of a relation, and returns the first.
  RowId append(const Relation& rows);
  /// The two may overlap if the rows move down.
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
  void write(Stored& stored, const Column& from, Places places);

  std::vector<Stored> columns_;
  Relation relation_;
  uint32_t size_ = 0;
  uint64_t indirectValues_ = 0;
};

/// Usually of a few rows, for which a loop is quicker than `memmove`.
template <class T>
void copyWithin(Buffer<T>& values, RowRange from, RowId to) {
  T* data = values.data();
#pragma clang loop vectorize(disable) unroll(disable)
  for (RowId row = from.begin; row < from.end && !values.empty(); ++row) data[to++] = data[row];
}

}  // namespace rowrex
