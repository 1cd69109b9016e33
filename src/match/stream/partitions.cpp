// Each partition has a stretch of the store with room to grow, and moves to one of twice its size when that runs out.
// Nothing is overwritten or reused until the store is compacted, so a rollback only has to restore the partitions'
// bounds. Compacting waits until the store has doubled, which makes it cost a constant for each row.
#include "match/stream/partitions.h"

#include <algorithm>
#include <numeric>

#include "match/stream/order.h"

namespace rowrex {
namespace {

constexpr uint32_t kSpareRows = 1 << 15;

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

void moveTo(Partitions::Progress& partition, RowId begin, uint32_t room) {
  const RowId shift = begin - partition.rows.begin;
  partition.cursor.covered = std::max(partition.cursor.covered, partition.cursor.row) + shift;
  partition.cursor.row += shift;
  partition.rows = {begin, partition.rows.end + shift};
  partition.roomEnd = begin + room;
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
  owners_.resize(rows.size());
  if (keys.empty()) {
    std::ranges::fill(owners_, ownerOf({}, 0));
  } else if (keys.size() == 1 && keys[0]->dictionary) {
    ownerOfCode_.map(
        *keys[0], [&](RowId row) { return ownerOf(keys, row); },
        [owners = owners_.data()](RowId row, uint32_t owner) { owners[row] = owner; });
  } else {
    for (RowId row = 0; row < rows.size(); ++row) owners_[row] = ownerOf(keys, row);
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

RowIds Partitions::countIncoming(const Relation& rows, std::span<const Tick> ticks) {
  RowIds late;
  const bool breaksTies = !layout_.tieBreakers.empty();
  if (layout_.partitionBy.empty() && !breaksTies && ticks[0] >= (*this)[0].newest && isRising(ticks)) {
    Partition& only = touch(0);
    only.newest = ticks.back();
    only.incoming = ticks.size();
    return late;
  }
  for (RowId row = 0; row < ticks.size(); ++row) {
    Partition& partition = touch(owners_[row]);
    if (ticks[row] < partition.newest ||
        (breaksTies && ticks[row] == partition.newest && losesTie(partition, rows, row))) [[unlikely]] {
      late.push_back(row);
      continue;
    }
    partition.newest = ticks[row];
    partition.lastIncoming = row;
    ++partition.incoming;
  }
  return late;
}

void Partitions::makeRoom(Partition& partition, Buffer<Symbol>& symbols) {
  const RowRange held = partition.rows;
  const uint32_t needed = held.size() + std::exchange(partition.incoming, 0);
  if (held.begin + needed <= partition.roomEnd) return;
  // Most keys of some streams never get a second row.
  const uint32_t room = partition.roomEnd == 0 ? needed + 3 : needed + held.size() + 24;
  const RowId begin = store_.allocate(room);
  symbols.resize(store_.size());
  store_.copy(held, begin);
  std::copy_n(symbols.data() + held.begin, held.size(), symbols.data() + begin);
  moveTo(partition, begin, room);
}

RowIds Partitions::add(const Relation& rows, std::span<const Tick> ticks, Buffer<Symbol>& symbols) {
  findOwners(rows);
  RowIds late = countIncoming(rows, ticks);
  Selection accepted;
  if (!late.empty()) {
    accepted = share(allRowsBut(rows.size(), late));
    owners_ = pickRows(owners_, *accepted);
  }
  for (const Touched& entry : touched_) makeRoom((*this)[entry.index], symbols);
  places_.resize(owners_.size());
  RowId* places = places_.data();
  if (layout_.partitionBy.empty()) {
    RowRange& only = (*this)[0].rows;
    std::iota(places, places_.end(), std::exchange(only.end, only.end + places_.size()));
  } else {
    for (const uint32_t owner : owners_) *places++ = (*this)[owner].rows.end++;
  }
  store_.write(accepted ? rows.select(accepted) : rows, places_);
  return late;
}

std::span<const RowId> Partitions::added(int32_t offset) {
  if (offset == 0) return places_;
  neighbours_.resize(places_.size());
  for (size_t i = 0; i < places_.size(); ++i) neighbours_[i] = (*this)[owners_[i]].rows.step(places_[i], offset);
  return neighbours_;
}

uint64_t Partitions::heldRows() {
  uint64_t rows = committedRows_;
  for (const Touched& entry : touched_) rows = rows + (*this)[entry.index].rows.size() - entry.before.rows.size();
  return rows;
}

void Partitions::commit() {
  committedRows_ = heldRows();
  for (const Touched& entry : touched_) (*this)[entry.index].isTouched = false;
  touched_.clear();
}

void Partitions::rollBack() {
  for (const Touched& entry : touched_) {
    Partition& partition = (*this)[entry.index] = {entry.before};
    partition.scan = {};
  }
  touched_.clear();
}

bool Partitions::isWorthCompacting() const {
  return uint64_t{store_.size()} + size() > 3 * sizeAfterCompacting_ + kSpareRows;
}

void Partitions::forgetIdle(uint32_t spareKeys) {
  Tick latest = kBeforeAll;
  for (const auto& [key, partition] : table_) latest = std::max(latest, partition.newest);
  // Rows that tie with the latest may still come, and could not be checked against those of a forgotten partition.
  const auto isIdle = [&](const auto& entry) {
    return !entry.second.isWaiting() && (entry.second.newest < latest || layout_.tieBreakers.empty());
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
    moveTo(partition, begin, partition.rows.size());
    begin = partition.rows.end;
  }
  committedRows_ = store_.size();
  sizeAfterCompacting_ = committedRows_ + size();
}

void Partitions::adopt(const Partitions& old, const Relation& rows) {
  store_.append(rows);
  places_ = allRows(rows.size());
  for (const auto& [key, partition] : old.table_) {
    std::fill_n(owners_.extend(partition.rows.size()), partition.rows.size(), size());
    table_[key] = {static_cast<const Progress&>(partition)};
  }
  committedRows_ = old.committedRows_;
  sizeAfterCompacting_ = old.sizeAfterCompacting_;
  forgottenBefore_ = old.forgottenBefore_;
}

}  // namespace rowrex
