// Counts, sums and extremes.
#include "expr/aggregates/fold.h"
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

  /// `kSign` is 1 to look for the largest and -1 for the smallest.
  template <int kSign>
  bool losesTo(Type type, Value other) const {
    if (present == 0) return true;
    if (type == Kind::Double) {  // as in Trino, NaN is neither the smallest nor the largest
      const double real = value().real();
      return (kSign > 0 ? other.real() > real : other.real() < real) || real != real;
    }
    if (!type.isIndirect()) return kSign > 0 ? other.cell > cell : other.cell < cell;
    return compareValues(type, other, value()) * kSign > 0;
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

constexpr auto kAggregates = std::to_array<Function>({
    aggregate("count() -> bigint", "`COUNT(*)` counts rows, and `COUNT(A.*)` those of a pattern variable.",
              Folding<Count, 0>::make),
    aggregate("count(value: any) -> bigint", "With a value, it counts those that are not NULL.", Folding<Count>::make),
    aggregate("count_if(condition: boolean) -> bigint", "How often the condition is true.", Folding<CountTrue>::make),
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

}  // namespace

void addBasicAggregates(Registry& registry) {
  registry.add("Aggregates", kAggregates);
  registry.addAlias("arbitrary", "any_value");
  registry.addAlias("countif", "count_if");
  registry.addAlias("every", "bool_and");
  registry.addAlias("logical_and", "bool_and");
  registry.addAlias("logical_or", "bool_or");
}

}  // namespace rowrex
