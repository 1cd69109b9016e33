// Any automaton can be run by keeping the set of states that it may be in, at the cost of that set's transitions for
// each row. In a DFA the set has one state at most, except where it leaves the choice of an anchor's edge open.
#include "pattern/graph.h"

#include <algorithm>
#include <set>

namespace rowrex {

void Graph::connect(StateId from, StateId to, Guard guard) {
  states[from].transitions.push_back(transitions.size());
  transitions.push_back({from, to, std::move(guard)});
}

bool Graph::isCutShort() const { return std::ranges::any_of(states, &State::isOpen); }

Standing settle(const Graph& graph, Standing standing, Anchors anchors) {
  using enum Guard::Kind;
  std::set<StateId> reached(standing.states.begin(), standing.states.end());
  StateIds pending(reached.begin(), reached.end());
  while (!pending.empty()) {
    const StateId state = pending.back();
    pending.pop_back();
    for (const uint32_t index : graph.states[state].transitions) {
      const Graph::Transition& transition = graph.transitions[index];
      const Guard::Kind kind = transition.guard.kind;
      if (kind == Row || (kind == PartitionStart && !anchors.atStart) || (kind == PartitionEnd && !anchors.atEnd))
        continue;
      standing.transitions.push_back(index);
      if (reached.insert(transition.to).second) pending.push_back(transition.to);
      if (!graph.forcesAnchors) continue;
      reached.erase(state);
      break;
    }
  }
  standing.states.assign(reached.begin(), reached.end());
  return standing;
}

Standing advance(const Graph& graph, std::span<const StateId> states, const std::function<bool(VariableId)>& holds,
                 Anchors anchors) {
  Standing moved;
  for (const StateId state : states) {
    for (const uint32_t index : graph.states[state].transitions) {
      const auto& [from, to, guard] = graph.transitions[index];
      if (guard.kind != Guard::Kind::Row || !std::ranges::all_of(guard.whenTrue, holds) ||
          std::ranges::any_of(guard.whenFalse, holds))
        continue;
      moved.states.push_back(to);
      moved.transitions.push_back(index);
    }
  }
  return settle(graph, std::move(moved), anchors);
}

}  // namespace rowrex
