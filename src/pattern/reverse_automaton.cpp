// A position is viable at a row if the row satisfies its variable, and it either accepts or has a successor that is
// viable at the next row. For `A+ B` over rows A A B C, the sets are {A} {A} {B} {}.
//
// A step works on 64 positions at a time. Most edges of a long pattern lead to the neighbouring position, and one shift
// follows them all; only the others are followed one by one.
#include "pattern/reverse_automaton.h"

#include <algorithm>
#include <bit>

#include "core/deadline.h"

namespace rowrex {

void ReverseAutomaton::SparseSet::add(uint32_t member) {
  if (words_.empty() || words_.back().first != member / kSetWordBits) words_.emplace_back(member / kSetWordBits, 0);
  insertMember(&words_.back().second, member % kSetWordBits);
}

void ReverseAutomaton::SparseSet::addTo(SetWord* set) const {
  for (const auto& [index, word] : words_) set[index] |= word;
}

ReverseAutomaton::ReverseAutomaton(const PositionAutomaton& automaton, size_t variables)
    : words_(automaton.size() / kSetWordBits + 1),
      acceptingAlways_(words_),
      acceptingAtEnd_(words_),
      stepsDown_(words_),
      jumpTargets_(words_),
      jumpSources_(automaton.size()),
      positionsOfVariable_(variables) {
  for (PositionId id = PositionAutomaton::kFirstTaking; id < automaton.size(); ++id) {
    Deadline::spend(4 + automaton.successors(id).size());
    positionsOfVariable_[automaton[id].variable].add(id);
    if (automaton.accepts(id, false)) insertMember(acceptingAlways_.data(), id);
    if (automaton.accepts(id, true)) insertMember(acceptingAtEnd_.data(), id);
    if (automaton.accepts(id, false)) continue;  // viable whatever follows
    for (const PositionId successor : automaton.successors(id)) {
      if (successor + 1 == id) {
        insertMember(stepsDown_.data(), id);
      } else {
        insertMember(jumpTargets_.data(), successor);
        jumpSources_[successor].add(id);
      }
    }
  }
}

void ReverseAutomaton::step(const SetWord* after, const SetWord* allowed, SetWord* state) const {
  std::ranges::copy(after != nullptr ? acceptingAlways_ : acceptingAtEnd_, state);
  SetWord carry = 0;
  for (uint32_t i = 0; after != nullptr && i < words_; ++i) {
    state[i] |= (after[i] << 1 | carry) & stepsDown_[i];
    carry = after[i] >> (kSetWordBits - 1);
    for (SetWord targets = after[i] & jumpTargets_[i]; targets != 0; targets &= targets - 1) {
      jumpSources_[i * kSetWordBits + std::countr_zero(targets)].addTo(state);
    }
  }
  for (uint32_t i = 0; i < words_; ++i) state[i] &= allowed[i];
}

}  // namespace rowrex
