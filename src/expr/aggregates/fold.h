#pragma once

// The two shapes of aggregate: one that folds rows into a few numbers, and one that keeps its rows.

#include <cstring>

#include "expr/accumulator.h"

namespace rowrex {

/// `Fold` is a struct of eight-byte fields with `add(call, values...)` and `result(call, arena)`. It sees the rows in
/// which none of its `kArity` arguments is NULL; or, if it sets `kSeesNulls`, all rows.
template <class Fold, size_t kArity = 1>
class Folding final : public Accumulator {
  static_assert(std::is_trivially_copyable_v<Fold> && sizeof(Fold) % sizeof(Cell) == 0);

 public:
  explicit Folding(const AggregateCall& call) : call_(call) {}
  static AccumulatorPtr make(const AggregateCall& call, Host& /*host*/) { return std::make_unique<Folding>(call); }

  void add(const Vector* inputs, uint32_t begin, uint32_t end) override {
    Fold fold = fold_;
    forEachRow(inputs, begin, end, std::make_index_sequence<kArity>(),
               [&](uint32_t, auto... values) { fold.add(call_, values...); });
    fold_ = fold;
  }
  Value result(Arena& arena) override { return fold_.result(call_, arena); }

  void save() override { saved_.push_back(fold_); }
  void restore() override {
    fold_ = saved_.back();
    saved_.pop_back();
  }
  void clear() override {
    fold_ = {};
    saved_.clear();
  }

  bool describeState(Buffer<Cell>& cells) const override {
    // A computed text lives in memory that is reused, so its address does not identify it.
    for (const Expr* input : call_.inputs) {
      if (input->type.isIndirect() && input->op == Expr::Op::Call) return false;
    }
    std::memcpy(cells.extend(sizeof(Fold) / sizeof(Cell)), &fold_, sizeof(Fold));
    return true;
  }

  bool takesGroups() const override { return true; }
  void resultsOfGroups(const Vector* inputs, const Groups& groups, ColumnBuilder& results) const override {
    Buffer<Fold> folds(groups.count(), Fold());
    forEachRow(inputs, 0, groups.ofRow.size(), std::make_index_sequence<kArity>(),
               [&, ofGroup = folds.data(), ofRow = groups.ofRow.data()](uint32_t row, auto... values) {
                 ofGroup[ofRow[row]].add(call_, values...);
               });
    Arena arena;
    for (const Fold& fold : folds) results.append(fold.result(call_, arena));
  }

 private:
  template <size_t... kIndex, class OnRow>
  static void forEachRow([[maybe_unused]] const Vector* inputs, uint32_t begin, uint32_t end,
                         std::index_sequence<kIndex...> /*indices*/, OnRow onRow) {
    if (((inputs[kIndex].states == nullptr) && ...)) {
      for (uint32_t row = begin; row < end; ++row) onRow(row, Value::ofInteger(inputs[kIndex].cells[row])...);
      return;
    }
    for (uint32_t row = begin; row < end; ++row) {
      if (requires { Fold::kSeesNulls; } || (inputs[kIndex][row].isValid() && ...)) onRow(row, inputs[kIndex][row]...);
    }
  }

  const AggregateCall& call_;
  Fold fold_{};
  Buffer<Fold> saved_;
};

/// Keeps the first `width` inputs of every row, row after row.
class Collecting : public Accumulator {
 public:
  Collecting(const AggregateCall& call, size_t width) : call_(call), width_(width) {}

  void add(const Vector* inputs, uint32_t begin, uint32_t end) override {
    Value* next = values_.extend((end - begin) * width_);
    for (uint32_t row = begin; row < end; ++row) {
      for (size_t i = 0; i < width_; ++i) *next++ = inputs[i][row];
    }
    rows_ += end - begin;
  }
  void save() override { saved_.push_back(rows_); }
  void restore() override {
    truncate(saved_.back());
    saved_.pop_back();
  }
  void clear() override {
    truncate(0);
    saved_.clear();
  }

 protected:
  /// For a subclass that derives something from the rows: those from `rows` on are about to go.
  virtual void dropRowsFrom(size_t /*rows*/) {}

  const AggregateCall& call() const { return call_; }
  size_t rows() const { return rows_; }
  std::span<const Value> values() const { return values_; }
  std::span<const Value> row(size_t index) const { return values().subspan(index * width_, width_); }

 private:
  void truncate(size_t rows) {
    dropRowsFrom(rows);
    rows_ = rows;
    values_.resize(rows * width_);
  }

  const AggregateCall& call_;
  size_t width_;
  size_t rows_ = 0;
  Buffer<Value> values_;
  Buffer<size_t> saved_;
};

template <class Kept>
AccumulatorPtr makeCollecting(const AggregateCall& call, Host& /*host*/) {
  return std::make_unique<Kept>(call, call.argumentCount);
}

}  // namespace rowrex
