#include "core/relation.h"

namespace rowrex {

void Relation::copy(ColumnId id, const Relation& from, ColumnId fromId) {
  Entry entry = from.columns_.at(fromId);
  columns_[id] = std::move(entry);
}

void Relation::merge(const Relation& other) {
  for (const auto& [id, entry] : other.columns_) columns_[id] = entry;
}

ColumnPtr Relation::column(ColumnId id) const {
  Entry& entry = columns_.at(id);
  if (entry.rows)
    entry = {share(entry.places ? scatter(*entry.column, *entry.places) : take(*entry.column, *entry.rows))};
  return entry.column;
}

bool Relation::mayHaveNulls(ColumnId id) const {
  const Entry& entry = columns_.at(id);
  return entry.column->mayHaveNulls() || (entry.rows && hasGaps(*entry.rows));
}

Relation Relation::select(const Selection& rows) const {
  if (!rows) return *this;
  Relation result(rows->size());
  ankerl::unordered_dense::map<const RowIds*, Selection> composed{{nullptr, rows}};
  for (const auto& [id, entry] : columns_) {
    Selection& selection = composed[entry.rows.get()];
    if (!selection) selection = share(pickRows(*entry.rows, *rows));
    result.set(id, entry.column, selection);
  }
  return result;
}

Relation Relation::arranged(Segments& segments) const {
  if (segments.rows.empty()) return *this;
  const Selection rows = share(std::move(segments.rows));
  const Selection places = segments.places.empty() ? nullptr : share(std::move(segments.places));
  Relation result = select(rows);
  for (auto& [id, entry] : result.columns_) {
    if (entry.rows == rows) entry.places = places;
  }
  return result;
}

Relation Relation::only(std::span<const ColumnId> ids) const {
  Relation result(size_);
  for (const ColumnId id : ids) result.copy(id, *this, id);
  return result;
}

}  // namespace rowrex
