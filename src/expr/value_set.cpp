#include "expr/value_set.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/hash.h"
#include "expr/logic.h"

namespace rowrex {

void ValueSet::insert(Value value) {
  isEmpty_ = false;
  if (value.isNull()) {
    hasNull_ = true;
  } else if (const auto order = compareOrUnknown(type_, value, value, false); !order) {
    incomplete_.push_back(value);
  } else if (order != 0) {
    return;  // NaN
  } else if (type_.isIndirect()) {
    values_.insert(value);
  } else {
    insertHash(hashValue(type_, value));
  }
}

void ValueSet::fill(const ColumnPtr& column) {
  if (type_.isIntegral() && fillBits(*column)) return;
  const RowIds rows = type_.isIndirect() ? groupRows({&column, 1}, column->size()).firstRows : allRows(column->size());
  for (const RowId row : rows) insert((*column)[row]);
}

/// Where the hash is, or would go.
size_t ValueSet::slotOf(uint64_t hash) const {
  // By the leading bits, so that a table is copied into a larger one in order.
  size_t slot = WordHash()(hash) >> (64 - std::countr_zero(hashes_.size()));
  while (hashes_[slot] != 0 && hashes_[slot] != hash) slot = (slot + 1) & (hashes_.size() - 1);
  return slot;
}

void ValueSet::insertHash(uint64_t hash) {
  hasZeroHash_ = hasZeroHash_ || hash == 0;
  if (std::exchange(hashes_[slotOf(hash)], hash) == hash || ++hashCount_ * 2 <= hashes_.size()) return;
  const Buffer<uint64_t> old = std::exchange(hashes_, Buffer<uint64_t>(hashes_.size() * 2, 0));
  for (const uint64_t each : old) {
    Deadline::spend(1);
    if (each != 0) hashes_[slotOf(each)] = each;
  }
}

bool ValueSet::fillBits(const Column& column) {
  int64_t least = INT64_MAX;
  int64_t most = INT64_MIN;
  for (RowId row = 0; row < column.size(); ++row) {
    Deadline::spend(1);
    const Value value = column[row];
    hasNull_ = hasNull_ || value.isNull();
    if (value.isNull()) continue;
    least = std::min(least, value.cell);
    most = std::max(most, value.cell);
  }
  least_ = least;
  const uint64_t lastWord = (most - least_) / 64;
  if (least > most || lastWord >= column.size()) return false;
  isEmpty_ = false;
  bits_ = Buffer<uint64_t>(lastWord + 1, 0);
  for (RowId row = 0; row < column.size(); ++row) {
    Deadline::spend(1);
    const Value value = column[row];
    if (const uint64_t place = value.cell - least_; value.isValid()) bits_[place / 64] |= uint64_t{1} << place % 64;
  }
  return true;
}

bool ValueSet::has(Value value) const {
  if (type_.isIndirect()) return values_.contains(value);
  if (bits_.empty()) {
    const uint64_t hash = hashValue(type_, value);
    return hash == 0 ? hasZeroHash_ : hashes_[slotOf(hash)] == hash;
  }
  const uint64_t place = value.cell - least_;
  return place / 64 < bits_.size() && (bits_[place / 64] >> place % 64 & 1) != 0;
}

bool ValueSet::mayHaveArray(Value array) const {
  const auto mayEqual = [&](Value other) { return !compareOrUnknown(type_, array, other, false); };
  return std::ranges::any_of(incomplete_, mayEqual) || (mayEqual(array) && std::ranges::any_of(values_, mayEqual));
}

Value ValueSet::contains(const Call& call) {
  const auto& set = call.data<ValueSet>();
  const Value value = call[0];
  if (value.isNull()) return set.isEmpty_ ? Value::ofBoolean(false) : Value();
  const bool found = set.has(value);
  const bool unknown = !found && (set.hasNull_ || (set.type_.kind() == Kind::Array && set.mayHaveArray(value)));
  return unknown ? Value() : Value::ofBoolean(found);
}

Body ValueSet::body() { return {contains, Body::Sees::Nulls}; }

}  // namespace rowrex
