#pragma once

#include "pattern/compiled_pattern.h"
#include "pattern/nfa_graph.h"

namespace rowrex {

/// A DFA, and how it came about.
struct Dfa {
  /// The first makes the start state, and each further one a transition.
  struct Step {
    /// The NFA states that the new state's members were worked out from.
    StateIds move;
    /// Those that were given up for one that is preferred.
    StateIds dropped;
    bool isNew = false;
  };

  Graph graph;
  std::vector<Step> steps;
};

// Each is cut short at so many states, or at as much work as so many small states would take.

/// In subset_dfa.cpp.
Dfa subsetDfa(const NfaGraph& nfa, size_t mostStates);
/// In priority_dfa.cpp.
Dfa priorityDfa(const NfaGraph& nfa, const PositionAutomaton& automaton, size_t mostStates);
/// In reverse_dfa.cpp.
Dfa reverseDfa(const NfaGraph& nfa, const CompiledPattern& pattern, size_t mostStates);

}  // namespace rowrex
