#pragma once

#include <memory>

#include "core/sorting.h"
#include "expr/expr.h"

namespace rowrex {

/// An aggregate's running state. DEFINE, MEASURES, GROUP BY and windows all use this one interface.
class Accumulator {
 public:
  Accumulator() = default;
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  virtual ~Accumulator() = default;

  /// Takes in rows [begin, end) of the inputs. What they point to must last for as long as they count.
  virtual void add(const Vector* inputs, uint32_t begin, uint32_t end) = 0;
  /// May be a failure. What it points to may be in the arena.
  virtual Value result(Arena& arena) = 0;

  /// Pushes the state on a stack, from which `restore` pops it. Nothing is ever subtracted, so nothing drifts.
  virtual void save() = 0;
  virtual void restore() = 0;
  /// Forgets all rows and all saved states.
  virtual void clear() = 0;

  /// Appends cells that are equal only for equal states, or returns false if there is no short way to.
  virtual bool describeState(Buffer<Cell>& /*cells*/) const { return false; }

  /// Whether the state is small enough to keep one for every group at once, so that the rows need not be gathered.
  virtual bool takesGroups() const { return false; }
  virtual void resultsOfGroups(const Vector* /*inputs*/, const Groups& /*groups*/, ColumnBuilder& /*results*/) const {}
};

/// How an aggregate's result depends on the order of its rows.
enum class RowOrder : uint8_t { Irrelevant, BreaksTies, Matters };

struct AggregateCall;
using AccumulatorPtr = std::unique_ptr<Accumulator>;
using AccumulatorFactory = AccumulatorPtr (*)(const AggregateCall&, Host&);

/// A bound call of an aggregate.
struct AggregateCall {
  std::string_view name;
  AccumulatorFactory accumulate = nullptr;
  Type type;
  Span span;
  /// The arguments, then the keys of its ORDER BY, then its FILTER.
  Exprs inputs;
  size_t argumentCount = 0;
  std::vector<SortOrder> order;
  bool distinct = false;
  bool filtered = false;
  RowOrder rowOrder = RowOrder::Irrelevant;

  Value fail(const char* code, std::string message, Arena& arena) const {
    return Value::ofFailure(Error(Phase::Runtime, {code, std::move(message), span}), arena);
  }
};

/// With DISTINCT, ORDER BY and FILTER applied. The call must outlive it.
AccumulatorPtr makeAccumulator(const AggregateCall& call, Host& host);

}  // namespace rowrex
