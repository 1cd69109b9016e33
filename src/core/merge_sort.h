#pragma once

// A stable sort that keeps to the deadline. Each use of std::sort or std::stable_sort adds ten times as much code.

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>

#include "core/buffer.h"
#include "core/deadline.h"

namespace rowrex {

/// `spare` has room for half of the items.
template <class Item, class Less>
void mergeSort(std::span<Item> items, Item* spare, const Less& less) {
  if (items.size() < 2) return;
  Deadline::spend(items.size());
  const size_t half = items.size() / 2;
  mergeSort(items.first(half), spare, less);
  mergeSort(items.subspan(half), spare, less);
  if (!less(items[half], items[half - 1])) return;
  std::copy_n(items.begin(), half, spare);
  for (size_t left = 0, right = half, out = 0; left < half; ++out) {
    if (out % Deadline::kWorkBetweenChecks == Deadline::kWorkBetweenChecks - 1) Deadline::check();
    items[out] = right < items.size() && less(items[right], spare[left]) ? items[right++] : spare[left++];
  }
}

template <class Items, class Less = std::less<>>
void mergeSort(Items& items, const Less& less = {}) {
  using Item = std::iter_value_t<decltype(items.data())>;
  Buffer<Item> spare(items.size() / 2);
  mergeSort(std::span<Item>(items.data(), items.size()), spare.data(), less);
}

}  // namespace rowrex
