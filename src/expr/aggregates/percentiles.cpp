// Medians and percentiles, all exact. A group that is asked once is searched in linear time. One that is asked again
// as rows come and go moves into a RankTree.
#include <algorithm>
#include <array>
#include <numeric>

#include "core/deadline.h"
#include "expr/aggregates/fold.h"
#include "expr/aggregates/rank_tree.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// Counts the keys by their leading digit, and goes on with those whose digit holds the rank. Unlike std::nth_element,
/// it has no slow order of keys, and can be stopped.
uint64_t keyOfRank(std::span<const uint64_t> keys, uint32_t rank, Buffer<uint64_t>& candidates) {
  constexpr int kMostDigitBits = 10;
  constexpr size_t kFewKeys = 16;
  candidates.resize(keys.size());
  while (keys.size() > kFewKeys) {
    const auto forEachKey = [&](auto action) {
      inTimedSlices(keys.size(), [&](size_t begin, size_t end) { std::for_each_n(&keys[begin], end - begin, action); });
    };
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    forEachKey([&](uint64_t key) {
      least = std::min(least, key);
      most = std::max(most, key);
    });
    if (least == most) return least;
    const int bits = std::min<int>(std::bit_width(keys.size()), kMostDigitBits);
    const int shift = std::max<int>(std::bit_width(most - least), bits) - bits;
    std::array<uint32_t, 1 << kMostDigitBits> counts;
    std::fill_n(counts.begin(), 1 << bits, 0);
    forEachKey([&](uint64_t key) { ++counts[(key - least) >> shift]; });
    uint32_t digit = 0;
    for (; rank >= counts[digit]; ++digit) rank -= counts[digit];
    uint64_t* next = candidates.data();
    forEachKey([&](uint64_t key) {
      if ((key - least) >> shift == digit) *next++ = key;
    });
    keys = {candidates.data(), next};
  }
  uint64_t found = 0;
  for (const uint64_t key : keys) {
    uint32_t smaller = 0;
    for (const uint64_t other : keys) smaller += other < key ? 1 : 0;
    found = std::max(found, smaller <= rank ? key : 0);
  }
  return found;
}

/// Orders the values of the first argument that are not NULL.
class Ranking : public Collecting {
 public:
  using Collecting::Collecting;

  Value result(Arena& arena) final {
    keys_.clear();
    if (std::exchange(asked_, true)) plant();
    for (size_t index = 0; !inTree_ && index < rows(); ++index) {
      if (row(index)[0].isValid()) keys_.push_back(keyOf(index));
    }
    return count() > 0 ? pick(arena) : Value();
  }

 protected:
  /// There is at least one value.
  virtual Value pick(Arena& arena) = 0;

  bool isReal() const { return call().inputs[0]->type == Kind::Double; }
  uint32_t count() const { return inTree_ ? tree_.size() : keys_.size(); }

  Value at(uint32_t rank) {
    // Many ranks would each cost a pass over the keys.
    if (!inTree_ && ++selections_ > kMostSelections) plant();
    const uint64_t key = inTree_ ? tree_.at(rank) : keyOfRank(keys_, rank, candidates_);
    return Value::ofInteger(static_cast<Cell>(isReal() && key < kSignBit ? ~key : key ^ kSignBit));
  }

  void dropRowsFrom(size_t rows) override {
    if (rows == 0) {
      tree_.clear();
      planted_ = selections_ = 0;
      asked_ = inTree_ = false;
    }
    for (; planted_ > rows; --planted_) {
      if (row(planted_ - 1)[0].isValid()) tree_.pop(keyOf(planted_ - 1));
    }
  }

 private:
  static constexpr uint32_t kMostSelections = 16;

  void plant() {
    inTree_ = true;
    for (; planted_ < rows(); ++planted_) {
      if (row(planted_)[0].isValid()) tree_.push(keyOf(planted_));
    }
  }

  uint64_t keyOf(size_t index) const {
    Deadline::spend(1);
    const Value value = row(index)[0];
    return isReal() ? orderedBits(value.real()) : static_cast<uint64_t>(value.cell) ^ kSignBit;
  }

  Buffer<uint64_t> keys_;
  Buffer<uint64_t> candidates_;
  RankTree tree_;
  /// The rows that the tree has seen.
  size_t planted_ = 0;
  uint32_t selections_ = 0;
  bool asked_ = false;
  bool inTree_ = false;
};

class Median final : public Ranking {
 public:
  using Ranking::Ranking;

 private:
  Value pick(Arena& /*arena*/) override {
    const Value upper = at(count() / 2);
    if (count() % 2 == 1) return upper;
    const Value lower = at(count() / 2 - 1);
    return isReal() ? Value::ofReal(std::midpoint(lower.real(), upper.real()))
                    : Value::ofInteger(std::midpoint(lower.cell, upper.cell));
  }
};

class Percentile final : public Ranking {
 public:
  using Ranking::Ranking;

 private:
  Value pick(Arena& arena) override {
    const Type type = call().inputs[1]->type;
    const Value wanted = row(0)[1];
    for (; agreeing_ < rows(); ++agreeing_) {
      if (compareValues(type, row(agreeing_)[1], wanted) != 0)
        return call().fail("invalid_argument", "the percentile must be the same in all rows", arena);
    }
    if (wanted.isNull()) return {};
    if (type == Kind::Double) return valueAt(wanted, arena);
    std::vector<Value> values;
    for (const Value fraction : wanted.elements()) {
      if (values.emplace_back(valueAt(fraction, arena)).isFailed()) return values.back();
    }
    return Value::ofArray(values, arena);
  }

  Value valueAt(Value fraction, Arena& arena) {
    if (fraction.isValid() && fraction.real() >= 0 && fraction.real() <= 1)
      return at(std::min(static_cast<uint32_t>(fraction.real() * count()), count() - 1));
    return call().fail("invalid_argument", "a percentile must be from 0 to 1", arena);
  }

  void dropRowsFrom(size_t rows) override {
    Ranking::dropRowsFrom(rows);
    agreeing_ = std::min(agreeing_, rows);
  }

  size_t agreeing_ = 0;
};

constexpr auto kAggregates = std::to_array<Function>({
    aggregate("median(value: double) -> double", "The middle value, or the mean of the middle two.",
              makeCollecting<Median>),
    aggregate("median(value: interval) -> interval", "", makeCollecting<Median>),
    aggregate("median(value: timestamp) -> timestamp", "", makeCollecting<Median>),
    aggregate("approx_percentile(value: bigint, fraction: double) -> bigint",
              "The first value, in ascending order, that has more than this fraction of all at or before it, or the "
              "last for 1; it is exact.",
              makeCollecting<Percentile>),
    aggregate("approx_percentile(value: double, fraction: double) -> double", "", makeCollecting<Percentile>),
    aggregate("approx_percentile(value: interval, fraction: double) -> interval", "", makeCollecting<Percentile>),
    aggregate("approx_percentile(value: bigint, fractions: array(double)) -> array(bigint)", "",
              makeCollecting<Percentile>),
    aggregate("approx_percentile(value: double, fractions: array(double)) -> array(double)", "",
              makeCollecting<Percentile>),
});

}  // namespace

void addPercentileAggregates(Registry& registry) { registry.add("Statistical aggregates", kAggregates); }

}  // namespace rowrex
