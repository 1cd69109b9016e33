#pragma once

// Automata written out in full, for people to look at. The matcher runs none of these.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "pattern/nfa.h"

namespace rowrex {

using StateIds = std::vector<StateId>;

/// What it takes to follow a transition.
struct Guard {
  enum class Kind : uint8_t { Empty, PartitionStart, Row, PartitionEnd };

  auto operator<=>(const Guard&) const = default;

  Kind kind = Kind::Empty;
  /// The variables that a row must satisfy, and those that it must not.
  std::vector<VariableId> whenTrue;
  std::vector<VariableId> whenFalse;
};

/// State 0 is the start.
struct Graph {
  struct State {
    bool accepting = false;
    /// The NFA states that it stands for.
    StateIds members;
    /// Whether the graph was cut short before this state had all its transitions.
    bool isOpen = false;
    /// Places in `Graph::transitions`, most preferred first.
    std::vector<uint32_t> transitions;
  };

  struct Transition {
    StateId from;
    StateId to;
    Guard guard;
  };

  void connect(StateId from, StateId to, Guard guard);
  bool isCutShort() const;

  std::vector<State> states;
  std::vector<Transition> transitions;
  /// Whether an anchor's edge must be followed where the anchor holds. If not, it is one more choice.
  bool forcesAnchors = false;
};

/// Where a graph stands after some rows.
struct Standing {
  StateIds states;
  /// Those that were followed last.
  std::vector<uint32_t> transitions;
};

/// The anchors that hold between two rows.
struct Anchors {
  bool atStart = false;
  bool atEnd = false;
};

/// Adds all that can be reached without taking a row.
Standing settle(const Graph& graph, Standing standing, Anchors anchors);
/// Takes a row, after which these anchors hold.
Standing advance(const Graph& graph, std::span<const StateId> states, const std::function<bool(VariableId)>& holds,
                 Anchors anchors);

}  // namespace rowrex
