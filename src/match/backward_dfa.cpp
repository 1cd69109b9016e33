// The subset construction, done lazily: a transition is computed the first time that the input takes it, and from then
// on costs one table look-up. `(A | B){20} A (A | B)*` has two million states, but no input of n rows visits more than
// n of them, and the cache holds only as many as its size allows.
#include "match/backward_dfa.h"

#include <algorithm>

namespace rowrex {
namespace {

constexpr uint32_t kMostSymbolSlots = 256;
constexpr uint32_t kMostChoiceSlots = 128;
constexpr size_t kIndexBytesPerState = 24;
/// The end state, the state that a block starts from, and one for its first row.
constexpr uint64_t kFewestStates = 3;

}  // namespace

BackwardDfa::BackwardDfa(const MatchClause& clause, const RowSymbols& symbols, uint64_t cacheBytes, RunContext& context)
    : clause_(clause),
      symbols_(symbols),
      context_(context),
      words_(clause.pattern->reverse.setWords()),
      symbolSlots_(std::min(symbols.alphabetSize(), kMostSymbolSlots)),
      setSlot_(symbolSlots_ + 1),
      firstChoice_(setSlot_ + 1),
      choiceSlots_(std::min(clause.pattern->forward.size(), kMostChoiceSlots)),
      stride_(firstChoice_ + choiceSlots_),
      capacity_(
          std::max(kFewestStates, std::min<uint64_t>(cacheBytes, 1 << 30) /
                                      (stride_ * sizeof(uint32_t) + words_ * sizeof(SetWord) + kIndexBytesPerState))),
      index_(0, SetHash{this}, SetEqual{this}),
      allowed_(symbolSlots_ + 1) {
  restartFrom({});
}

RowId BackwardDfa::scan(RowRange rows, DfaState after, DfaState* states, bool mayStop) {
  context_.spend(rows.size());
  for (RowId row = rows.end;;) {
    const RowId reached = followKnown({rows.begin, row}, after, states);
    if (reached == rows.begin || (mayStop && index_.size() + 1 >= capacity_)) return reached;
    if (reached < row) after = states[reached];
    row = reached - 1;
    states[row] = after = computeTransition(after, symbols_.data()[row]);
  }
}

/// Each look-up has to wait for the one before, so two stretches of rows are read side by side. The earlier stretch
/// starts from a guess, and is mended until the true states meet the guessed ones, which for most patterns is at once.
RowId BackwardDfa::followKnown(RowRange rows, DfaState after, DfaState* states) const {
  constexpr uint32_t kStretch = 256;
  const auto next = [symbols = symbols_.data(), table = table_.data(), slots = symbolSlots_](
                        DfaState state, RowId row) { return (table + std::min(symbols[row], slots))[state]; };
  RowId row = rows.end;
  while (row > rows.begin) {
    RowRange guessed;
    RowId stop = rows.begin;
    if (row - rows.begin >= 2 * kStretch) {
      stop = row - 2 * kStretch;
      const RowId middle = row - kStretch;
      for (DfaState guess = after; row > middle; --row) {
        const DfaState state = next(after, row - 1);
        guess = next(guess, row - 1 - kStretch);
        if (state == kUnknown || guess == kUnknown) [[unlikely]]
          break;
        states[row - 1] = after = state;
        states[row - 1 - kStretch] = guess;
      }
      guessed = {row - kStretch, middle};
    }
    while (row > stop) {
      after = next(after, row - 1);
      if (after == kUnknown) [[unlikely]]
        return row;
      --row;
      if (guessed.contains(row) && states[row] == after) {
        row = guessed.begin;
        after = states[row];
      }
      states[row] = after;
    }
  }
  return row;
}

DfaState BackwardDfa::restartFrom(std::span<const SetWord> set) {
  table_.clear();
  index_.clear();
  sets_.clear();
  std::fill_n(sets_.extend(words_), words_, 0);
  addState();
  if (set.empty()) return kEnd;
  sets_.append(set);
  return internLastSet();
}

DfaState BackwardDfa::computeTransition(DfaState after, Symbol symbol) {
  context_.spend(16 + words_ * 8);
  SetWord* set = sets_.extend(words_);
  clause_.pattern->reverse.step(after == kEnd ? nullptr : setOf(after).data(), allowedBy(symbol), set);
  const DfaState state = internLastSet();
  if (symbol < symbolSlots_) table_[after + symbol] = state;
  return state;
}

PositionId BackwardDfa::computeChoice(DfaState state, PositionId from) {
  const PositionAutomaton& automaton = clause_.pattern->forward;
  const auto successors = automaton.successors(from);
  const auto viable =
      std::ranges::find_if(successors, [&](PositionId to) { return setContains(setOf(state).data(), to); });
  const PositionId otherwise = automaton.accepts(from, false) ? kAccept : kFail;
  const PositionId choice = viable != successors.end() ? *viable : otherwise;
  context_.spend(viable - successors.begin());
  if (from < choiceSlots_) table_[state + firstChoice_ + from] = choice;
  return choice;
}

const SetWord* BackwardDfa::allowedBy(Symbol symbol) {
  Buffer<SetWord>& allowed = allowed_[std::min(symbol, symbolSlots_)];
  if (allowed.empty() || symbol >= symbolSlots_) {
    allowed.resize(words_);
    std::ranges::fill(allowed, 0);
    context_.spend(clause_.variables.size());
    for (size_t variable = 0; variable < clause_.variables.size(); ++variable) {
      if (symbols_.allows(symbol, variable)) clause_.pattern->reverse.addPositions(variable, allowed.data());
    }
  }
  return allowed.data();
}

DfaState BackwardDfa::internLastSet() {
  const auto [place, isNew] = index_.insert(sets_.size() / words_ - 1);
  if (isNew) return addState();
  sets_.resize(sets_.size() - words_);
  return *place * stride_;
}

DfaState BackwardDfa::addState() {
  const DfaState state = table_.size();
  std::fill_n(table_.extend(stride_), stride_, kUnknown);
  table_[state + setSlot_] = state / stride_;
  return state;
}

uint64_t BackwardDfa::SetHash::operator()(uint32_t index) const {
  const auto set = dfa->setAt(index);
  return ankerl::unordered_dense::hash<std::string_view>()(
      {reinterpret_cast<const char*>(set.data()), set.size_bytes()});
}

bool BackwardDfa::SetEqual::operator()(uint32_t a, uint32_t b) const {
  return std::ranges::equal(dfa->setAt(a), dfa->setAt(b));
}

}  // namespace rowrex
