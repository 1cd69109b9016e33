#pragma once

#include "match/attempt.h"
#include "match/quick_tests.h"
#include "match/reach.h"
#include "match/search_effort.h"
#include "match/viability.h"

namespace rowrex {

/// Backtracks through short attempts whose conditions are all quick tests, and leaves the others to the Backtracker.
class QuickSearch {
  struct Edge;

 public:
  /// Null for a clause that it does not suit.
  static std::unique_ptr<QuickSearch> make(const MatchClause& clause, const Relation& input, Viability& viability,
                                           SearchEffort& effort);
  QuickSearch(const MatchClause& clause, const Relation& input, Viability& viability, SearchEffort& effort)
      : automaton_(clause.pattern->forward), viability_(viability), effort_(effort), tests_(clause, input) {}

  /// Appends the labels of the most preferred match, if there is one, or gives nothing if it cannot tell. With
  /// `movesOn`, it may go on to later starts while attempts fail; `attempt` is then the last that it made. `reach`, if
  /// given, rules out paths in place of the backward pass.
  std::optional<Outcome> walk(Attempt& attempt, const Reach* reach, bool movesOn, Buffer<Label>& labels);

  // For a stream.
  /// Where an attempt's most preferred path has run out of rows. It holds until the texts get other codes.
  struct Tip {
    /// Null if that is not known.
    const Edge* edge = nullptr;
    uint32_t rowsTaken = 0;
    std::array<double, 3> registers{};
  };
  /// Of the last attempt, if that waits and has not been asked for yet.
  void takeTip(Tip& tip);
  /// Whether that path takes all the new rows too, so that the attempt from `start` still has to wait.
  bool extend(Tip& tip, RowId start, const RowRange& visible, RowSymbols& symbols);
  /// Needed whenever the columns may have moved.
  void locateColumns() { tests_.locateColumns(); }

 private:
  /// The way from a position to a successor. Each position's edges end with one that stops there.
  struct Edge {
    /// The successor's place in a DFA state's set.
    uint32_t word;
    uint32_t bit;
    const QuickTests::Step* steps;
    /// The successor's first edge. Null for the one that stops.
    const Edge* onward;
    PositionId from;
    /// What it takes to go back over it: the changes to undo or, for the one that stops, the steps that were tried.
    uint32_t cost;
    Label label;
    bool accepts;
  };

  void listEdges();

  const PositionAutomaton& automaton_;
  Viability& viability_;
  SearchEffort& effort_;
  QuickTests tests_;
  Buffer<Edge> edges_;
  std::array<const Edge*, PositionAutomaton::kFirstTaking> edgesOfStart_{};
  uint32_t mostSteps_ = 0;
  /// For one row.
  uint32_t mostChanges_ = 0;
  const Edge* tipEdge_ = nullptr;
  uint32_t tipRows_ = 0;
  /// For each row that has been taken.
  Buffer<const Edge*> path_;
  Buffer<QuickTests::Change> changes_;
};

}  // namespace rowrex
