// The engine builds its backward DFA lazily, for the rows that it meets. This is all of it, from the same transition
// function. It starts past the partition's last row. Its state at a row is the set of NFA states that can take that row
// and go on to a match, and it accepts if a match can begin with one of them. Over the rows A B, read from the end,
// `A B` goes to {B} and then to {A}, which accepts.
//
// The empty set is no dead state here, since a match may end at any earlier row. A state with k variables to ask about
// has 2ᵏ transitions.
#include <algorithm>

#include "pattern/dfa_builder.h"

namespace rowrex {
namespace {

using Set = std::vector<SetWord>;

Set setOf(const NfaGraph& nfa, const StateIds& states, size_t words) {
  Set set(words);
  for (const StateId id : states) insertMember(set.data(), nfa.positionOfState[id]);
  return set;
}

StateIds membersOf(const NfaGraph& nfa, const Set& set) {
  StateIds members;
  forEachMember(set, [&](PositionId position) { members.push_back(nfa.stateOfPosition[position]); });
  std::ranges::sort(members);
  return members;
}

}  // namespace

Dfa reverseDfa(const NfaGraph& nfa, const CompiledPattern& pattern, size_t mostStates) {
  const PositionAutomaton& forward = pattern.forward;
  const size_t words = pattern.reverse.setWords();
  const auto startsMatch = [&](const Set& set, bool atPartitionStart, bool atPartitionEnd) {
    const PositionId start = PositionAutomaton::start(atPartitionStart);
    return forward.accepts(start, atPartitionEnd) ||
           std::ranges::any_of(forward.successors(start), [&](PositionId id) { return setContains(set.data(), id); });
  };
  // The two states that stand at no row are marked: one past the last row, and one that `^` leads to.
  const DfaBuilder::Key pastEnd{{}, startsMatch(Set(words), false, true), true};
  const DfaBuilder::Key beforeStart{{0}, true, true};

  DfaBuilder builder(mostStates);
  Dfa dfa = builder.explore(pastEnd, {}, [&](const DfaBuilder::Key& state) {
    if (state == beforeStart) return;
    const Set after = setOf(nfa, state.members, words);
    if (!state.accepting && startsMatch(after, true, state.mark))
      builder.add({Guard::Kind::PartitionStart}, beforeStart, {});
    const auto stepWith = [&](const Set& allowed) {
      builder.spend((words + forward.successors(PositionAutomaton::start(true)).size()) / 8);
      Set set(words);
      pattern.reverse.step(state.mark ? nullptr : after.data(), allowed.data(), set.data());
      return set;
    };
    const StateIds candidates = membersOf(nfa, stepWith(Set(words, ~SetWord{0})));
    Cases cases;
    do {
      StateIds satisfied = candidates;
      std::erase_if(satisfied, [&](StateId id) { return !cases.holds(nfa.states[id].variable); });
      const Set set = stepWith(setOf(nfa, satisfied, words));
      builder.add(cases.guard(), {membersOf(nfa, set), startsMatch(set, false, false)}, {candidates});
    } while (cases.next());
  });
  dfa.graph.forcesAnchors = true;
  return dfa;
}

}  // namespace rowrex
