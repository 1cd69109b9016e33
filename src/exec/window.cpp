// Window functions.
#include <algorithm>

#include "core/deadline.h"
#include "core/text.h"
#include "exec/frame_aggregate.h"
#include "exec/operators.h"
#include "expr/evaluate.h"
#include "match/window_pattern.h"

namespace rowrex {
namespace {

using Function = plan::WindowCall::Function;

/// The rows that LAG, FIRST_VALUE and their kin count: all, or with IGNORE NULLS those that have a value.
class CountedRows {
 public:
  CountedRows(const Column& values, bool ignoreNulls) {
    if (!ignoreNulls || !values.mayHaveNulls()) return;
    for (RowId row = 0; row <= values.size(); ++row) {
      before_.push_back(rows_.size());
      if (row < values.size() && values.states[row] == State::Valid) rows_.push_back(row);
    }
  }

  /// The n-th of a range, counted from 0; kNoRow if it has fewer.
  RowId nth(RowRange range, uint64_t n, bool fromEnd) const {
    const RowRange counted = before_.empty() ? range : RowRange{before_[range.begin], before_[range.end]};
    if (n >= counted.size()) return kNoRow;
    const RowId index = fromEnd ? counted.end - 1 - n : counted.begin + n;
    return before_.empty() ? index : rows_[index];
  }

 private:
  RowIds rows_;
  Buffer<uint32_t> before_;
};

/// Computes the calls of one window, over its rows in window order.
class WindowRunner {
 public:
  WindowRunner(const plan::Window& op, const Relation& ordered, std::span<const RowId> bounds,
               std::span<const RowRange> matches, RunContext& context)
      : op_(op), ordered_(ordered), bounds_(bounds), matches_(matches), context_(context) {}

  Column run(const plan::WindowCall& call) {
    context_.spend(ordered_.size());
    if (call.function == Function::Aggregate)
      return aggregateFrames(call.aggregate, ordered_, framesOf(call.frame), !op_.pattern, context_);
    // The third is a default, which must not fail for a row that does not need it.
    const std::vector<ColumnPtr> arguments = evaluate(
        Exprs(call.arguments.begin(), call.arguments.begin() + std::min<ptrdiff_t>(std::ssize(call.arguments), 2)),
        ordered_, context_);
    if (call.function == Function::Lag || call.function == Function::Lead) return shifted(call, arguments);
    if (call.function == Function::Ntile) return tiles(call, *arguments[0]);
    return call.function >= Function::FirstValue ? fromFrame(call, arguments) : ranks(call.function);
  }

 private:
  template <class T, class ValueAt>
  Buffer<T> forEachRow(ValueAt valueAt) const {
    Buffer<T> values(ordered_.size());
    for (size_t i = 0; i + 1 < bounds_.size(); ++i) {
      const RowRange partition{bounds_[i], bounds_[i + 1]};
      for (RowId row = partition.begin; row < partition.end; ++row) {
        Deadline::spend(1);
        values[row] = valueAt(row, partition);
      }
    }
    return values;
  }

  /// For each row, those that tie with it.
  const Buffer<RowRange>& peers() {
    if (!peers_.empty()) return peers_;
    Buffer<uint8_t> differs(ordered_.size(), 0);
    for (const plan::SortKey& key : op_.orderBy) {
      const ColumnPtr column = evaluate(*key.value, ordered_, context_);
      for (RowId row = 1; row < ordered_.size(); ++row) {
        Deadline::spend(1);
        const Value a = (*column)[row - 1];
        const Value b = (*column)[row];
        const bool same =
            a.state == b.state && (a.cell == b.cell || (!column->type.isIntegral() && !column->dictionary &&
                                                        compareValues(column->type, a, b) == 0));
        differs[row] |= same ? 0 : 1;
      }
    }
    RowRange tied;
    return peers_ = forEachRow<RowRange>([&](RowId row, RowRange partition) {
             if (row < tied.end) return tied;
             for (tied = {row, row + 1}; tied.end < partition.end && differs[tied.end] == 0;) ++tied.end;
             return tied;
           });
  }

  std::span<const RowRange> framesOf(plan::Frame frame) {
    if (op_.pattern) return matches_;
    const RowRange* tied = frame.withPeers ? peers().data() : nullptr;
    return frames_ = forEachRow<RowRange>([&](RowId row, RowRange partition) {
             const RowRange current = tied != nullptr ? tied[row] : RowRange{row, row + 1};
             const auto begin =
                 static_cast<RowId>(std::clamp<int64_t>(current.begin + frame.begin, partition.begin, partition.end));
             return RowRange{begin,
                             static_cast<RowId>(std::clamp<int64_t>(current.end + frame.end, begin, partition.end))};
           });
  }

