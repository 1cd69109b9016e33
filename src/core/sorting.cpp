// A stable radix sort. Each key becomes an unsigned integer that orders as the value does, and only the bits in which a
// segment's keys differ are sorted on: times within one day need two or three passes, not eight. Rows that tie on one
// key are then sorted on the next. Input that is in order already costs one pass.
#include "core/sorting.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "core/deadline.h"

namespace rowrex {
namespace {

constexpr size_t kInsertionSortBelow = 48;
constexpr int kMaxDigitBits = 11;
constexpr int kMaxPasses = 3;

/// Keys and the rows that they belong to.
struct Items {
  uint64_t* keys;
  RowId* rows;
  size_t count;

  Items slice(size_t begin, size_t end) const { return {keys + begin, rows + begin, end - begin}; }
};

void insertionSort(Items items) {
  for (size_t i = 1; i < items.count; ++i) {
    const uint64_t key = items.keys[i];
    const RowId row = items.rows[i];
    size_t place = i;
    for (; place > 0 && items.keys[place - 1] > key; --place) {
      items.keys[place] = items.keys[place - 1];
      items.rows[place] = items.rows[place - 1];
    }
    items.keys[place] = key;
    items.rows[place] = row;
  }
}

/// A counting sort on the leading digit of `key - base`. Returns the end of each bucket.
Buffer<uint32_t> distribute(Items items, Items spare, uint64_t base, int shift, int digitBits) {
  const auto digit = [=](uint64_t key) { return static_cast<size_t>((key - base) >> shift); };
  Buffer<uint32_t> ends(size_t{1} << digitBits, 0);
  for (size_t i = 0; i < items.count; ++i) ++ends[digit(items.keys[i])];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  inTimedSlices(items.count, [=, next = ends.data()](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const uint32_t place = next[digit(items.keys[i])]++;
      spare.keys[place] = items.keys[i];
      spare.rows[place] = items.rows[i];
    }
  });
  std::copy_n(spare.keys, items.count, items.keys);
  std::copy_n(spare.rows, items.count, items.rows);
  return ends;
}

/// Where `(key - base) >> shift` fits in 32 bits, a key and its row move as one word.
void sortPacked(Items items, uint64_t* spare, uint64_t base, int shift, int passes, int digitBits) {
  uint64_t* from = items.keys;
  for (size_t i = 0; i < items.count; ++i) from[i] = (from[i] - base) >> shift << 32 | items.rows[i];
  std::array<uint32_t, 1 << kMaxDigitBits> places;
  const uint32_t mask = (1U << digitBits) - 1;
  for (int pass = 0; pass < passes; ++pass) {
    const auto digit = [=, low = 32 + pass * digitBits](uint64_t word) {
      return static_cast<uint32_t>(word >> low) & mask;
    };
    std::fill_n(places.data(), mask + 1, 0);
    for (const uint64_t word : std::span(from, items.count)) ++places[digit(word)];
    std::exclusive_scan(places.data(), places.data() + mask + 1, places.data(), 0U);
    inTimedSlices(items.count, [=, next = places.data()](size_t begin, size_t end) {
      for (const uint64_t word : std::span(from + begin, from + end)) spare[next[digit(word)]++] = word;
    });
    std::swap(from, spare);
  }
  for (size_t i = 0; i < items.count; ++i) items.rows[i] = static_cast<RowId>(from[i]);
  for (size_t i = 0; i < items.count; ++i) items.keys[i] = base + (from[i] >> 32 << shift);
}

void radixSort(Items items, Items spare) {
  if (items.count < kInsertionSortBelow) return insertionSort(items);
  if (std::is_sorted(items.keys, items.keys + items.count)) return;
  if (std::adjacent_find(items.keys, items.keys + items.count, std::less_equal()) == items.keys + items.count) {
    std::reverse(items.keys, items.keys + items.count);
    return std::reverse(items.rows, items.rows + items.count);
  }
  uint64_t least = items.keys[0];
  uint64_t most = least;
  uint64_t differing = 0;
#pragma clang loop vectorize(disable)  // WebAssembly's SIMD has no unsigned comparison of this width
  for (size_t i = 0; i < items.count; ++i) {
    least = std::min(least, items.keys[i]);
    most = std::max(most, items.keys[i]);
    differing |= items.keys[i] ^ items.keys[0];
  }
  const int low = std::countr_zero(differing);
  const int high = std::bit_width(most - least);
  const int widest = std::min<int>(kMaxDigitBits, std::bit_width(items.count));
  const int passes = (high - low + widest - 1) / widest;
  if (passes <= kMaxPasses && high - low <= 32)
    return sortPacked(items, spare.keys, least, low, passes, (high - low + passes - 1) / passes);

  // The leading digit leaves buckets that are small or narrow.
  for (size_t begin = 0; const uint32_t end : distribute(items, spare, least, high - widest, widest)) {
    if (end - begin > 1) radixSort(items.slice(begin, end), spare.slice(begin, end));
    begin = end;
  }
}

/// Each text's or array's place among the column's values.
Buffer<uint32_t> ranksOf(const Column& column) {
  const Groups groups = groupRows(std::array{ColumnPtr(ColumnPtr(), &column)}, column.size());
  std::vector<std::pair<Value, uint32_t>> distinct;
  distinct.reserve(groups.count());
  for (const RowId row : groups.firstRows) distinct.emplace_back(column[row], distinct.size());
  std::ranges::sort(distinct, ValueLess{column.type}, &std::pair<Value, uint32_t>::first);
  Buffer<uint32_t> rankOfGroup(groups.count());
  for (uint32_t rank = 0; rank < groups.count(); ++rank) rankOfGroup[distinct[rank].second] = rank;
  return pickRows(rankOfGroup, groups.ofRow);
}

class Sorter {
 public:
  Sorter(std::span<const SortColumn> keys, RunContext& context) : keys_(keys), ranks_(keys.size()), context_(context) {}

