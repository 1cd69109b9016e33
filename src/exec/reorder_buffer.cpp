#include "exec/reorder_buffer.h"

#include <algorithm>

namespace rowrex {

void ReorderBuffer::add(const Relation& rows, std::span<const Tick> ticks) {
  RowId row = store_.append(rows);
  for (const Tick tick : ticks) {
    heap_.emplace_back(tick, row++);
    std::ranges::push_heap(heap_, std::greater());
  }
}

Relation ReorderBuffer::release(Tick last, Buffer<Tick>& ticks) {
  RowIds rows;
  ticks.clear();
  while (hasRowsUpTo(last)) {
    ticks.push_back(heap_.front().first);
    rows.push_back(heap_.front().second);
    released_.push_back(heap_.front());
    std::ranges::pop_heap(heap_, std::greater());
    heap_.pop_back();
  }
  return store_.relation().select(share(std::move(rows)));
}

void ReorderBuffer::commit() {
  released_.clear();
  committedEnd_ = store_.size();
}

void ReorderBuffer::rollBack() {
  if (released_.empty() && committedEnd_ == store_.size()) return;
  heap_.insert(heap_.end(), released_.begin(), released_.end());
  std::erase_if(heap_, [&](const Entry& entry) { return entry.second >= committedEnd_; });
  std::ranges::make_heap(heap_, std::greater());
  commit();
}

void ReorderBuffer::tidy() {
  constexpr uint32_t kSpareRows = 1 << 15;
  if (store_.size() > uint64_t{size()} * 3 + kSpareRows) compact();
}

/// A sorted list is a heap, and numbering the rows along it keeps the order of ties.
void ReorderBuffer::compact() {
  std::ranges::sort(heap_);
  RowIds rows;
  for (const Entry& entry : heap_) rows.push_back(entry.second);
  store_.keepOnly(std::move(rows));
  for (RowId row = 0; Entry& entry : heap_) entry.second = row++;
  commit();
}

Relation ReorderBuffer::rowsToHandOver() {
  compact();
  return store_.relation().select(share(allRows(store_.size())));
}

void ReorderBuffer::adopt(const ReorderBuffer& old, const Relation& rows) {
  store_.append(rows);
  heap_ = old.heap_;
  commit();
}

}  // namespace rowrex
