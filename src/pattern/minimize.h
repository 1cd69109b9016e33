#pragma once

#include "pattern/graph.h"

namespace rowrex {

/// The smallest DFA for another's language, and how it came about. Blocks are sets of that other DFA's states.
struct MinimalDfa {
  /// On `letter`, just `states` of `block` lead into the splitter, so they become the next new block.
  struct Split {
    Guard letter;
    uint32_t block;
    uint32_t newBlock;
    StateIds states;
  };

  struct Step {
    StateIds splitter;
    std::vector<Split> splits;
  };

  Graph graph;
  /// For each state of the graph.
  std::vector<uint32_t> blockOfState;
  /// As they are in the end.
  std::vector<StateIds> blocks;
  std::vector<StateIds> initialBlocks;
  std::vector<Step> steps;
};

/// For a DFA without dead states. If it is cut short, so is the result, which merges only states known to be alike.
MinimalDfa minimize(const Graph& dfa);

}  // namespace rowrex