  Column ranks(Function function) {
    if (function == Function::RowNumber)
      return integerColumn(
          forEachRow<int32_t>([](RowId row, RowRange partition) { return row - partition.begin + 1; }));
    const RowRange* tied = peers().data();
    if (function == Function::Rank)
      return integerColumn(
          forEachRow<int32_t>([&](RowId row, RowRange partition) { return tied[row].begin - partition.begin + 1; }));
    if (function == Function::DenseRank) {
      int32_t rank = 0;
      return integerColumn(forEachRow<int32_t>([&](RowId row, RowRange partition) {
        return rank = (row == partition.begin ? 0 : rank) + (tied[row].begin == row ? 1 : 0);
      }));
    }
    return {.type = Kind::Double,
            .wide = forEachRow<Cell>([&](RowId row, RowRange partition) {
              const double size = partition.size();
              const bool cumulative = function == Function::CumeDist;
              return Value::ofReal(cumulative ? (tied[row].end - partition.begin) / size
                                              : (tied[row].begin - partition.begin) / std::max(size - 1, 1.0))
                  .cell;
            })};
  }

  static uint64_t checkedCount(const plan::WindowCall& call, Value count, int64_t least) {
    if (count.integer() < least)
      runtimeError("invalid_argument",
                   concat("this function's count must be at least ", least, ", not ", count.integer()), call.span);
    return count.integer();
  }

  Column tiles(const plan::WindowCall& call, const Column& buckets) const {
    return {.type = Kind::Bigint,
            .narrow = forEachRow<int32_t>([&](RowId row, RowRange partition) -> int32_t {
              if (buckets[row].isNull()) return 0;
              const uint64_t count = checkedCount(call, buckets[row], 1);
              const uint64_t small = partition.size() / count;
              const uint64_t large = partition.size() % count;
              const uint64_t index = row - partition.begin;
              return static_cast<int32_t>(
                  1 + (index < large * (small + 1) ? index / (small + 1) : (index - large) / small));
            }),
            .states = buckets.states};
  }

  Column shifted(const plan::WindowCall& call, const std::vector<ColumnPtr>& arguments) const {
    const CountedRows counted(*arguments[0], call.ignoreNulls);
    const bool back = call.function == Function::Lag;
    RowIds defaulted;
    const RowIds rows = forEachRow<RowId>([&](RowId row, RowRange partition) {
      const Value offset = arguments.size() > 1 ? (*arguments[1])[row] : Value::ofInteger(1);
      if (offset.isNull()) return kNoRow;
      if (checkedCount(call, offset, 0) == 0) return row;
      const RowId found = counted.nth(back ? RowRange{partition.begin, row} : RowRange{row + 1, partition.end},
                                      offset.integer() - 1, back);
      if (found != kNoRow || call.arguments.size() < 3) return found;
      defaulted.push_back(row);
      return static_cast<RowId>(ordered_.size() + defaulted.size() - 1);
    });
    if (defaulted.empty()) return take(*arguments[0], rows);
    const Expr& fallback = *call.arguments[2];
    const ColumnPtr defaults =
        evaluate(fallback, ordered_.only(columnsOf(fallback)).select(share(std::move(defaulted))), context_);
    return take(concatenate(arguments[0]->type, std::array{arguments[0], defaults}), rows);
  }

  Column fromFrame(const plan::WindowCall& call, const std::vector<ColumnPtr>& arguments) {
    const CountedRows counted(*arguments[0], call.ignoreNulls);
    const auto frames = framesOf(call.frame);
    return take(*arguments[0], forEachRow<RowId>([&](RowId row, RowRange) {
      const Value n = arguments.size() > 1 ? (*arguments[1])[row] : Value::ofInteger(1);
      return n.isNull() ? kNoRow
                        : counted.nth(frames[row], checkedCount(call, n, 1) - 1, call.function == Function::LastValue);
    }));
  }

  const plan::Window& op_;
  const Relation& ordered_;
  std::span<const RowId> bounds_;
  std::span<const RowRange> matches_;
  RunContext& context_;
  Buffer<RowRange> peers_;
  Buffer<RowRange> frames_;
};

Selection inverseOf(const RowIds& order) {
  if (order.empty()) return nullptr;
  RowIds inverse(order.size());
  inTimedSlices(order.size(), [&](RowId begin, RowId end) {
    for (RowId place = begin; place < end; ++place) inverse[order[place]] = place;
  });
  return share(std::move(inverse));
}

}  // namespace

Relation runWindow(const plan::Window& op, Relation input, RunContext& context) {
  Segments partitions = arrange(input, op.partitionBy, op.orderBy, context);
  const Selection inputOrder = inverseOf(partitions.rows);
  const Relation ordered = input.arranged(partitions);
  WindowMatches matches{.measures = Relation(input.size())};
  if (op.pattern)
    matches = matchInWindow(op.pattern->clause, {op.pattern->rowsFollowing, op.pattern->seek}, ordered,
                            partitions.bounds, context);
  WindowRunner runner(op, ordered, partitions.bounds, matches.frames, context);
  for (const plan::WindowCall& call : op.calls) matches.measures.set(call.id, share(runner.run(call)));
  input.merge(matches.measures.select(inputOrder));
  return input;
}

}  // namespace rowrex
