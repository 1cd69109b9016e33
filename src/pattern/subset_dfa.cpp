// The subset construction makes a DFA whose states are the sets of states that the NFA could be in. From a set, the
// move on a letter is where that letter's edges lead, and the move's closure adds all that empty moves reach from
// there. `A B | A C` starts in {split, first A, second A}, and an A takes it to {B, C}.
//
// The letters are the variables and the two anchors. So this DFA tells which sequences of labels the pattern allows. It
// knows no preference, and no rows that satisfy two variables. An NFA of n states can give it up to 2ⁿ.
#include <algorithm>
#include <set>

#include "pattern/dfa_builder.h"

namespace rowrex {
namespace {

DfaBuilder::Key closureOf(const NfaGraph& nfa, StateIds pending) {
  std::set<StateId> closure;
  while (!pending.empty()) {
    const StateId id = pending.back();
    pending.pop_back();
    if (!closure.insert(id).second || guardOf(nfa.states[id]).kind != Guard::Kind::Empty) continue;
    for (const StateId target : targetsOf(nfa.states[id])) pending.push_back(target);
  }
  return {{closure.begin(), closure.end()}, closure.contains(nfa.accept)};
}

}  // namespace

Dfa subsetDfa(const NfaGraph& nfa, size_t mostStates) {
  DfaBuilder builder(mostStates);
  return builder.explore(closureOf(nfa, {0}), {0}, [&](const DfaBuilder::Key& state) {
    std::map<Guard, std::set<StateId>> moves;
    for (const StateId id : state.members) {
      if (Guard letter = guardOf(nfa.states[id]); letter.kind != Guard::Kind::Empty)
        moves[std::move(letter)].insert(nfa.states[id].next);
    }
    for (const auto& [letter, targets] : moves) {
      const StateIds move(targets.begin(), targets.end());
      builder.add(letter, closureOf(nfa, move), {move});
    }
  });
}

}  // namespace rowrex