  void sort(std::span<RowId> rows) {
    cells_.resize(rows.size());
    spareCells_.resize(rows.size());
    spareRows_.resize(rows.size());
    sortFrom(0, {cells_.data(), rows.data(), rows.size()});
  }

 private:
  void sortFrom(size_t level, Items items) {
    if (level == keys_.size() || items.count < 2) return;
    context_.spend(items.count);
    if (keys_[level].column->mayHaveNulls()) items = setNullsAside(level, items);
    loadKeys(level, items);
    radixSort(items, {spareCells_.data(), spareRows_.data(), items.count});
    if (level + 1 == keys_.size()) return;
    for (size_t begin = 0, end = 0; begin < items.count; begin = end) {
      while (end < items.count && items.keys[end] == items.keys[begin]) ++end;
      sortFrom(level + 1, items.slice(begin, end));
    }
  }

  /// Moves the NULLs to their end, sorts them on the later keys, and returns the other rows.
  Items setNullsAside(size_t level, Items items) {
    const SortColumn& key = keys_[level];
    const State leading = key.order.nullsFirst ? State::Null : State::Valid;
    const auto [middle, trailingEnd] =
        std::partition_copy(items.rows, items.rows + items.count, items.rows, spareRows_.data(),
                            [&](RowId row) { return key.column->states[row] == leading; });
    std::copy(spareRows_.data(), trailingEnd, middle);
    const Items head = items.slice(0, middle - items.rows);
    const Items tail = items.slice(head.count, items.count);
    sortFrom(level + 1, key.order.nullsFirst ? head : tail);
    return key.order.nullsFirst ? tail : head;
  }

  void loadKeys(size_t level, Items items) {
    const Column& column = *keys_[level].column;
    const uint64_t flip = keys_[level].order.descending ? UINT64_MAX : 0;
    const auto load = [&](const auto* values, auto keyOf) {
      inTimedSlices(items.count, [=](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) items.keys[i] = keyOf(values[items.rows[i]]) ^ flip;
      });
    };
    const auto ofInteger = [](int64_t value) { return static_cast<uint64_t>(value) ^ uint64_t { 1 } << 63; };
    if (column.type.isIndirect()) {
      if (ranks_[level].empty()) ranks_[level] = ranksOf(column);
      load(ranks_[level].data(), ofInteger);
    } else if (column.isNarrow()) {
      load(column.narrow.data(), ofInteger);
    } else if (column.type == Kind::Double) {
      load(column.wide.data(), [](Cell cell) { return orderedBits(std::bit_cast<double>(cell)); });
    } else {
      load(column.wide.data(), ofInteger);
    }
  }

  std::span<const SortColumn> keys_;
  std::vector<Buffer<uint32_t>> ranks_;
  RunContext& context_;
  Buffer<uint64_t> cells_;
  Buffer<uint64_t> spareCells_;
  RowIds spareRows_;
};

template <class Number, class Stored>
bool neverDecreases(std::span<const Stored> values) {
  constexpr size_t kBlock = 1024;  // vectorised within a block, with an early exit between blocks
  for (size_t begin = 1; begin < values.size(); begin += kBlock) {
    Stored decreases = 0;
    for (size_t i = begin; i < std::min(begin + kBlock, values.size()); ++i) {
      decreases |= std::bit_cast<Number>(values[i - 1]) <= std::bit_cast<Number>(values[i]) ? 0 : 1;
    }
    if (decreases != 0) return false;
  }
  return true;
}

}  // namespace

bool isAscending(const Column& column) {
  if (column.ascending) return true;
  if (column.mayHaveNulls() || column.type.isIndirect()) return false;
  if (column.isNarrow()) return neverDecreases<int32_t, int32_t>(column.narrow);
  return column.type == Kind::Double ? neverDecreases<double, Cell>(column.wide)
                                     : neverDecreases<Cell, Cell>(column.wide);
}

void sortSegments(Segments& segments, std::span<const SortColumn> keys, RunContext& context) {
  if (std::ranges::all_of(keys,
                          [](const SortColumn& key) { return !key.order.descending && isAscending(*key.column); })) {
    return;
  }
  if (segments.rows.empty()) segments.rows = allRows(segments.bounds.back());
  segments.places = {};
  Sorter sorter(keys, context);
  for (uint32_t i = 0; i < segments.count(); ++i) {
    sorter.sort({&segments.rows[segments.bounds[i]], segments.bounds[i + 1] - segments.bounds[i]});
  }
}

}  // namespace rowrex
