// The backward pass notes a DFA state for every row, but emptying a full cache invalidates the states noted so far. So
// the pass keeps just the set of positions at that row, and the walk has the block computed again when it gets there.
// Two blocks stay loaded, so that a walk which goes back and forth over a boundary does not recompute them each time.
#include "match/viability.h"

#include <algorithm>

namespace rowrex {

Viability::Viability(const MatchClause& clause, RowSymbols& symbols, bool forStream, RunContext& context)
    : clause_(clause), symbols_(symbols), forStream_(forStream), context_(context) {
  loaded_[0].dfa = makeDfa();
}

std::unique_ptr<BackwardDfa> Viability::makeDfa() const {
  return std::make_unique<BackwardDfa>(clause_, symbols_, forStream_, context_.limits().dfaCacheBytes / loaded_.size(),
                                       context_);
}

DfaState Viability::restart(BackwardDfa& dfa, std::span<const SetWord> after) {
  ++epoch_;
  const DfaState state = dfa.restartFrom(after);
  return after.empty() && mayGrow_ ? dfa.unseen() : state;
}

void Viability::scanPartition(RowRange partition, bool mayGrow) {
  states_.resize(symbols_.size());
  mayGrow_ = mayGrow;
  checkpoints_.clear();
  loaded_[1].rows = {};
  BackwardDfa& dfa = *loaded_[0].dfa;
  std::vector<SetWord> after;
  DfaState state = mayGrow ? dfa.unseen() : BackwardDfa::kEnd;
  for (RowRange rest = partition;;) {
    const RowRange block{dfa.scan(rest, state, states_.data(), true), rest.end};
    loaded_[0].rows = block;
    if (block.begin == partition.begin && checkpoints_.empty()) return;
    if (block.begin < block.end) {
      checkpoints_.push_back({block, after});
      const auto set = dfa.setOf(states_[block.begin]);
      after.assign(set.begin(), set.end());
    }
    if (block.begin == partition.begin) return;
    rest.end = block.begin;
    state = restart(dfa, after);
  }
}

void Viability::load(RowId row) {
  ++epoch_;
  std::swap(loaded_[0], loaded_[1]);
  Block& block = loaded_[0];
  if (block.rows.contains(row)) return;
  if (!block.dfa) block.dfa = makeDfa();
  const Checkpoint& checkpoint =
      *std::ranges::partition_point(checkpoints_, [&](const Checkpoint& later) { return later.rows.begin > row; });
  block.rows = checkpoint.rows;
  block.dfa->scan(block.rows, restart(*block.dfa, checkpoint.after), states_.data(), false);
}

}  // namespace rowrex
