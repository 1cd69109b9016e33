#pragma once

#include <deque>

#include "core/run_context.h"
#include "expr/row_evaluator.h"
#include "match/clause.h"

namespace rowrex {

/// The rows that an attempt has taken so far, kept so that conditions can read them in constant time.
class PartialMatch {
 public:
  PartialMatch(const MatchClause& clause, const Relation& input, RunContext& context);

  /// `visible` is how far PREV and NEXT can reach.
  void begin(RowId start, uint32_t matchNumber, RowRange visible);
  /// Lets go of all values.
  void clear();
  void setVisible(RowRange visible) { visible_ = visible; }
  void push(Label label) {
    for (Track* track : tracksOf_[label.variable()]) track->rows.push_back(end());
    labels_.push_back(label);
  }
  void pop() {
    for (Track* track : tracksOf_[labels_.back().variable()]) {
      track->rows.pop_back();
      for (Running* running : track->aggregates) running->kept = std::min<uint32_t>(running->kept, track->rows.size());
    }
    labels_.pop_back();
  }

  std::span<const Label> labels() const { return labels_; }
  RowId end() const { return start_ + labels_.size(); }

  /// Reads one of `MatchClause::conditionValues`.
  struct Reader;
  Reader& readerOf(size_t value) { return readers_[value]; }
  /// Sets `reader.current`. The tested row must have been pushed if `needsTestedRow` says so.
  void refresh(Reader& reader, RowId testedRow);
  /// Whether it is NEXT of a row that is too close to the end of those that are visible.
  bool readsPastEnd(const Reader& reader, RowId testedRow) const;
  static bool needsTestedRow(const MatchClause& clause, const MatchValue& value, VariableId tested);

  /// Appends all that the match so far contributes to this value, now or after any further rows.
  void describe(size_t value, Buffer<Cell>& key);

 private:
  struct Running;

  /// The rows of one set.
  struct Track {
    RowIds rows;
    std::vector<Running*> aggregates;
  };

 public:
  struct Reader {
    /// The two commonest reads take a short cut.
    enum class Way : uint8_t { CellOfTestedRow, CellOfLastRow, Other };

    Value current;
    Way way = Way::Other;
    const MatchValue* value = nullptr;
    ColumnPtr column;
    /// Null for the set of all rows.
    Track* track = nullptr;
    Running* running = nullptr;
  };

 private:
  /// An aggregate, which catches up with its track only when it is read.
  struct Running {
    /// What it takes to undo a row.
    struct Undo {
      Arena::Mark mark;
      int64_t serial;
    };

    AccumulatorPtr accumulator;
    std::vector<Reader> reads;
    std::vector<RowEvaluator> inputs;
    /// Views of the inputs' results.
    std::vector<Vector> row;
    Arena arena;
    Arena resultArena;
    /// How many rows the accumulator holds, and how many of those are still in the match.
    uint32_t added = 0;
    uint32_t kept = 0;
    /// Stands for the rows that it holds.
    int64_t serial = 0;
    /// The serial that its reader's value is of.
    int64_t resultOf = -1;
    /// Many searches never take back part of an aggregate, so states are saved only once that has happened.
    bool savesStates = false;
    /// If not, its result may take time for every row.
    bool hasSmallState = false;
    Buffer<Undo> undos;
  };

  Track& trackOf(SetId set);
  static Reader makeReader(const MatchValue& value, const Relation& input);
  uint32_t countOf(const Reader& reader) const {
    return reader.track != nullptr ? reader.track->rows.size() : labels_.size();
  }
  RowId rowOf(const Reader& reader, uint32_t index) const {
    return reader.track != nullptr ? reader.track->rows[index] : start_ + index;
  }
  /// The row of the match that it navigates to, or kNoRow.
  RowId anchorOf(const Reader& reader) const;
  Value read(const Reader& reader) const;
  Value readAt(const Reader& reader, RowId anchor) const;
  static void undo(Running& running);
  /// Returns the failure of an input, or null.
  const Value* catchUp(const Reader& reader);
  void refreshAggregate(Reader& reader);

  const MatchClause& clause_;
  RunContext& context_;
  Arena names_;
  std::vector<Value> variableNames_;
  std::vector<std::unique_ptr<Track>> tracks_;
  std::vector<std::vector<Track*>> tracksOf_;
  std::deque<Running> aggregates_;
  std::vector<Reader> readers_;

  RowId start_ = 0;
  uint32_t matchNumber_ = 0;
  RowRange visible_;
  Buffer<Label> labels_;
  int64_t serial_ = 0;
};

[[gnu::always_inline]] inline void PartialMatch::refresh(Reader& reader, RowId testedRow) {
  if (reader.way == Reader::Way::CellOfTestedRow) {
    const RowId row = visible_.step(testedRow, reader.value->navigation.physicalOffset);
    reader.current = row != kNoRow ? (*reader.column)[row] : Value();
  } else if (reader.way == Reader::Way::CellOfLastRow && !reader.track->rows.empty()) {
    reader.current = (*reader.column)[reader.track->rows.back()];
  } else if (reader.running != nullptr) {
    refreshAggregate(reader);
  } else {
    reader.current = read(reader);
  }
}

}  // namespace rowrex
