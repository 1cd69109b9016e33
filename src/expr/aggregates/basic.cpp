// Counts, sums and extremes.
#include "expr/aggregates/fold.h"
#include "expr/functions/support.h"
#include "expr/kernel.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

struct Count {
  int64_t count = 0;

  void add(const AggregateCall& /*call*/, auto... /*values*/) { ++count; }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const { return Value::ofInteger(count); }
};

struct CountTrue : Count {
  void add(const AggregateCall& /*call*/, Value condition) { count += condition.cell; }
};

struct IntegerSum {
  int64_t total = 0;
  /// How often the total has wrapped around, upwards less downwards.
  int32_t wraps = 0;
  int32_t seen = 0;

  void add(const AggregateCall& /*call*/, Value value) {
    if (__builtin_add_overflow(total, value.cell, &total)) [[unlikely]]
      wraps += value.cell > 0 ? 1 : -1;
    seen = 1;
  }
  Value result(const AggregateCall& call, Arena& arena) const {
    if (wraps != 0) return call.fail(kOverflow.code, kOverflow.message, arena);
    return seen != 0 ? Value::ofInteger(total) : Value();
  }
};

struct RealSum {
  double total = 0;
  int64_t seen = 0;

  void add(const AggregateCall& /*call*/, Value value) {
    total += value.real();
    seen = 1;
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const {
    return seen != 0 ? Value::ofReal(total) : Value();
  }
};

template <class Sum>
struct Average {
  Sum sum;
  int64_t count = 0;

  void add(const AggregateCall& call, Value value) {
    sum.add(call, value);
    ++count;
  }
  Value result(const AggregateCall& call, Arena& arena) const {
    const Value total = sum.result(call, arena);
    if (!total.isValid()) return total;
    return std::is_same_v<Sum, RealSum> ? Value::ofReal(total.real() / static_cast<double>(count))
                                        : Value::ofInteger(total.cell / count);
  }
};

/// A value without padding, so that equal states have equal bytes.
struct Kept {
  Cell cell = 0;
  int64_t present = 0;

  Kept() = default;
  explicit Kept(Value value) : cell(value.cell), present(value.isValid() ? 1 : 0) {}
  Value value() const { return present != 0 ? Value::ofInteger(cell) : Value(); }

  template <int kSign>
  bool losesTo(Type type, Value other) const {
    return present == 0 || beats(type, other, Value::ofInteger(cell), kSign);
  }
};

template <int kSign>
struct Extreme {
  Kept best;

  void add(const AggregateCall& call, Value value) {
    if (best.losesTo<kSign>(call.type, value)) best = Kept(value);
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const { return best.value(); }
};

template <int kSign>
struct ExtremeBy {
  [[maybe_unused]] static constexpr bool kSeesNulls = true;
  Kept bestKey;
  Kept best;

  void add(const AggregateCall& call, Value value, Value key) {
    if (key.isNull() || !bestKey.losesTo<kSign>(call.inputs[1]->type, key)) return;
    bestKey = Kept(key);
    best = Kept(value);
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const { return best.value(); }
};

struct First {
  Kept first;

  void add(const AggregateCall& /*call*/, Value value) {
    if (first.present == 0) first = Kept(value);
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const { return first.value(); }
};

template <class Fold>
struct Where : Fold {
  void add(const AggregateCall& call, Value value, Value condition) {
    if (condition.isTrue()) Fold::add(call, value);
  }
};

/// COUNT(DISTINCT …) under another name.
class DistinctCount final : public Accumulator {
 public:
  DistinctCount(const AggregateCall& call, Host& host)
      : counting_{.accumulate = Folding<Count>::make, .inputs = {call.inputs[0]}, .argumentCount = 1, .distinct = true},
        count_(makeAccumulator(counting_, host)) {}
  static AccumulatorPtr make(const AggregateCall& call, Host& host) {
    return std::make_unique<DistinctCount>(call, host);
  }

  void add(const Vector* inputs, uint32_t begin, uint32_t end) override { count_->add(inputs, begin, end); }
  Value result(Arena& arena) override { return count_->result(arena); }
  void save() override { count_->save(); }
  void restore() override { count_->restore(); }
  void clear() override { count_->clear(); }

 private:
  AggregateCall counting_;
  AccumulatorPtr count_;
};

constexpr auto kAggregates = std::to_array<Function>({
    aggregate("count() -> bigint", "`COUNT(*)` counts rows, and `COUNT(A.*)` those of a pattern variable.",
              Folding<Count, 0>::make),
    aggregate("count(value: any) -> bigint", "With a value, it counts those that are not NULL.", Folding<Count>::make),
    aggregate("count_if(condition: boolean) -> bigint", "How often the condition is true.", Folding<CountTrue>::make),
    aggregate("approx_distinct(value: any, error?: double) -> bigint",
              "The exact number of distinct values, whatever error is allowed.", DistinctCount::make),
    aggregate("sum(value: bigint) -> bigint", "The sum.", Folding<IntegerSum>::make),
    aggregate("sum(value: double) -> double", "", Folding<RealSum>::make),
    aggregate("sum(value: interval) -> interval", "", Folding<IntegerSum>::make),
    aggregate("sum_if(value: bigint, condition: boolean) -> bigint", "The sum where the condition is true.",
              Folding<Where<IntegerSum>, 2>::make),
    aggregate("sum_if(value: double, condition: boolean) -> double", "", Folding<Where<RealSum>, 2>::make),
    aggregate("avg(value: double) -> double", "The arithmetic mean.", Folding<Average<RealSum>>::make),
    aggregate("avg(value: interval) -> interval", "", Folding<Average<IntegerSum>>::make),
    aggregate("avg_if(value: double, condition: boolean) -> double", "The mean where the condition is true.",
              Folding<Where<Average<RealSum>>, 2>::make),
    aggregate("min(value: T) -> T", "The smallest value.", Folding<Extreme<-1>>::make),
    aggregate("max(value: T) -> T", "The largest value.", Folding<Extreme<1>>::make),
    aggregate("bool_and(condition: boolean) -> boolean", "Whether all are true.", Folding<Extreme<-1>>::make),
    aggregate("bool_or(condition: boolean) -> boolean", "Whether any is true.", Folding<Extreme<1>>::make),
    aggregate("min_by(value: T, key: U) -> T", "The value in a row with the smallest key.",
              Folding<ExtremeBy<-1>, 2>::make, RowOrder::BreaksTies),
    aggregate("max_by(value: T, key: U) -> T", "The value in a row with the largest key.",
              Folding<ExtremeBy<1>, 2>::make, RowOrder::BreaksTies),
    aggregate("any_value(value: T) -> T", "One of the values that are not NULL.", Folding<First>::make,
              RowOrder::BreaksTies),
});

constexpr auto kAliases = std::to_array<Alias>({{"approx_count_distinct", "approx_distinct"},
                                                {"booland_agg", "bool_and"},
                                                {"boolor_agg", "bool_or"},
                                                {"arg_min", "min_by"},
                                                {"arg_max", "max_by"},
                                                {"arbitrary", "any_value"},
                                                {"countif", "count_if"},
                                                {"every", "bool_and"},
                                                {"logical_and", "bool_and"},
                                                {"logical_or", "bool_or"}});

}  // namespace

void addBasicAggregates(Registry& registry) { registry.add("Aggregates", kAggregates, kAliases); }

}  // namespace rowrex
