// Under WITHIN each start has its own limit, so "can still complete a match" is no longer one fact for each row and
// position. "Can complete a match by row e at the earliest" is, and holds against any limit with one comparison. For
// `A+ B` over rows A A B, the entries of A are 3 3 -, and a start whose limit is 2 fails without a walk. Timeouts ask
// the opposite, how far a path can get at the furthest, and store its complement, so that one minimum serves both.
//
// The table grows with the limit. New rows are worked in from the last one back, until a row's entries come out as they
// were. An entry changes only once, when its earliest completion or its last path's death comes into view, so the time
// is linear in the rows however wide the window is.
#include "match/reach.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {
namespace {

constexpr uint32_t kNever = UINT32_MAX;
/// The entry of a match that needs `$`. It is not a row, so it stays the same as a stream's partition grows.
constexpr uint32_t kAtPartitionEnd = UINT32_MAX - 1;
/// The entry of a path that takes all rows of the table.
constexpr uint32_t kSurvives = 0;
constexpr uint64_t kMostBytes = uint64_t{1} << 30;

}  // namespace

void Reach::prepare(const Attempt& attempt) {
  const RowId start = attempt.start;
  if (!covers(start)) {
    rows_.end = base_ = start;
    lastStartEnd_ = 0;
  } else if (start - base_ > rows_.end - start) {
    std::copy(entriesOf(start), entriesOf(rows_.end), entries_.data());
    base_ = start;
  }
  rows_.begin = start;
  if (attempt.limit > rows_.end) extend(attempt.limit, attempt.partition.end);
  if (goal_ == Attempt::Goal::Timeout) {
    threshold_ = ~attempt.limit;
  } else {
    threshold_ = attempt.limit == attempt.partition.end ? kAtPartitionEnd : attempt.limit;
  }
}

uint32_t Reach::entryOfStopping(const PositionAutomaton::Position& position, RowId end, RowId partitionEnd) const {
  using Accept = PositionAutomaton::Accept;
  if (goal_ == Attempt::Goal::Timeout) return !position.canGoOn ? kNever : (end == rows_.end ? kSurvives : ~end);
  if (position.accept == Accept::Always) return end;
  return position.accept == Accept::AtPartitionEnd && end == partitionEnd ? kAtPartitionEnd : kNever;
}

void Reach::extend(RowId end, RowId partitionEnd) {
  const uint32_t width = automaton_.size();
  if (uint64_t{end - rows_.begin} * width * sizeof(uint32_t) > kMostBytes) {
    limitError("window_too_large",
               concat("a window of ", end - rows_.begin, " rows is too large for a pattern of ", width, " places"),
               clause_.within->span, "narrow the window, or lower the pattern's bounds");
  }
  const RowId knownEnd = std::exchange(rows_.end, end);
  entries_.resize(size_t{end - base_} * width);
  fresh_.resize(width);
  const uint32_t words = clause_.pattern->reverse.setWords();
  for (RowId row = end; row-- > rows_.begin;) {
    context_.spend(width);
    uint32_t* stored = &entries_[size_t{row - base_} * width];
    uint32_t* entries = row < knownEnd ? fresh_.data() : stored;
    std::fill_n(entries, width, kNever);
    forEachMember({symbols_.positionsAllowedBy(symbols_.data()[row]), words}, [&](PositionId position) {
      uint32_t best = entryOfStopping(automaton_[position], row + 1, partitionEnd);
      if (row + 1 < end) {
        for (const PositionId next : automaton_.successors(position)) best = std::min(best, stored[width + next]);
      }
      entries[position] = best;
      if (best != kNever && automaton_[position].isFirst) lastStartEnd_ = std::max(lastStartEnd_, row + 1);
    });
    if (row >= knownEnd) continue;
    if (std::equal(entries, entries + width, stored)) return;
    std::copy_n(entries, width, stored);
  }
}

Outcome Reach::walk(const Attempt& attempt, Buffer<Label>& labels) const {
  PositionId position = attempt.startPosition();
  RowId row = attempt.start;
  for (; row < attempt.limit; ++row) {
    const auto successors = automaton_.successors(position);
    const auto next = std::ranges::find_if(successors, [&](PositionId each) { return allows(row, each); });
    if (next == successors.end()) break;
    position = *next;
    labels.push_back(Label(automaton_[position]));
  }
  return outcomeOfStopping(attempt, automaton_[position], row);
}

}  // namespace rowrex
