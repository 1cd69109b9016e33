// A position's successors are the row-taking states that a depth-first search reaches by empty moves, in the order that
// it reaches them. The search stops at Accept, since nothing ranked below accepting is ever chosen.
//
// An iteration that takes no row ends its loop (Perl's rule), so where a search may go depends on which iterations it
// opened itself. These are always the innermost ones, so their count describes them, and a state is visited once for
// each count. Visiting it just once would be wrong: after an A in `(B? | A*)*`, the search must pass the outer loop,
// try B and then accept, all before it comes back to A.
#include "pattern/position_automaton.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/limits.h"

namespace rowrex {
namespace {

using Op = Nfa::Op;
using Accept = PositionAutomaton::Accept;

class Closure {
 public:
  explicit Closure(const Nfa& nfa) : nfa_(nfa), visits_(1, std::vector<uint32_t>(nfa.states.size())) {}

  /// Calls `onRow` with each row-taking state, and says whether a match may end here.
  template <class OnRow>
  Accept search(StateId from, bool atPartitionStart, OnRow onRow) {
    ++search_;
    Accept accept = Accept::Never;
    stack_.assign(1, {from, 0});
    while (!stack_.empty()) {
      const auto [id, opened] = stack_.back();
      stack_.pop_back();
      const Nfa::State& state = nfa_.states[id];
      if (!visitFirst(id, state.op == Op::Row ? 0 : opened)) continue;
      switch (state.op) {
        case Op::Accept: return Accept::Always;
        case Op::Row: onRow(id); break;
        case Op::Split:
          stack_.push_back({state.other, opened});
          stack_.push_back({state.next, opened});
          break;
        case Op::PartitionStart:
          if (atPartitionStart) stack_.push_back({state.next, opened});
          break;
        case Op::PartitionEnd:  // no row follows, so all that can come of it is a match
          if (leadsToAccept(id)) accept = Accept::AtPartitionEnd;
          break;
        case Op::BeginIteration: stack_.push_back({state.next, opened + 1}); break;
        case Op::EndIteration:
          stack_.push_back(opened > 0 ? Step{state.other, opened - 1} : Step{state.next, 0});
          break;
      }
    }
    return accept;
  }

 private:
  struct Step {
    StateId state;
    uint32_t opened;
  };

  bool visitFirst(StateId id, uint32_t opened) {
    Deadline::spend(1);
    if (++steps_ > kMaxClosureSteps) refuseLargePattern(nfa_.states[0].span);
    if (opened == visits_.size()) visits_.emplace_back(nfa_.states.size());
    return std::exchange(visits_[opened][id], search_) != search_;
  }

  /// Whether Accept can be reached from a state after the partition's last row.
  bool leadsToAccept(StateId id) {
    // States are numbered back to front, so nearly all edges lead to one that this sweep has settled already.
    for (bool changed = finishing_.empty(); changed;) {
      finishing_.resize(nfa_.states.size());
      changed = false;
      for (StateId i = 0; i < finishing_.size(); ++i) {
        const Nfa::State& state = nfa_.states[i];
        if (finishing_[i] || state.op == Op::Row || state.op == Op::PartitionStart) continue;
        finishing_[i] =
            state.op == Op::Accept || finishing_[state.next] || (state.op == Op::Split && finishing_[state.other]);
        changed = changed || finishing_[i];
      }
    }
    return finishing_[id];
  }

  const Nfa& nfa_;
  /// For each count of opened iterations and each state, the last search that was there.
  std::vector<std::vector<uint32_t>> visits_;
  std::vector<Step> stack_;
  std::vector<bool> finishing_;
  uint32_t search_ = 0;
  size_t steps_ = 0;
};

}  // namespace

PositionAutomaton::PositionAutomaton(const Nfa& nfa) : positions_(kFirstTaking) {
  std::vector<PositionId> positionOf(nfa.states.size());
  std::vector<StateId> origins(kFirstTaking, nfa.start);
  for (StateId id = 0; id < nfa.states.size(); ++id) {
    const Nfa::State& state = nfa.states[id];
    if (state.op != Op::Row) continue;
    positionOf[id] = positions_.size();
    positions_.push_back({.variable = state.variable, .excluded = state.excluded, .span = state.span});
    origins.push_back(state.next);
  }

  Closure closure(nfa);
  std::vector<bool> reached(size());
  for (PositionId id = 0; id < positions_.size(); ++id) {
    Position& position = positions_[id];
    position.firstSuccessor = successors_.size();
    position.accept = closure.search(origins[id], id == start(true), [&](StateId state) {
      const PositionId successor = positionOf[state];
      successors_.push_back(successor);
      if (id < kFirstTaking) positions_[successor].isFirst = true;
      if (id == start(true)) return;  // a search has only one of the two starts
      positions_[successor].isJoin = reached[successor];
      reached[successor] = true;
    });
    position.successorCount = successors_.size() - position.firstSuccessor;
  }
  findWaysOn();
}

void PositionAutomaton::findWaysOn() {
  const auto isLive = [&](PositionId id) { return positions_[id].canGoOn || accepts(id, true); };
  for (bool changed = true; changed;) {
    changed = false;
    for (PositionId id = 0; id < size(); ++id) {
      if (!positions_[id].canGoOn && std::ranges::any_of(successors(id), isLive))
        positions_[id].canGoOn = changed = true;
    }
  }
}

}  // namespace rowrex
