#pragma once

#include <deque>

#include "match/direct_test.h"

namespace rowrex {

/// What direct tests can read of the match so far. Only the parts that one of them asks for are kept up.
class MatchSummary {
 public:
  /// A running sum and count.
  struct Total {
    struct Figures {
      Cell sum = 0;
      Cell count = 0;
      /// The latest row that counted.
      RowId last = kNoRow;
    };

    Figures figures;
    /// True if the tested row counts, which it then adds to the sum.
    DirectTest add;
  };

  struct OfVariable {
    RowId first = kNoRow;
    RowId last = kNoRow;
    bool isRead = false;
    std::vector<Total*> totals;
  };

  explicit MatchSummary(size_t variableCount) : variables(variableCount) {}

  /// Forgets all rows.
  void clear() {
    for (OfVariable& variable : variables) variable.first = variable.last = kNoRow;
    for (Total& total : totals) total.figures = {};
    saved_.clear();
  }

  /// Gives the tested row to a variable. Returns what `drop` needs.
  [[gnu::always_inline]] RowId take(OfVariable& variable, const RowRange& visible) {
    if (!variable.totals.empty()) addToTotals(variable, visible);
    variable.first = std::min(variable.first, tested);
    return std::exchange(variable.last, tested);
  }

  [[gnu::always_inline]] void drop(OfVariable& variable, RowId previous) {
    variable.last = previous;
    if (previous == kNoRow) variable.first = kNoRow;
    for (auto total = variable.totals.rbegin(); total != variable.totals.rend(); ++total) {
      (*total)->figures = saved_.back();
      saved_.pop_back();
    }
  }

  RowId tested = kNoRow;
  RowId start = kNoRow;
  std::vector<OfVariable> variables;
  std::deque<Total> totals;
  /// It becomes false for good if a total cannot be computed.
  bool isComplete = true;

 private:
  void addToTotals(OfVariable& variable, const RowRange& visible);

  Buffer<Total::Figures> saved_;
};

}  // namespace rowrex
