#include "core/relation.h"

#include <algorithm>
#include <stdexcept>

namespace rowrex {

Relation::Entry* Relation::find(ColumnId id) const {
  const auto found = std::ranges::lower_bound(columns_, id, {}, &Entry::id);
  return found != columns_.end() && found->id == id ? &*found : nullptr;
}

Relation::Entry& Relation::at(ColumnId id) const {
  Entry* entry = find(id);
  if (entry == nullptr) throw std::out_of_range("no such column");
  return *entry;
}

void Relation::put(Entry entry) {
  constexpr size_t kUsualColumns = 8;
  columns_.reserve(kUsualColumns);
  const auto place = std::ranges::lower_bound(columns_, entry.id, {}, &Entry::id);
  if (place != columns_.end() && place->id == entry.id) {
    *place = std::move(entry);
  } else {
    columns_.insert(place, std::move(entry));
  }
}

void Relation::erase(ColumnId id) {
  std::erase_if(columns_, [&](const Entry& entry) { return entry.id == id; });
}

void Relation::copy(ColumnId id, const Relation& from, ColumnId fromId) {
  Entry entry = from.at(fromId);
  entry.id = id;
  put(std::move(entry));
}

void Relation::merge(const Relation& other) {
  std::vector<Entry> merged;
  merged.reserve(columns_.size() + other.columns_.size());
  std::ranges::set_union(other.columns_, columns_, std::back_inserter(merged), {}, &Entry::id, &Entry::id);
  columns_ = std::move(merged);
}

ColumnPtr Relation::column(ColumnId id) const {
  Entry& entry = at(id);
  if (entry.rows)
    entry = {id, share(entry.places ? scatter(*entry.column, *entry.places) : take(*entry.column, *entry.rows))};
  return entry.column;
}

bool Relation::mayHaveNulls(ColumnId id) const {
  const Entry& entry = at(id);
  return entry.column->mayHaveNulls() || (entry.rows && hasGaps(*entry.rows));
}

Relation Relation::select(const Selection& rows) const {
  if (!rows) return *this;
  Relation result(rows->size());
  result.columns_.reserve(columns_.size());
  using Composed = std::pair<const RowIds*, Selection>;
  std::vector<Composed> composed;
  const auto compose = [&](const RowIds* earlier) {
    const auto known = std::ranges::find(composed, earlier, &Composed::first);
    return known != composed.end() ? known->second
                                   : composed.emplace_back(earlier, share(pickRows(*earlier, *rows))).second;
  };
  for (const Entry& entry : columns_)
    result.columns_.push_back({entry.id, entry.column, entry.rows ? compose(entry.rows.get()) : rows});
  return result;
}

Relation Relation::arranged(Segments& segments) const {
  if (segments.rows.empty()) return *this;
  const Selection rows = share(std::move(segments.rows));
  const Selection places = segments.places.empty() ? nullptr : share(std::move(segments.places));
  Relation result = select(rows);
  for (Entry& entry : result.columns_) {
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
