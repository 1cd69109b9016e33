#include "match/stream/row_store.h"

namespace rowrex {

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

void RowStore::write(const Relation& rows, Places places) {
  if (places.size() == 0) return;
  for (Stored& stored : columns_) write(stored, *rows.column(stored.id), places);
}

void RowStore::write(Stored& stored, const Column& from, Places places) {
  Column& column = *stored.column;
  if (stored.dictionary) {
    const size_t texts = stored.dictionary->size();
    const auto intern = [&](RowId row) { return from[row].isNull() ? 0 : stored.dictionary->intern(from[row].text()); };
    places.fill(column.narrow.data(), stored.codes.map(from, intern).data());
    indirectValues_ += stored.dictionary->size() - texts;
  } else if (stored.storage) {
    for (RowId row = 0; row < places.size(); ++row)
      column.wide[places[row]] = copyValue(column.type, from[row], *stored.storage).cell;
    indirectValues_ += places.size();
  } else if (from.isNarrow()) {
    places.fill(column.wide.data(), from.narrow.data());
  } else {
    places.fill(column.wide.data(), from.wide.data());
  }
  if (from.mayHaveNulls()) {
    if (!column.mayHaveNulls()) column.states = Buffer<State>(size_, State::Valid);
    places.fill(column.states.data(), from.states.data());
  } else if (column.mayHaveNulls()) {
    for (RowId row = 0; row < places.size(); ++row) column.states[places[row]] = State::Valid;
  }
}

RowId RowStore::append(const Relation& rows) {
  const RowId first = allocate(rows.size());
  write(rows, {{first, size_}});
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
  indirectValues_ = 0;
  append(kept);
  for (Stored& stored : columns_) stored.codes = {};  // they would keep the old dictionaries alive
}

}  // namespace rowrex
