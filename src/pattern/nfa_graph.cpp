// The NFA is built back to front, and reads better the other way round. Reverse postorder numbers a state before all
// that it leads to, loops aside, so the start is 0 and the first n states are a connected piece to show of a large NFA.
#include "pattern/nfa_graph.h"

#include <algorithm>

#include "pattern/fragment.h"

namespace rowrex {
namespace {

using Op = Nfa::Op;

constexpr StateId kUnreached = UINT32_MAX;

StateIds readingOrder(const Nfa& nfa) {
  StateIds order;
  std::vector<bool> seen(nfa.states.size());
  std::vector<std::pair<StateId, bool>> stack{{nfa.start, false}};
  while (!stack.empty()) {
    const auto [id, isFinished] = stack.back();
    stack.pop_back();
    if (isFinished) order.push_back(id);
    if (seen[id]) continue;
    seen[id] = true;
    stack.emplace_back(id, true);
    for (const StateId target : targetsOf(nfa.states[id])) stack.emplace_back(target, false);
  }
  std::ranges::reverse(order);
  return order;
}

/// A loop's state is there before its body is, but gets its transitions only when the loop is complete.
std::vector<NfaGraph::Step> stepsOf(std::span<const Fragment> fragments, const StateIds& numberOf, const Graph& graph) {
  std::vector<NfaGraph::Step> steps{{nullptr, numberOf[0], numberOf[0], {numberOf[0]}, {}}};
  StateIds unconnected;
  StateId added = 1;
  for (const Fragment& fragment : fragments) {
    NfaGraph::Step step{fragment.part, numberOf[fragment.entry], numberOf[fragment.exit], {}, {}};
    for (; added < fragment.statesAfter; ++added) {
      if (numberOf[added] == kUnreached) continue;
      step.states.push_back(numberOf[added]);
      unconnected.push_back(added);
    }
    for (; !unconnected.empty() && unconnected.back() >= fragment.statesBefore; unconnected.pop_back()) {
      for (const uint32_t index : graph.states[numberOf[unconnected.back()]].transitions)
        step.transitions.push_back(index);
    }
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace

Guard guardOf(const Nfa::State& state) {
  if (state.op == Op::Row) return {Guard::Kind::Row, {state.variable}};
  if (state.op == Op::PartitionStart) return {Guard::Kind::PartitionStart};
  return {state.op == Op::PartitionEnd ? Guard::Kind::PartitionEnd : Guard::Kind::Empty};
}

StateIds targetsOf(const Nfa::State& state) {
  if (state.op == Op::Accept) return {};
  if (state.op == Op::Split || state.op == Op::EndIteration) return {state.next, state.other};
  return {state.next};
}

NfaGraph::NfaGraph(const Pattern& pattern, size_t mostStates) : stateOfPosition(PositionAutomaton::kFirstTaking) {
  const size_t mostFragments = mostStates * 4 + 1000;
  std::vector<Fragment> fragments;
  const Nfa nfa = buildNfa(pattern, fragments, mostFragments);
  const StateIds order = readingOrder(nfa);
  StateIds numberOf(nfa.states.size(), kUnreached);
  for (StateId number = 0; number < order.size(); ++number) numberOf[order[number]] = number;
  accept = numberOf[0];

  for (const StateId id : order) {
    Nfa::State& state = states.emplace_back(nfa.states[id]);
    state.next = numberOf[state.next];
    state.other = numberOf[state.other];
  }
  positionOfState.resize(states.size());
  for (StateId id = 0; id < nfa.states.size(); ++id) {
    if (nfa.states[id].op != Op::Row) continue;
    positionOfState.at(numberOf[id]) = stateOfPosition.size();
    stateOfPosition.push_back(numberOf[id]);
  }

  graph.states.resize(std::min(states.size(), mostStates));
  for (StateId id = 0; id < graph.states.size(); ++id) {
    graph.states[id].accepting = id == accept;
    for (const StateId target : targetsOf(states[id])) {
      if (target < mostStates) graph.connect(id, target, guardOf(states[id]));
      if (target >= mostStates) graph.states[id].isOpen = true;
    }
  }
  if (!graph.isCutShort() && fragments.size() < mostFragments) steps = stepsOf(fragments, numberOf, graph);
}

StateIds NfaGraph::statesOf(std::span<const PositionId> positions) const {
  StateIds result;
  for (const PositionId position : positions) result.push_back(stateOfPosition[position]);
  return result;
}

}  // namespace rowrex
