#pragma once

#include <span>
#include <vector>

#include "pattern/nfa.h"

namespace rowrex {

using PositionId = uint32_t;

/// The NFA without its empty moves, which is the form that the matcher runs. A position is an NFA state that takes a
/// row; two more, which take none, are where a match begins.
class PositionAutomaton {
 public:
  enum class Accept : uint8_t { Never, AtPartitionEnd, Always };

  struct Position {
    VariableId variable = 0;
    bool excluded = false;
    /// Accepting ranks below all successors.
    Accept accept = Accept::Never;
    /// Whether more than one position leads here.
    bool isJoin = false;
    /// Whether a match can begin with it.
    bool isFirst = false;
    /// Whether further rows could lead from here to a match.
    bool canGoOn = false;
    uint32_t firstSuccessor = 0;
    uint32_t successorCount = 0;
    Span span;
  };

  explicit PositionAutomaton(const Nfa& nfa);

  static constexpr PositionId start(bool atPartitionStart) { return atPartitionStart ? 1 : 0; }
  /// The positions from here on take a row.
  static constexpr PositionId kFirstTaking = 2;

  uint32_t size() const { return positions_.size(); }
  size_t edgeCount() const { return successors_.size(); }
  const Position& operator[](PositionId id) const { return positions_[id]; }

  /// Where the next row can go, most preferred first.
  std::span<const PositionId> successors(PositionId id) const {
    return {successors_.data() + positions_[id].firstSuccessor, positions_[id].successorCount};
  }

  bool accepts(PositionId id, bool atPartitionEnd) const {
    return positions_[id].accept >= (atPartitionEnd ? Accept::AtPartitionEnd : Accept::Always);
  }

 private:
  void findWaysOn();

  std::vector<Position> positions_;
  std::vector<PositionId> successors_;
};

}  // namespace rowrex
