#pragma once

// A bound row pattern with its conditions and measures: what the binder hands to the matcher.

#include <memory>
#include <string>
#include <vector>

#include "expr/accumulator.h"
#include "match/timeline.h"
#include "pattern/compiled_pattern.h"
#include "pattern/match_modes.h"

namespace rowrex {

/// A pattern variable or SUBSET, as a place in `MatchClause::sets`.
using SetId = uint32_t;
/// The set of all rows in the match.
inline constexpr SetId kAllVariables = 0;

/// The way to a row: among the match's rows of a set, count from the first or the last, then step through the
/// partition.
struct Navigation {
  SetId set = kAllVariables;
  bool fromFirst = false;
  uint32_t logicalOffset = 0;
  int32_t physicalOffset = 0;
  /// Looks at the whole match, not just at its rows so far.
  bool final = false;

  bool operator==(const Navigation&) const = default;
  bool startsAtCurrentRow() const { return set == kAllVariables && !fromFirst && logicalOffset == 0 && !final; }
};

/// Something that a condition or measure reads from the match. To the expression, it is a column.
struct MatchValue {
  enum class Source : uint8_t { Cell, Classifier, MatchNumber, RowCount, Aggregate };

  Source source = Source::Cell;
  ColumnId id{};
  /// A count or aggregate uses only `set` and `final`.
  Navigation navigation;
  /// The input column of a Cell.
  ColumnId column{};
  AggregateCall aggregate;
  /// What the aggregate's inputs read from each of its rows. A RowCount here is the row's place in the match.
  std::vector<MatchValue> aggregateReads;

  /// How many rows past the one that it navigates to it reads a cell. Negative for PREV.
  int32_t lookAhead() const { return source == Source::Cell ? navigation.physicalOffset : 0; }
};

/// A variable's DEFINE, split at its ANDs.
struct Condition {
  /// These read only the tested row and fixed offsets from it, so they can be computed for all rows in advance.
  Exprs ofRow;
  /// These read the match so far.
  Exprs ofMatch;
};

struct AfterMatch {
  Skip skip = Skip::PastLastRow;
  SetId set = kAllVariables;
  std::string setName;
  Span span;
};

struct Within {
  /// The input column that it measures.
  ColumnId key{};
  Timeline timeline;
  Distance bound;
  /// Whether that is the first sort key. If not, every row of a match lies within the bound of its first, on either
  /// side.
  bool isSorted = true;
  Span span;
};

struct MatchClause {
  std::shared_ptr<const CompiledPattern> pattern;
  Span patternSpan;
  std::vector<std::string> variables;
  /// For each set, 1 or 0 for each variable.
  std::vector<std::vector<uint8_t>> sets;
  AfterMatch afterMatch;
  RowsPerMatch rowsPerMatch = RowsPerMatch::One;
  std::optional<Within> within;
  bool showsTimeouts = false;

  /// For each variable.
  std::vector<Condition> conditions;
  std::vector<MatchValue> conditionValues;
  std::vector<Computed> measures;
  std::vector<MatchValue> measureValues;
};

/// A matched row's variable, and whether the pattern excludes the row from the output.
class Label {
 public:
  Label() = default;
  explicit Label(const PositionAutomaton::Position& position)
      : bits_(position.variable | (position.excluded ? kExcluded : 0)) {}

  VariableId variable() const { return bits_ & ~kExcluded; }
  bool excluded() const { return (bits_ & kExcluded) != 0; }

 private:
  static constexpr uint16_t kExcluded = 0x8000;
  uint16_t bits_ = 0;
};

/// Rows [begin, end) of the clause's ordered input.
struct RowRange {
  RowId begin = 0;
  RowId end = 0;

  bool operator==(const RowRange&) const = default;
  uint32_t size() const { return end - begin; }
  bool contains(RowId row) const { return row - begin < size(); }
  /// kNoRow if the step leaves the range.
  RowId step(RowId row, int32_t offset) const {
    const RowId target = row + static_cast<RowId>(offset);
    return contains(target) ? target : kNoRow;
  }
};

}  // namespace rowrex
