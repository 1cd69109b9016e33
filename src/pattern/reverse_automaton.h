#pragma once

#include <bit>
#include <span>
#include <vector>

#include "pattern/position_automaton.h"

namespace rowrex {

/// Sets of positions are rows of bits.
using SetWord = uint64_t;
inline constexpr uint32_t kSetWordBits = 64;

inline bool setContains(const SetWord* set, uint32_t member) {
  return (set[member / kSetWordBits] >> (member % kSetWordBits) & 1) != 0;
}

inline void insertMember(SetWord* set, uint32_t member) {
  set[member / kSetWordBits] |= SetWord{1} << (member % kSetWordBits);
}

template <class OnMember>
void forEachMember(std::span<const SetWord> set, OnMember onMember) {
  for (uint32_t word = 0; word < set.size(); ++word) {
    for (SetWord bits = set[word]; bits != 0; bits &= bits - 1) onMember(word * kSetWordBits + std::countr_zero(bits));
  }
}

/// The transition function of the backward DFA. A state is the set of positions that can take a given row and go on
/// to complete a match.
class ReverseAutomaton {
 public:
  ReverseAutomaton(const PositionAutomaton& automaton, size_t variables);

  uint32_t setWords() const { return words_; }

  /// Adds a variable's positions to a set.
  void addPositions(VariableId variable, SetWord* set) const { positionsOfVariable_[variable].addTo(set); }

  /// Writes the state of a row, given the state of the row after it (null after the last) and the positions of the
  /// variables that the row satisfies.
  void step(const SetWord* after, const SetWord* allowed, SetWord* state) const;

 private:
  /// A set with few members, as its non-zero words.
  class SparseSet {
   public:
    /// Members come in ascending order.
    void add(uint32_t member);
    void addTo(SetWord* set) const;

   private:
    std::vector<std::pair<uint32_t, SetWord>> words_;
  };

  uint32_t words_;
  std::vector<SetWord> acceptingAlways_;
  std::vector<SetWord> acceptingAtEnd_;
  /// Positions whose successors include the one numbered just below them.
  std::vector<SetWord> stepsDown_;
  /// Positions that are reached in any other way, and from where.
  std::vector<SetWord> jumpTargets_;
  std::vector<SparseSet> jumpSources_;
  std::vector<SparseSet> positionsOfVariable_;
};

}  // namespace rowrex
