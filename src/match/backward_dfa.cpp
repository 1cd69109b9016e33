// The subset construction, done lazily: a transition is computed the first time that the input takes it, and from then
// on costs one table look-up. `(A | B){20} A (A | B)*` has two million states, but no input of n rows visits more than
// n of them, and the cache holds only as many as its size allows.
#include "match/backward_dfa.h"

#include <algorithm>
#include <array>

#include "core/hash.h"
#include "match/tiling.h"

namespace rowrex {
namespace {

constexpr size_t kIndexBytesPerState = 28;
/// The two end states, the state that a block starts from, and one for its first row.
constexpr uint64_t kFewestStates = 4;
constexpr uint32_t kStretch = 112;
constexpr uint32_t kStretches = 4;

/// Reads adjoining stretches backward, each from the same state, until a transition is unknown. Returns how many rows
/// of each it has read.
[[gnu::noinline]] uint32_t guess(const uint32_t* table, DfaState after, const Symbol* symbols, DfaState* states) {
  std::array<DfaState, kStretches> current{after, after, after, after};
  for (uint32_t left = kStretch; left-- > 0;) {
    DfaState merged = 0;
#pragma clang loop unroll(full)
    for (uint32_t i = 0; i < kStretches; ++i)
      merged |= (states + left)[i * kStretch] = current[i] = table[current[i] + (symbols + left)[i * kStretch]];
    if (merged == UINT32_MAX) [[unlikely]]
      return kStretch - 1 - left;
  }
  return kStretch;
}

}  // namespace

BackwardDfa::BackwardDfa(const MatchClause& clause, RowSymbols& symbols, bool forStream, uint64_t cacheBytes,
                         RunContext& context)
    : clause_(clause),
      symbols_(symbols),
      context_(context),
      positionWords_(clause.pattern->reverse.setWords()),
      words_(positionWords_ * (forStream ? 2 : 1)),
      symbolSlots_(symbols.cachedSymbols()),
      setSlot_(symbolSlots_ + 1),
      openSlot_(setSlot_ + 1),
      firstNear_(openSlot_ + 1),
      firstChoice_(firstNear_ + (std::min(clause.pattern->forward.size(), kMostNearPositions) + 31) / 32),
      choiceSlots_(std::min(clause.pattern->forward.size(), kMostChoiceSlots)),
      stride_((firstChoice_ + choiceSlots_ * (canTile(clause) ? 2 : 1) + 2) & ~1U),
      capacity_(
          std::max(kFewestStates, std::min<uint64_t>(cacheBytes, 1 << 30) /
                                      (stride_ * sizeof(uint32_t) + words_ * sizeof(SetWord) + kIndexBytesPerState))),
      index_(0, SetHash{this}, SetEqual{this}) {
  restartFrom({});
}

RowId BackwardDfa::scan(RowRange rows, DfaState after, DfaState* states, bool mayStop) {
  context_.spend(rows.size());
  for (RowId row = rows.end;;) {
    const RowId reached = followKnown({rows.begin, row}, after, states);
    if (reached == rows.begin || (mayStop && isFull())) return reached;
    if (reached < row) after = states[reached];
    row = reached - 1;
    states[row] = after = computeTransition(after, symbols_.data()[row]);
  }
}

/// As more rows are seen, a position can only cease to be viable or open. So a row's state changes a bounded number of
/// times, and all passes together are linear in the rows.
bool BackwardDfa::rescan(RowId begin, RowId scannedEnd, RowId end, DfaState* states) {
  const Symbol* symbols = symbols_.data();
  DfaState after = unseen();
  for (RowId row = end; row-- > begin;) {
    DfaState state = table_[after + std::min(symbols[row], symbolSlots_)];
    if (state == kUnknown) [[unlikely]] {
      if (isFull()) return false;
      state = computeTransition(after, symbols[row]);
    }
    if (row < scannedEnd && states[row] == state) break;
    states[row] = after = state;
  }
  return true;
}

/// Each look-up has to wait for the one before, so four stretches of rows are read side by side. All but the last
/// start from a guess, and are mended until the true states meet the guessed ones, which for most patterns is at once.
RowId BackwardDfa::followKnown(RowRange rows, DfaState after, DfaState* states) const {
  const Symbol* symbols = symbols_.data();
  const auto next = [table = table_.data(), slots = symbolSlots_](DfaState state, Symbol symbol) {
    return table[state + std::min(symbol, slots)];
  };
  RowId row = rows.end;
  while (row > rows.begin) {
    const bool isLong = row - rows.begin >= kStretches * kStretch && symbols_.areAllCached();
    const RowId first = isLong ? row - kStretches * kStretch : rows.begin;
    const uint32_t guessed = isLong ? guess(table_.data(), after, symbols + first, states + first) : 0;
    while (row > first) {
      const RowId firstGuessed = row - guessed;
      for (const RowId stop = isLong ? row - kStretch : first; row > stop;) {
        after = next(after, symbols[row - 1]);
        if (after == kUnknown) [[unlikely]]
          return row;
        --row;
        if (row >= firstGuessed && states[row] == after) {
          row = firstGuessed;
          after = states[row];
        }
        states[row] = after;
      }
    }
  }
  return row;
}

DfaState BackwardDfa::restartFrom(std::span<const SetWord> set) {
  table_.clear();
  index_.clear();
  sets_.clear();
  stateOfSet_.clear();
  for (int ends = 0; ends < 2; ++ends) {
    std::fill_n(sets_.extend(words_), words_, 0);
    addState();
  }
  if (set.empty()) return kEnd;
  sets_.append(set);
  return internLastSet();
}

DfaState BackwardDfa::computeTransition(DfaState after, Symbol symbol) {
  context_.spend(16 + words_ * 8);
  SetWord* set = sets_.extend(words_);
  const SetWord* allowed = symbols_.positionsAllowedBy(symbol);
  const bool isLast = after == kEnd || symbols_.endsPartition(symbol);
  clause_.pattern->reverse.step(isLast ? nullptr : setOf(after).data(), allowed, set);
  if (words_ > positionWords_) markOpen(after, allowed, set);
  const DfaState state = internLastSet();
  if (symbol < symbolSlots_) table_[after + symbol] = state;
  return state;
}

void BackwardDfa::markOpen(DfaState after, const SetWord* allowed, SetWord* set) const {
  const PositionAutomaton& automaton = clause_.pattern->forward;
  SetWord* open = set + positionWords_;
  std::fill_n(open, positionWords_, 0);
  const auto leadsToOpen = [&](const SetWord* next, PositionId from) {
    const PositionId choice = firstIn(next, from);
    return choice != kFail && setContains(next + positionWords_, choice);
  };
  if (after == unseen()) {
    forEachMember({allowed, positionWords_}, [&](PositionId id) {
      if (!automaton[id].canGoOn && automaton[id].accept != PositionAutomaton::Accept::AtPartitionEnd) return;
      insertMember(set, id);
      insertMember(open, id);
    });
  } else {
    forEachMember({set, positionWords_}, [&](PositionId id) {
      if (leadsToOpen(setOf(after).data(), id)) insertMember(open, id);
    });
  }
  for (PositionId start = 0; start < PositionAutomaton::kFirstTaking; ++start) {
    if (leadsToOpen(set, start)) insertMember(open, start);
  }
}

PositionId BackwardDfa::firstIn(const SetWord* set, PositionId from) const {
  const auto successors = clause_.pattern->forward.successors(from);
  const auto found = std::ranges::find_if(successors, [&](PositionId to) { return setContains(set, to); });
  context_.spend(1 + (found - successors.begin()));
  return found != successors.end() ? *found : kFail;
}

PositionId BackwardDfa::computeChoice(DfaState state, PositionId from) {
  PositionId choice = firstIn(setOf(state).data(), from);
  if (choice == kFail && clause_.pattern->forward.accepts(from, false)) choice = kAccept;
  if (from < choiceSlots_) table_[state + firstChoice_ + from] = choice;
  return choice;
}

DfaState BackwardDfa::internLastSet() {
  const auto [place, isNew] = index_.insert(sets_.size() / words_ - 1);
  if (isNew) return addState();
  sets_.resize(sets_.size() - words_);
  return stateOfSet_[*place];
}

DfaState BackwardDfa::addState() {
  constexpr PositionId kStart = PositionAutomaton::start(false);
  const uint32_t index = stateOfSet_.size();
  const bool isOfRow = index >= 2;
  const bool canStart =
      isOfRow && (clause_.pattern->forward.accepts(kStart, false) || firstIn(setAt(index).data(), kStart) != kFail);
  const DfaState state = table_.size() + (canStart ? 1 : 0);
  stateOfSet_.push_back(state);
  std::fill_n(table_.extend(stride_), stride_, kUnknown);
  table_[state + setSlot_] = index;
  for (uint32_t half = 0; half < firstChoice_ - firstNear_; ++half)
    table_[state + firstNear_ + half] = static_cast<uint32_t>(setOf(state)[half / 2] >> half % 2 * 32);
  table_[state + openSlot_] = words_ > positionWords_ ? static_cast<uint32_t>(setOf(state)[positionWords_]) : 0;
  return state;
}

uint64_t BackwardDfa::SetHash::operator()(uint32_t index) const {
  const auto set = dfa->setAt(index);
  return BytesHash()({reinterpret_cast<const char*>(set.data()), set.size_bytes()});
}

bool BackwardDfa::SetEqual::operator()(uint32_t a, uint32_t b) const {
  return std::ranges::equal(dfa->setAt(a), dfa->setAt(b));
}

}  // namespace rowrex
