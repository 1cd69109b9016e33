// In WebAssembly a call costs several times what a comparison does, and forces a loop's variables out of their
// registers. So this is the backtracker's walk without anything that needs one: no evaluator, no memo and no observer.
//
// In a stream, most pushes only lengthen the path of an attempt that waits. So just the tip of that path is kept, and
// the attempt is made again when the tip can go no further.
#include "match/quick_search.h"

namespace rowrex {
namespace {

constexpr size_t kMostEdges = 1 << 14;
/// Steps of tests in one attempt, which bounds its memory and the time until it looks at the clock.
constexpr uint32_t kMostWork = 1 << 20;
constexpr uint32_t kStepsBetweenChecks = 1024;
/// An attempt that waits may be made again whenever its partition gets rows.
constexpr uint32_t kMostRepeatedSteps = 128;

}  // namespace

std::unique_ptr<QuickSearch> QuickSearch::make(const MatchClause& clause, const Relation& input, Viability& viability,
                                               SearchEffort& effort) {
  const PositionAutomaton& automaton = clause.pattern->forward;
  if (automaton.size() > BackwardDfa::kMostNearPositions || automaton.edgeCount() > kMostEdges) return nullptr;
  auto search = std::make_unique<QuickSearch>(clause, input, viability, effort);
  if (!search->tests_.coverAll()) return nullptr;
  search->listEdges();
  search->mostChanges_ = search->tests_.longestProgram();
  search->mostSteps_ = kMostWork / (search->mostChanges_ + 1);
  return search;
}

void QuickSearch::listEdges() {
  edges_.resize(automaton_.edgeCount() + automaton_.size());
  const auto edgesOf = [&](PositionId id) { return &edges_[automaton_[id].firstSuccessor + id]; };
  for (PositionId from = 0; from < automaton_.size(); ++from) {
    const bool isStart = from < PositionAutomaton::kFirstTaking;
    Edge* edge = edgesOf(from);
    if (isStart) edgesOfStart_[from] = edge;
    for (const PositionId to : automaton_.successors(from)) {
      const auto* steps = tests_.stepsOf(automaton_[to].variable, isStart);
      *edge++ = {
          to / 32, 1U << to % 32, steps, edgesOf(to), from, QuickTests::countChanges(steps), Label(automaton_[to])};
    }
    *edge = {.from = from, .cost = automaton_[from].successorCount, .accepts = automaton_.accepts(from, false)};
  }
}

std::optional<Outcome> QuickSearch::walk(Attempt& attempt, const Reach* reach, bool movesOn, Buffer<Label>& labels) {
  using Verdict = QuickTests::Verdict;
  if (effort_.patience() < SearchEffort::kUsualPatience || attempt.start == attempt.limit) return std::nullopt;
  const auto patience = static_cast<int32_t>(
      std::min<uint64_t>(effort_.patience(), attempt.mayTakeNewRows ? kMostRepeatedSteps : mostSteps_));
  const Viability::Block& block = viability_.blockAt(attempt.start);
  const RowId lastEnd = std::min(attempt.limit, block.rows.end);
  const uint32_t mostRows = std::min<uint32_t>(patience, lastEnd - attempt.start);
  path_.reserve(mostRows);
  changes_.reserve((mostRows + 1) * mostChanges_);
  tests_.clear();

  const uint32_t* sets = block.dfa->nearSets();
  const DfaState* states = viability_.states();
  const Edge** top = path_.data();
  QuickTests::Change* changes = changes_.data();
  const Edge* edge = edgesOfStart_[attempt.startPosition()];
  RowId row = attempt.start;
  RowId end = row + mostRows;
  int32_t left = patience;
  uint32_t spent = 0;
  std::optional<Outcome> outcome;
  for (;;) {
    if (edge->onward != nullptr) {
      Verdict verdict = (sets[states[row] + edge->word] & edge->bit) != 0 ? Verdict::True : Verdict::NotTrue;
      if (reach != nullptr && !reach->allows(row, edge->onward->from)) [[unlikely]]
        verdict = Verdict::NotTrue;
      if (verdict == Verdict::True && edge->steps != nullptr)
        verdict = QuickTests::run(edge->steps, row, attempt.visible, changes);
      if (verdict == Verdict::Unknown) break;
      if (verdict == Verdict::NotTrue) {
        ++edge;
        continue;
      }
      *top++ = edge;
      edge = edge->onward;
      if (++row < end) continue;
      if (row < attempt.limit) break;
      if (const Outcome atLimit = outcomeOfStopping(attempt, automaton_[edge->from], row); atLimit != Outcome::None) {
        outcome = atLimit;
        break;
      }
    } else if (edge->accepts) {
      outcome = Outcome::Found;
      break;
    } else {
      left -= static_cast<int32_t>(edge->cost);
      if (left < 0) break;
    }
    if (row != attempt.start) {
      --row;
      edge = *--top;
      if (edge->cost != 0) QuickTests::undo(changes, changes - edge->cost);
      ++edge;
      continue;
    }
    spent += patience - std::exchange(left, patience);
    row = movesOn && spent < kStepsBetweenChecks ? firstStartIn({row + 1, lastEnd}, states) : lastEnd;
    if (row == lastEnd) {
      outcome = Outcome::None;
      break;
    }
    attempt.start = row;
    end = std::min(row + mostRows, lastEnd);
    edge = edgesOfStart_[PositionAutomaton::start(false)];
  }
  if (outcome == Outcome::Found)
    std::transform(path_.data(), top, labels.extend(top - path_.data()),
                   [](const Edge* taken) { return taken->label; });
  effort_.spend(spent + (patience - left) + (top - path_.data()));
  if (outcome == Outcome::Undecided) {
    tipEdge_ = edge;
    tipRows_ = row - attempt.start;
  } else if (outcome) {
    effort_.endAttempt(0, false);
  }
  return outcome;
}

void QuickSearch::takeTip(Tip& tip) {
  tip.edge = std::exchange(tipEdge_, nullptr);
  tip.rowsTaken = tipRows_;
  if (tests_.kept().size() > tip.registers.size()) tip.edge = nullptr;
  if (tip.edge == nullptr) return;
  for (double* saved = tip.registers.data(); const QuickTests::Change& kept : tests_.kept()) *saved++ = *kept.place;
}

bool QuickSearch::extend(Tip& tip, RowId start, const RowRange& visible, RowSymbols& symbols) {
  using Verdict = QuickTests::Verdict;
  const Edge* edge = std::exchange(tip.edge, nullptr);
  if (visible.end - start > kMostRepeatedSteps) return false;
  for (const double* saved = tip.registers.data(); const QuickTests::Change& kept : tests_.kept())
    *kept.place = *saved++;
  for (RowId row = start + tip.rowsTaken; row < visible.end; ++row, edge = edge->onward) {
    const SetWord* allowed = symbols.positionsAllowedBy(symbols.data()[row]);
    for (;; ++edge) {
      if (edge->onward == nullptr) return false;
      if (!setContains(allowed, edge->onward->from)) continue;
      QuickTests::Change* changes = changes_.data();
      const Verdict verdict =
          edge->steps != nullptr ? QuickTests::run(edge->steps, row, visible, changes) : Verdict::True;
      if (verdict == Verdict::Unknown) return false;
      if (verdict == Verdict::True) break;
    }
  }
  if (!automaton_[edge->from].canGoOn) return false;
  tipEdge_ = edge;
  tipRows_ = visible.end - start;
  [[clang::always_inline]] takeTip(tip);
  return true;
}

}  // namespace rowrex
