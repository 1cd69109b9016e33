#include "match/stream/row_store.h"

namespace rowrex {
namespace {

template <class To, class From>
void place(Buffer<To>& to, const Buffer<From>& from, std::span<const RowId> places) {
  To* values = to.data();
  const RowId* next = places.data();
  for (const From value : from) values[*next++] = value;
}

template <class T>
void copyWithin(Buffer<T>& values, RowRange from, RowId to) {
  if (!values.empty()) std::copy_n(&values[from.begin], from.size(), &values[to]);
}

}  // namespace

RowStore::RowStore(std::span<const TypedColumn> columns) {
  for (const auto& [id, type] : columns) {
    Stored& stored = columns_.emplace_back(id);
    stored.column->type = type;
    empty(stored);
    relation_.set(id, stored.column);
  }
}

void RowStore::empty(Stored& stored) {
  Column& column = *stored.column;
  column.narrow.clear();
  column.wide.clear();
  column.states.clear();
  stored.codes.clear();
  if (column.type == Kind::Varchar) {
    column.dictionary = stored.dictionary = std::make_shared<Dictionary>();
  } else if (column.type.isIndirect()) {
    column.storage = stored.storage = std::make_shared<Arena>();
  }
}

RowId RowStore::allocate(uint32_t rows) {
  if (rows > INT32_MAX - size_) throw std::bad_alloc();
  for (const Stored& stored : columns_) {
    Column& column = *stored.column;
    if (stored.dictionary) column.narrow.resize(size_ + rows);
    if (!stored.dictionary) column.wide.resize(size_ + rows);
    if (column.mayHaveNulls()) column.states.resize(size_ + rows);
  }
  return std::exchange(size_, size_ + rows);
}

void RowStore::write(const Relation& rows, std::span<const RowId> places) {
  if (places.empty()) return;
  for (Stored& stored : columns_) write(stored, *rows.column(stored.id), places);
}

void RowStore::write(Stored& stored, const Column& from, std::span<const RowId> places) const {
  Column& column = *stored.column;
  if (stored.dictionary) {
    stored.codes.map(
        from, [&](RowId row) { return from[row].isNull() ? 0 : stored.dictionary->intern(from[row].text()); },
        [codes = column.narrow.data(), to = places.data()](RowId row, uint32_t code) { codes[to[row]] = code; });
  } else if (stored.storage) {
    for (RowId row = 0; row < places.size(); ++row)
      column.wide[places[row]] = copyValue(column.type, from[row], *stored.storage).cell;
  } else if (from.isNarrow()) {
    place(column.wide, from.narrow, places);
  } else {
    place(column.wide, from.wide, places);
  }
  if (from.mayHaveNulls()) {
    if (!column.mayHaveNulls()) column.states = Buffer<State>(size_, State::Valid);
    place(column.states, from.states, places);
  } else if (column.mayHaveNulls()) {
    for (const RowId row : places) column.states[row] = State::Valid;
  }
}

RowId RowStore::append(const Relation& rows) {
  const RowId first = allocate(rows.size());
  RowIds places = allRows(rows.size());
  for (RowId& place : places) place += first;
  write(rows, places);
  return first;
}

void RowStore::copy(RowRange from, RowId to) {
  for (const Stored& stored : columns_) {
    copyWithin(stored.column->narrow, from, to);
    copyWithin(stored.column->wide, from, to);
    copyWithin(stored.column->states, from, to);
  }
}

void RowStore::keepOnly(RowIds rows) {
  const Relation kept = relation_.select(share(std::move(rows)));
  for (const Stored& stored : columns_) kept.column(stored.id);  // gathered before the store is emptied
  for (Stored& stored : columns_) empty(stored);
  size_ = 0;
  append(kept);
  for (Stored& stored : columns_) stored.codes = {};  // they would keep the old dictionaries alive
}

}  // namespace rowrex
