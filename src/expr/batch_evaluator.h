#pragma once

#include <functional>

#include "core/run_context.h"
#include "expr/row_evaluator.h"

namespace rowrex {

/// Where a batch reads a column.
struct ColumnSource {
  ColumnPtr column;
  /// Row r reads row r + offset.
  int32_t offset = 0;
  /// Null for each row that must not read, which includes all that would read outside the column. Only with an offset.
  const State* reach = nullptr;
};

/// Evaluates an expression over some hundred rows at a time, one operator after the other.
class BatchEvaluator {
 public:
  using SourceOf = std::function<ColumnSource(ColumnId)>;

  /// Texts, arrays and failures that it makes go into the arena. Between batches, the caller may rewind it to where it
  /// stood after construction.
  BatchEvaluator(const Expr& expr, const SourceOf& sourceOf, uint32_t rows, Arena& arena, RunContext& context);
  BatchEvaluator(const Expr& expr, const Relation& input, Arena& arena, RunContext& context);

  /// For sources whose rows have been replaced by so many others, and whose dictionaries may have grown.
  void restart(uint32_t rows);

  /// Calls `onBatch(firstRow, count, vector)` for all rows in order. The vector's cells last until the next call.
  template <class OnBatch>
  void forEachBatch(OnBatch onBatch) {
    for (RowId begin = 0; begin < rows_; begin += batchSize_) {
      const uint32_t count = std::min(batchSize_, rows_ - begin);
      onBatch(begin, count, run(begin, count));
    }
  }

 private:
  struct Register {
    Cell* cells = nullptr;
    State* states = nullptr;
    Vector vector;
    /// For a leaf that reads a column.
    ColumnSource source;
    /// For a leaf that is a function of one text: its value for each dictionary code.
    Buffer<Cell> cellOfCode;
    Buffer<State> stateOfCode;
    bool anyCodeInvalid = false;
    bool anyCodeFailed = false;
  };

  void fill(Register& target, const Expr& expr);
  void tabulate(Register& target, const Expr& expr);
  const Vector& run(RowId begin, uint32_t count);
  void load(Register& target, RowId begin, uint32_t count) const;
  void lookUp(Register& target, RowId begin, uint32_t count);
  bool runKernel(const Schedule::Node& node, Register& target, uint32_t count);
  void runRows(const Schedule::Node& node, Register& target, uint32_t count);

  uint32_t rows_;
  Schedule schedule_;
  uint32_t batchSize_;
  Arena& arena_;
  RunContext& context_;
  std::vector<Register> registers_;
  Buffer<Cell> cells_;
  Buffer<State> states_;
  Buffer<int32_t> codes_;
  std::vector<Vector> arguments_;
};

}  // namespace rowrex
