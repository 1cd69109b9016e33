#include "expr/value_set.h"

#include <algorithm>

#include "core/deadline.h"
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
    hashes_.insert(hashValue(type_, value));
  }
}

void ValueSet::fill(const ColumnPtr& column) {
  if (type_.isIntegral() && fillBits(*column)) return;
  const RowIds distinct = groupRows({&column, 1}, column->size()).firstRows;
  // Growing would move all entries at once, with no look at the time.
  if (!type_.isIndirect()) hashes_.reserve(distinct.size());
  for (const RowId row : distinct) insert((*column)[row]);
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
  if (bits_.empty()) return type_.isIndirect() ? values_.contains(value) : hashes_.contains(hashValue(type_, value));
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
