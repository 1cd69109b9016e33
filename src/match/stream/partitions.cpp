// Each partition has a stretch of the store with room to grow. When that runs out, its rows slide back to the start or,
// if they fill most of it, move to a stretch of twice the size. No row that a step began with is overwritten during
// that step, so a rollback only has to restore the partitions' bounds. Compacting waits until the store has tripled,
// which makes it cost a constant for each row.
#include "match/stream/partitions.h"

#include <algorithm>
#include <numeric>

#include "match/stream/order.h"

namespace rowrex {
namespace {

constexpr uint32_t kSpareWeight = 1 << 16;
constexpr uint32_t kSpareRoom = 32;

void appendKey(Buffer<char>& key, Type type, Value value) {
  const auto append = [&](uint64_t word) { key.append({reinterpret_cast<const char*>(&word), sizeof word}); };
  key.push_back(value.isNull() ? 0 : 1);
  if (value.isNull()) return;
  if (type == Kind::Varchar) {
    append(value.text().size());
    key.append(value.text());
  } else if (type.kind() == Kind::Array) {
    append(value.elements().size());
    for (const Value element : value.elements()) appendKey(key, type.element(), element);
  } else {
    append(type == Kind::Double ? orderedBits(value.real()) : value.cell);
  }
}

Column slice(const Column& column, RowId begin, uint32_t count) {
  const auto part = [=]<class T>(const Buffer<T>& all) {
    Buffer<T> some;
    if (!all.empty()) some.append({&all[begin], count});
    return some;
  };
  return {column.type, part(column.narrow), part(column.wide), part(column.states), column.dictionary, column.storage};
}

void moveTo(Partitions::Progress& partition, RowRange room) {
  const RowId shift = room.begin - partition.rows.begin;
  partition.cursor.covered = std::max(partition.cursor.covered, partition.cursor.row) + shift;
  partition.cursor.row += shift;
  partition.rows = {room.begin, partition.rows.end + shift};
  partition.room = room;
  partition.scan = {};
}

}  // namespace

uint32_t Partitions::ownerOf(std::span<const ColumnPtr> keys, RowId row) {
  key_.clear();
  for (const ColumnPtr& column : keys) appendKey(key_, column->type, (*column)[row]);
  const auto [entry, isNew] = table_.try_emplace(std::string_view(key_.data(), key_.size()));
  if (isNew) entry->second.newest = forgottenBefore_;
  return entry - table_.begin();
}

void Partitions::findOwners(const Relation& rows) {
  std::vector<ColumnPtr> keys;
  for (const ColumnId id : layout_.partitionBy) keys.push_back(rows.column(id));
  if (keys.empty()) {
    if (size() == 0) ownerOf({}, 0);
  } else if (keys.size() == 1 && keys[0]->dictionary) {
    owners_ = ownerOfCode_.map(*keys[0], [&](RowId row) { return ownerOf(keys, row); });
  } else {
    ownerList_.resize(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) ownerList_[row] = ownerOf(keys, row);
    owners_ = ownerList_;
  }
}

bool Partitions::losesTie(const Partition& partition, const Relation& rows, RowId row) const {
  if (partition.incoming == 0 && partition.rows.size() == 0) return false;
  for (const auto [id, order] : layout_.tieBreakers) {
    const Column& column = *rows.column(id);
    const Value previous = partition.incoming > 0 ? column[partition.lastIncoming]
                                                  : (*store_.relation().column(id))[partition.rows.end - 1];
    if (const int sign = compareInOrder(column.type, order, column[row], previous); sign != 0) return sign < 0;
  }
  return false;
}

/// Whether a row is its partition's first in a push is hard to predict, so the loop over the rows has no branch.
void Partitions::countInOrder(uint32_t rows, Buffer<Symbol>& symbols) {
  scratch_.resize(owners_.size() + 1);
  uint32_t* next = scratch_.data();
  if (layout_.partitionBy.empty()) (*this)[*next++ = 0].incoming = rows;
  const auto entries = table_.begin();
  for (const uint32_t owner : owners_) {
    *next = owner;
    next += entries[owner].second.incoming++ == 0 ? 1 : 0;
  }
  for (const uint32_t index : std::span(scratch_.data(), next)) {
    Partition& partition = (*this)[index];
    const bool slides = partition.rows.end + partition.incoming > partition.room.end && !partition.isTouched &&
                        partition.rows.size() * 2 + partition.incoming <= partition.room.size();
    if (slides) move(partition, partition.room, symbols);  // before it is touched, since this is never undone
    touch(index);
  }
}

RowIds Partitions::countAndCheck(const Relation& rows, std::span<const Tick> ticks) {
  RowIds late;
  for (RowId row = 0; row < ticks.size(); ++row) {
    Partition& partition = touch(owners_.empty() ? 0 : owners_[row]);
    if (ticks[row] < partition.newest || (ticks[row] == partition.newest && losesTie(partition, rows, row))) {
      late.push_back(row);
      continue;
    }
    partition.newest = ticks[row];
    partition.lastIncoming = row;
    ++partition.incoming;
    latest_ = std::max(latest_, ticks[row]);
  }
  return late;
}

void Partitions::move(Partition& partition, RowRange room, Buffer<Symbol>& symbols) {
  store_.copy(partition.rows, room.begin);
  copyWithin(symbols, partition.rows, room.begin);
  moveTo(partition, room);
}

[[gnu::always_inline]] inline void Partitions::makeRoom(Partition& partition, Buffer<Symbol>& symbols) {
  const uint32_t incoming = std::exchange(partition.incoming, 0);
  if (partition.rows.end + incoming <= partition.room.end) return;
  // Most keys of some streams get only a few rows.
  const uint32_t size = partition.rows.size() * 2 + incoming + (partition.room.end == 0 ? 3 : kSpareRoom);
  const RowId begin = store_.allocate(size);
  symbols.resize(store_.size());
  move(partition, {begin, begin + size}, symbols);
}

void Partitions::place(std::span<const Tick> ticks) {
  if (layout_.partitionBy.empty()) {
    Partition& only = (*this)[0];
    added_ = {{only.rows.end, only.rows.end + static_cast<uint32_t>(ticks.size())}};
    only.rows.end = added_.range.end;
    if (!ticks.empty()) only.newest = ticks.back();
    return;
  }
  placeList_.resize(ticks.size());
  RowId* places = placeList_.data();
  const auto entries = table_.begin();
  for (const Tick* tick = ticks.data(); const uint32_t owner : owners_) {
    Partition& partition = entries[owner].second;
    *places++ = partition.rows.end++;
    partition.newest = *tick++;
  }
  added_ = {.list = placeList_};
}

RowIds Partitions::add(const Relation& rows, std::span<const Tick> ticks, Buffer<Symbol>& symbols) {
  findOwners(rows);
  touched_.reserve(touched_.size() + rows.size());
  RowIds late;
  const bool allowsTies = layout_.tieBreakers.empty();
  if ((ticks[0] > latest_ || (allowsTies && ticks[0] == latest_)) && isRising(ticks, allowsTies)) {
    countInOrder(rows.size(), symbols);
    latest_ = ticks.back();
  } else {
    late = countAndCheck(rows, ticks);
  }
  for (const Touched& entry : touched_) makeRoom((*this)[entry.index], symbols);
  if (late.empty()) {
    place(ticks);
    store_.write(rows, added_);
    return late;
  }
  const Selection accepted = share(allRowsBut(rows.size(), late));
  Buffer<Tick> acceptedTicks;
  for (const RowId row : *accepted) acceptedTicks.push_back(ticks[row]);
  if (!owners_.empty()) owners_ = ownerList_ = pickRows(owners_, *accepted);
  place(acceptedTicks);
  store_.write(rows.select(accepted), added_);
  return late;
}

Column Partitions::valuesOfAdded(ColumnId id, int32_t offset) {
  const Column& column = *store_.relation().column(id);
  if (offset == 0 && !added_.list.empty()) return take(column, added_.list);
  if (added_.list.empty() && size() > 0 && (*this)[0].rows.step(added_.range.begin, offset) != kNoRow)
    return slice(column, added_.range.begin + offset, added_.size());
  scratch_.resize(added_.size());
  RowId* rows = scratch_.data();
  if (added_.list.empty()) {
    const RowRange only = size() > 0 ? (*this)[0].rows : RowRange();
    for (RowId row = added_.range.begin; row < added_.range.end; ++row) *rows++ = only.step(row, offset);
  }
  const auto entries = table_.begin();
  for (const uint32_t* owner = owners_.data(); const RowId row : added_.list)
    *rows++ = entries[*owner++].second.rows.step(row, offset);
  return take(column, scratch_);
}

uint64_t Partitions::heldRows() {
  uint64_t rows = committedRows_;
  for (const Touched& entry : touched_) rows = rows + (*this)[entry.index].rows.size() - entry.before.rows.size();
  return rows;
}

void Partitions::commit() {
  committedRows_ = heldRows();
  committedLatest_ = latest_;
  for (const Touched& entry : touched_) (*this)[entry.index].isTouched = false;
  touched_.clear();
}

void Partitions::rollBack() {
  for (const Touched& entry : touched_) {
    Partition& partition = (*this)[entry.index] = {entry.before};
    partition.scan = {};
  }
  touched_.clear();
  latest_ = committedLatest_;
}

bool Partitions::isWorthCompacting() const {
  return store_.weight() + size() > 3 * weightAfterCompacting_ + kSpareWeight;
}

void Partitions::forgetIdle(uint32_t spareKeys) {
  // Rows that tie with the latest may still come, and could not be checked against those of a forgotten partition.
  const auto isIdle = [&](const auto& entry) {
    return !entry.second.isWaiting() && (entry.second.newest < latest_ || layout_.tieBreakers.empty());
  };
  if (std::cmp_less_equal(std::ranges::count_if(table_, isIdle), spareKeys)) return;
  decltype(table_) kept;
  for (auto& entry : table_) {
    if (!isIdle(entry)) {
      kept.insert(std::move(entry));
    } else {
      forgottenBefore_ = std::max(forgottenBefore_, entry.second.newest + (layout_.tieBreakers.empty() ? 0 : 1));
    }
  }
  table_ = std::move(kept);
  ownerOfCode_.clear();
}

void Partitions::compact(bool mayForget, uint32_t spareKeys, Buffer<Symbol>& symbols) {
  if (mayForget) forgetIdle(spareKeys);
  RowIds rows;
  for (const auto& [key, partition] : table_) {
    RowId* added = rows.extend(partition.rows.size());
    std::iota(added, rows.end(), partition.rows.begin);
  }
  Buffer<Symbol> keptSymbols = pickRows(symbols, rows);
  store_.keepOnly(std::move(rows));
  symbols = std::move(keptSymbols);
  RowId begin = 0;
  for (auto& [key, partition] : table_) {
    moveTo(partition, {begin, begin + partition.rows.size()});
    partition.tip = {};
    begin = partition.rows.end;
  }
  committedRows_ = store_.size();
  weightAfterCompacting_ = store_.weight() + uint64_t{size()} * kSpareRoom / 3;
}

void Partitions::adopt(const Partitions& old, const Relation& rows) {
  store_.append(rows);
  placeList_ = allRows(rows.size());
  for (const auto& [key, partition] : old.table_) {
    std::fill_n(ownerList_.extend(partition.rows.size()), partition.rows.size(), size());
    table_[key] = {static_cast<const Progress&>(partition)};
  }
  added_ = {{0, rows.size()}};
  if (!layout_.partitionBy.empty()) {
    added_ = {.list = placeList_};
    owners_ = ownerList_;
  }
  latest_ = committedLatest_ = old.latest_;
  committedRows_ = old.committedRows_;
  weightAfterCompacting_ = old.weightAfterCompacting_;
  forgottenBefore_ = old.forgottenBefore_;
}

}  // namespace rowrex
