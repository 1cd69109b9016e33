// Whether a search can succeed from some point depends on the position, the row, and whatever the conditions still to
// come can read of the match so far. A failure is remembered under just those. In `A X* B` with `B AS B.k = A.k`, all
// attempts whose A has the same k share their failures, so the search is linear for each value of k.
#include "match/failure_memo.h"

#include <algorithm>

namespace rowrex {
namespace {

constexpr uint64_t kTableBytesPerKey = 32;

uint64_t bitOf(size_t value) { return uint64_t{1} << value % 64; }

}  // namespace

FailureMemo::FailureMemo(const MatchClause& clause, std::vector<std::vector<size_t>> valuesOf, uint32_t rows)
    : clause_(clause),
      valuesOf_(std::move(valuesOf)),
      mostBytes_(std::min<uint64_t>((uint64_t{32} << 20) + uint64_t{rows} * 256, uint64_t{1} << 30)) {}

bool FailureMemo::hasFailed(PositionId position, PartialMatch& match, uint64_t& steps) {
  if (failures_.empty() || !failures_.contains(keyOf(position, match, steps))) return false;
  helped_ = true;
  return true;
}

void FailureMemo::noteFailure(PositionId position, PartialMatch& match, uint64_t& steps) {
  if (bytes_ > mostBytes_) clear();
  const std::string_view key = keyOf(position, match, steps);
  failures_.insert(Value::ofText(key, keys_).text());
  bytes_ += key.size() + kTableBytesPerKey;
}

void FailureMemo::clear() {
  if (failures_.empty()) return;
  failures_ = {};
  keys_.clear();
  bytes_ = 0;
}

void FailureMemo::findLiveValues() {
  const PositionAutomaton& automaton = clause_.pattern->forward;
  std::vector<uint64_t> readBy;
  for (const auto& values : valuesOf_) {
    readBy.push_back(0);
    for (const size_t value : values) readBy.back() |= bitOf(value);
  }
  live_.resize(automaton.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (PositionId position = 0; position < automaton.size(); ++position) {
      const uint64_t before = live_[position];
      for (const PositionId next : automaton.successors(position))
        live_[position] |= live_[next] | readBy[automaton[next].variable];
      changed = changed || live_[position] != before;
    }
  }
}

std::string_view FailureMemo::keyOf(PositionId position, PartialMatch& match, uint64_t& steps) {
  if (live_.empty()) findLiveValues();
  key_.clear();
  key_.push_back(Cell{position} << 32 | match.end());
  for (size_t value = 0; value < clause_.conditionValues.size(); ++value) {
    const MatchValue& read = clause_.conditionValues[value];
    const bool followsFromRow = read.source == MatchValue::Source::Cell && read.navigation.startsAtCurrentRow();
    if ((live_[position] & bitOf(value)) != 0 && !followsFromRow) match.describe(value, key_);
  }
  steps += 2 + key_.size() / 4;
  return {reinterpret_cast<const char*>(key_.data()), key_.size() * sizeof(Cell)};
}

}  // namespace rowrex
