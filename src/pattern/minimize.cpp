// Hopcroft's algorithm merges the states from which a DFA accepts the same words. It starts with two blocks, accepting
// and not, and splits a block whenever a letter takes only some of its states into another block, the splitter. When no
// block splits another, each becomes one state. In `A C | B C`, nothing ever parts the state after A from the one after
// B.
//
// Once a block has been a splitter, only the smaller of its halves need be one again, so m transitions between n states
// take m·log n steps. Missing transitions need no dead state, as long as all the first blocks serve as splitters.
#include "pattern/minimize.h"

#include <map>
#include <set>

namespace rowrex {
namespace {

class Minimizer {
 public:
  explicit Minimizer(const Graph& dfa) : dfa_(dfa), blockOf_(dfa.states.size()), incoming_(dfa.states.size()) {
    for (const Graph::Transition& transition : dfa.transitions) incoming_[transition.to].push_back(&transition);
    addInitialBlocks();
    while (!pending_.empty()) splitBy(pending_.extract(std::prev(pending_.end())).value());
    for (const auto& block : blocks_) result_.blocks.emplace_back(block.begin(), block.end());
    mergeBlocks();
  }

  MinimalDfa finish() { return std::move(result_); }

 private:
  uint32_t addBlock(const StateIds& states) {
    for (const StateId state : states) blockOf_[state] = blocks_.size();
    blocks_.emplace_back(states.begin(), states.end());
    return blocks_.size() - 1;
  }

  /// A state that lacks transitions might differ from any other.
  void addInitialBlocks() {
    std::vector<StateIds>& blocks = result_.initialBlocks;
    blocks.resize(2);
    for (StateId id = 0; id < dfa_.states.size(); ++id) {
      const Graph::State& state = dfa_.states[id];
      (state.isOpen ? blocks.emplace_back() : blocks[state.accepting ? 1 : 0]).push_back(id);
    }
    std::erase(blocks, StateIds());
    for (const StateIds& block : blocks) pending_.insert(addBlock(block));
  }

  void splitBy(uint32_t splitter) {
    MinimalDfa::Step step{{blocks_[splitter].begin(), blocks_[splitter].end()}};
    std::map<Guard, std::set<StateId>> sources;
    for (const StateId state : step.splitter) {
      for (const Graph::Transition* transition : incoming_[state]) sources[transition->guard].insert(transition->from);
    }
    for (const auto& [letter, states] : sources) {
      std::map<uint32_t, StateIds> parts;
      for (const StateId state : states) parts[blockOf_[state]].push_back(state);
      for (auto& [block, part] : parts) {
        if (part.size() == blocks_[block].size()) continue;
        for (const StateId state : part) blocks_[block].erase(state);
        const uint32_t newBlock = addBlock(part);
        pending_.insert(pending_.contains(block) || part.size() <= blocks_[block].size() ? newBlock : block);
        step.splits.push_back({letter, block, newBlock, std::move(part)});
      }
    }
    if (!step.splits.empty()) result_.steps.push_back(std::move(step));
  }

  /// Any state of a block can speak for it. The blocks are numbered anew, by their first states.
  void mergeBlocks() {
    StateIds stateOfBlock(blocks_.size());
    Graph& graph = result_.graph;
    for (StateId id = 0; id < dfa_.states.size(); ++id) {
      const uint32_t block = blockOf_[id];
      if (result_.blocks[block].front() != id) continue;
      std::set<StateId> members;
      for (const StateId state : blocks_[block])
        members.insert(dfa_.states[state].members.begin(), dfa_.states[state].members.end());
      stateOfBlock[block] = graph.states.size();
      result_.blockOfState.push_back(block);
      graph.states.push_back({dfa_.states[id].accepting, {members.begin(), members.end()}, dfa_.states[id].isOpen});
    }
    for (const auto& [from, to, letter] : dfa_.transitions) {
      if (result_.blocks[blockOf_[from]].front() == from)
        graph.connect(stateOfBlock[blockOf_[from]], stateOfBlock[blockOf_[to]], letter);
    }
  }

  const Graph& dfa_;
  std::vector<uint32_t> blockOf_;
  std::vector<std::vector<const Graph::Transition*>> incoming_;
  std::vector<std::set<StateId>> blocks_;
  /// The blocks that have yet to serve as splitters.
  std::set<uint32_t> pending_;
  MinimalDfa result_;
};

}  // namespace

MinimalDfa minimize(const Graph& dfa) { return Minimizer(dfa).finish(); }

}  // namespace rowrex
