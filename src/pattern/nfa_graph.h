#pragma once

#include "pattern/graph.h"
#include "pattern/position_automaton.h"

namespace rowrex {

/// The matcher's NFA as a graph, with its states numbered in reading order.
struct NfaGraph {
  struct Step {
    /// Null for the accepting state.
    const Pattern* part;
    StateId entry;
    StateId exit;
    StateIds states;
    std::vector<uint32_t> transitions;
  };

  NfaGraph(const Pattern& pattern, size_t mostStates);

  StateIds statesOf(std::span<const PositionId> positions) const;

  /// All of them, under their new numbers, however few the graph has.
  std::vector<Nfa::State> states;
  StateId accept = 0;
  StateIds stateOfPosition;
  std::vector<PositionId> positionOfState;

  Graph graph;
  /// Empty if the graph is cut short, since the construction begins with the part that is missing.
  std::vector<Step> steps;
};

Guard guardOf(const Nfa::State& state);
/// Where its transitions lead, most preferred first.
StateIds targetsOf(const Nfa::State& state);

}  // namespace rowrex
