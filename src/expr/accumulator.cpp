// DISTINCT, ORDER BY and FILTER, each as an accumulator that decides what the one inside it gets to see.
#include "expr/accumulator.h"

#include <algorithm>

#include "expr/aggregates/fold.h"

namespace rowrex {
namespace {

class Wrapping : public Accumulator {
 public:
  Wrapping(const AggregateCall& call, AccumulatorPtr inner) : call_(call), inner_(std::move(inner)) {}

  Value result(Arena& arena) override { return inner_->result(arena); }
  void save() override { inner_->save(); }
  void restore() override { inner_->restore(); }
  void clear() override { inner_->clear(); }

 protected:
  const AggregateCall& call() const { return call_; }
  Accumulator& inner() const { return *inner_; }

 private:
  const AggregateCall& call_;
  AccumulatorPtr inner_;
};

class Filtered final : public Wrapping {
 public:
  using Wrapping::Wrapping;

  void add(const Vector* inputs, uint32_t begin, uint32_t end) override {
    const Cell* passes = inputs[call().inputs.size() - 1].cells;
    while (begin < end) {
      const auto first = static_cast<uint32_t>(std::find(passes + begin, passes + end, 1) - passes);
      begin = std::find(passes + first, passes + end, 0) - passes;
      inner().add(inputs, first, begin);
    }
  }
  bool describeState(Buffer<Cell>& cells) const override { return inner().describeState(cells); }
};

/// Distinct in the first argument. The binder sees to it that any others are constants.
class Distinct final : public Wrapping {
 public:
  Distinct(const AggregateCall& call, AccumulatorPtr inner)
      : Wrapping(call, std::move(inner)), seen_(0, {call.inputs[0]->type}, {call.inputs[0]->type}) {}

  void add(const Vector* inputs, uint32_t begin, uint32_t end) override {
    for (uint32_t row = begin; row < end; ++row) {
      if (seen_.insert(inputs[0][row]).second) inner().add(inputs, row, row + 1);
    }
  }
  void save() override {
    Wrapping::save();
    saved_.push_back(seen_.size());
  }
  void restore() override {
    Wrapping::restore();
    truncate(saved_.back());
    saved_.pop_back();
  }
  void clear() override {
    Wrapping::clear();
    // Clearing wipes every bucket, which is slow for a few values in a table that once was large.
    if (seen_.size() * 32 > seen_.bucket_count()) seen_.clear();
    truncate(0);
    saved_.clear();
  }

 private:
  /// The set keeps its values in order of insertion.
  void truncate(size_t size) {
    while (seen_.size() > size) seen_.erase(seen_.end() - 1);
  }

  ankerl::unordered_dense::set<Value, ValueHash, ValueEqual> seen_;
  Buffer<size_t> saved_;
};

class Ordered final : public Collecting {
 public:
  Ordered(const AggregateCall& call, AccumulatorPtr inner)
      : Collecting(call, call.argumentCount + call.order.size()), inner_(std::move(inner)) {}

  Value result(Arena& arena) override {
    RowIds order = allRows(rows());
    std::ranges::stable_sort(order, [&](RowId a, RowId b) { return precedes(row(a), row(b)); });
    inner_->clear();
    std::vector<Vector> inputs(call().argumentCount);
    for (const RowId index : order) {
      for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = {&row(index)[i].cell, &row(index)[i].state};
      inner_->add(inputs.data(), 0, 1);
    }
    return inner_->result(arena);
  }

 private:
  bool precedes(std::span<const Value> a, std::span<const Value> b) const {
    size_t key = call().argumentCount;
    for (const SortOrder order : call().order) {
      if (const int sign = compareInOrder(call().inputs[key]->type, order, a[key], b[key]); sign != 0) return sign < 0;
      ++key;
    }
    return false;
  }

  AccumulatorPtr inner_;
};

}  // namespace

AccumulatorPtr makeAccumulator(const AggregateCall& call, Host& host) {
  AccumulatorPtr accumulator = call.accumulate(call, host);
  if (call.distinct) accumulator = std::make_unique<Distinct>(call, std::move(accumulator));
  if (!call.order.empty() && call.rowOrder != RowOrder::Irrelevant)
    accumulator = std::make_unique<Ordered>(call, std::move(accumulator));
  if (call.filtered) accumulator = std::make_unique<Filtered>(call, std::move(accumulator));
  return accumulator;
}

}  // namespace rowrex
