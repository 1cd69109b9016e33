// A set of NFA states forgets which of them SQL prefers, so the subset construction gives `A+` and `A+?` the same DFA.
// Here a state is a list: the NFA states that wait for a row, most preferred first. Once a way through the list
// accepts, all after it are dropped, since none of them could win. After an A, `A+` has the list [A, accept] and goes
// on, while `A+?` has [accept] and stops. The preferred match ends at the last accepting state that the rows lead
// through.
//
// A row may satisfy several variables, so a transition reads a combination of conditions. Only those that make a
// difference in a state are asked about, which for k variables is still up to 2ᵏ transitions.
#include <set>

#include "pattern/dfa_builder.h"

namespace rowrex {
namespace {

/// The list that some positions lead to. Its mark says that it accepts only at the partition's end.
class Threads {
 public:
  Threads(const NfaGraph& nfa, const PositionAutomaton& automaton) : nfa_(nfa), automaton_(automaton) {}

  bool gainsFrom(PositionId position) const {
    for (const PositionId successor : automaton_.successors(position)) {
      if (!listed_.contains(successor)) return true;
    }
    return automaton_.accepts(position, !key.mark);
  }

  Threads& add(PositionId position) {
    for (const PositionId successor : automaton_.successors(position)) {
      if (listed_.insert(successor).second) key.members.push_back(nfa_.stateOfPosition[successor]);
    }
    key.accepting = automaton_.accepts(position, false);
    key.mark = !key.accepting && (key.mark || automaton_.accepts(position, true));
    if (key.accepting) key.members.push_back(nfa_.accept);
    return *this;
  }

  DfaBuilder::Key key;

 private:
  const NfaGraph& nfa_;
  const PositionAutomaton& automaton_;
  std::set<PositionId> listed_;
};

}  // namespace

Dfa priorityDfa(const NfaGraph& nfa, const PositionAutomaton& automaton, size_t mostStates) {
  const auto startAt = [&](bool partitionStart) {
    return Threads(nfa, automaton).add(PositionAutomaton::start(partitionStart)).key;
  };
  DfaBuilder builder(mostStates);
  Dfa dfa = builder.explore(startAt(false), {0}, [&](const DfaBuilder::Key& state) {
    if (builder.isAtStart() && startAt(true) != state) builder.add({Guard::Kind::PartitionStart}, startAt(true), {{0}});
    if (state.mark) builder.add({Guard::Kind::PartitionEnd}, {{nfa.accept}, true}, {});
    Cases cases;
    do {
      Threads threads(nfa, automaton);
      Dfa::Step step;
      for (const StateId id : state.members) {
        if (id == nfa.accept) break;
        const PositionId position = nfa.positionOfState[id];
        builder.spend(threads.key.accepting ? 1 : 1 + automaton.successors(position).size() / 4);
        if (threads.key.accepting) {
          step.dropped.push_back(id);
        } else if (threads.gainsFrom(position) && cases.holds(automaton[position].variable)) {
          step.move.push_back(id);
          threads.add(position);
        }
      }
      if (!step.move.empty()) builder.add(cases.guard(), std::move(threads.key), std::move(step));
    } while (cases.next());
  });
  dfa.graph.forcesAnchors = true;
  return dfa;
}

}  // namespace rowrex
