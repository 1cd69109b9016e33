#pragma once

#include <memory>
#include <span>

#include "core/buffer.h"
#include "core/dictionary.h"
#include "core/value.h"

namespace rowrex {

/// Values of one type. It does not change once it is shared.
struct Column {
  Type type;
  /// Exactly one of these holds the values. `narrow` is for dictionary codes and for integers that fit.
  Buffer<int32_t> narrow;
  Buffer<Cell> wide;
  /// Valid or Null for each row; may be empty if no row is NULL.
  Buffer<State> states;
  /// Text only. Columns may share one, so it can hold texts that no row has.
  std::shared_ptr<const Dictionary> dictionary;
  /// What the cells of arrays point to.
  std::shared_ptr<const Arena> storage;
  /// Known to have no NULLs and never to decrease, so sorting by it can be skipped unchecked.
  mutable bool ascending = false;

  uint32_t size() const { return narrow.size() + wide.size(); }
  bool isNarrow() const { return !narrow.empty(); }
  bool mayHaveNulls() const { return !states.empty(); }

  Value operator[](RowId row) const {
    const State state = mayHaveNulls() ? states[row] : State::Valid;
    if (!isNarrow()) return {wide[row], state};
    return {dictionary ? dictionary->cells()[narrow[row]] : narrow[row], state};
  }

  /// Writes the cells of `count` rows.
  void widen(RowId begin, size_t count, Cell* cells) const;
  /// Sets `states` from the codes, for a text column.
  void deriveStates();
};

using ColumnPtr = std::shared_ptr<const Column>;

inline ColumnPtr share(Column column) { return std::make_shared<const Column>(std::move(column)); }

/// Whether any is kNoRow.
bool hasGaps(std::span<const RowId> rows);
/// The given rows, in their order. kNoRow gives NULL.
Column take(const Column& column, std::span<const RowId> rows);
/// The same as `take` for a permutation, given where each row goes. Rows that fan out into partitions move faster so.
Column scatter(const Column& column, std::span<const RowId> places);
Column nullColumn(Type type, size_t size);
Column integerColumn(Buffer<int32_t> values);
/// The columns, all of this type, one after the other.
Column concatenate(Type type, std::span<const ColumnPtr> parts);

/// Builds a column from values, copying what they point to. A failed value is raised.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(Type type, size_t expectedRows = 0);

  void append(Value value) {
    if (!value.isValid() || column_.mayHaveNulls()) appendState(value);
    if (column_.type.isIndirect()) return appendIndirect(value);
    column_.wide.push_back(value.cell);
  }
  /// `states` is null if all are valid.
  void append(const Cell* cells, const State* states, size_t count);
  Column finish() { return std::move(column_); }

 private:
  void appendState(Value value);
  void appendIndirect(Value value);

  Column column_;
  std::shared_ptr<Dictionary> dictionary_;
  std::shared_ptr<Arena> storage_;
};

}  // namespace rowrex
