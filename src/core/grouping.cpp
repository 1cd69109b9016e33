// Grouping gives equal keys equal small numbers. A key that is small already, such as a dictionary code, indexes a
// table directly; any other goes through a hash table. Several keys are numbered one by one and then as pairs.
#include "core/grouping.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <vector>

#include "core/deadline.h"
#include "core/hash.h"

namespace rowrex {
namespace {

constexpr uint32_t kUnseen = UINT32_MAX;

/// `slotOf(row)` is the place that holds the group of that row's key, or kUnseen.
template <class SlotOf>
Groups numberBy(uint32_t rows, SlotOf slotOf) {
  Groups groups{.ofRow = Buffer<uint32_t>(rows)};
  uint32_t* ofRow = groups.ofRow.data();
  inTimedSlices(rows, [&](RowId begin, RowId end) {
    for (RowId row = begin; row < end; ++row) {
      uint32_t& group = slotOf(row);
      if (group == kUnseen) [[unlikely]] {
        group = groups.count();
        groups.firstRows.push_back(row);
      }
      ofRow[row] = group;
    }
  });
  return groups;
}

/// `keyOf(row)` is at most `largest`. Rows that are NULL in `states` form a group of their own.
template <class KeyOf>
Groups numberKeys(uint32_t rows, uint64_t largest, const State* states, KeyOf keyOf) {
  uint32_t nullGroup = kUnseen;
  const auto isNull = [states](RowId row) { return states != nullptr && states[row] == State::Null; };
  if (largest <= uint64_t{rows} * 4) {
    Buffer<uint32_t> table(largest + 1, kUnseen);
    return numberBy(rows, [&, slots = table.data()](RowId row) -> uint32_t& {
      return isNull(row) ? nullGroup : slots[keyOf(row)];
    });
  }
  // One table of millions would take too long to grow for a timeout to be kept.
  std::vector<ankerl::unordered_dense::map<uint64_t, uint32_t, WordHash>> tables(std::bit_ceil(rows >> 20));
  return numberBy(rows, [&, mask = tables.size() - 1](RowId row) -> uint32_t& {
    Deadline::spend(16);
    const uint64_t key = keyOf(row);
    return isNull(row) ? nullGroup : tables[WordHash()(key) >> 8 & mask].try_emplace(key, kUnseen).first->second;
  });
}

template <class T>
Groups numberIntegers(std::span<const T> values, const State* states) {
  T least = values[0];
  T most = values[0];
  for (const T value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const auto base = static_cast<uint64_t>(least);
  return numberKeys(values.size(), static_cast<uint64_t>(most) - base, states,
                    [=](RowId row) { return static_cast<uint64_t>(values[row]) - base; });
}

/// JavaScript has no integer type, so ids usually arrive as doubles.
bool toSmallIntegers(const Column& column, Buffer<int32_t>& integers) {
  integers.resize(column.size());
  for (RowId row = 0; row < column.size(); ++row) {
    const auto value = std::bit_cast<double>(column.wide[row]);
    if (!(value >= INT32_MIN && value <= INT32_MAX)) return false;
    integers[row] = static_cast<int32_t>(value);
    if (integers[row] != value) return false;
  }
  return true;
}

/// A column that comes straight from a caller has its codes in order of first appearance, so they are its groups.
std::optional<Groups> groupsOfOrderedCodes(const Column& column) {
  constexpr RowId kBlock = 256;
  if (column.mayHaveNulls()) return std::nullopt;
  Groups groups{.ofRow = Buffer<uint32_t>(column.size())};
  const int32_t* codes = column.narrow.data();
  uint32_t* ofRow = groups.ofRow.data();
  for (RowId begin = 0; begin < column.size(); begin += kBlock) {
    const RowId end = std::min(begin + kBlock, column.size());
    uint32_t highest = 0;
    for (RowId row = begin; row < end; ++row) highest = std::max(highest, ofRow[row] = codes[row] - 1);
    uint32_t count = groups.count();
    if (highest < count) continue;
    groups.firstRows.reserve(count + kBlock);
    RowId* firstRows = groups.firstRows.data();
    for (RowId row = begin; row < end; ++row) {
      if (ofRow[row] > count) return std::nullopt;
      firstRows[count] = row;
      count += ofRow[row] == count ? 1 : 0;
    }
    groups.firstRows.resize(count);
  }
  return groups;
}

Groups numberColumn(const Column& column) {
  const uint32_t rows = column.size();
  if (column.dictionary) {
    if (auto groups = groupsOfOrderedCodes(column)) return std::move(*groups);
    return numberKeys(rows, column.dictionary->size() - 1, nullptr,
                      [codes = column.narrow.data()](RowId row) { return static_cast<uint32_t>(codes[row]); });
  }
  const State* states = column.mayHaveNulls() ? column.states.data() : nullptr;
  if (column.isNarrow()) return numberIntegers<int32_t>(column.narrow, states);
  if (column.type.isIntegral()) return numberIntegers<Cell>(column.wide, states);
  if (column.type == Kind::Double) {
    if (Buffer<int32_t> integers; toSmallIntegers(column, integers)) return numberIntegers<int32_t>(integers, states);
    return numberKeys(rows, UINT64_MAX, states, [&](RowId row) { return orderedBits(column[row].real()); });
  }
  ankerl::unordered_dense::map<Value, uint32_t, ValueHash, ValueEqual> table(0, {column.type}, {column.type});
  return numberBy(rows, [&](RowId row) -> uint32_t& { return table.try_emplace(column[row], kUnseen).first->second; });
}

}  // namespace

Groups groupRows(std::span<const ColumnPtr> keys, uint32_t rows) {
  if (rows == 0) return {};
  if (keys.empty()) return {Buffer<uint32_t>(rows, 0), RowIds(1, 0)};
  Groups groups = numberColumn(*keys[0]);
  for (const ColumnPtr& key : keys.subspan(1)) {
    if (groups.count() == rows) break;
    const Groups next = numberColumn(*key);
    const uint64_t width = next.count();
    groups = numberKeys(rows, groups.count() * width, nullptr,
                        [&](RowId row) { return groups.ofRow[row] * width + next.ofRow[row]; });
  }
  return groups;
}

Segments segmentsOf(Groups groups) {
  Segments segments{.bounds = RowIds(groups.count() + 1, 0)};
  RowId* counts = segments.bounds.data() + 1;
  uint32_t* entries = groups.ofRow.data();
  inTimedSlices(groups.ofRow.size(), [=](RowId begin, RowId end) {
    for (RowId row = begin; row < end; ++row) ++counts[entries[row]];
  });
  std::partial_sum(segments.bounds.begin(), segments.bounds.end(), segments.bounds.begin());
  if (std::ranges::is_sorted(groups.ofRow)) return segments;

  RowIds cursors = segments.bounds;
  segments.rows.resize(groups.ofRow.size());
  RowId* rows = segments.rows.data();
  RowId* next = cursors.data();
  inTimedSlices(groups.ofRow.size(), [=](RowId begin, RowId end) {
    for (RowId row = begin; row < end; ++row) rows[entries[row] = next[entries[row]]++] = row;
  });
  segments.places = std::move(groups.ofRow);
  return segments;
}

Segments partitionRows(std::span<const ColumnPtr> keys, uint32_t rows) {
  if (!keys.empty() || rows == 0) return segmentsOf(groupRows(keys, rows));
  Segments whole{.bounds = RowIds(2, 0)};
  whole.bounds[1] = rows;
  return whole;
}

}  // namespace rowrex
