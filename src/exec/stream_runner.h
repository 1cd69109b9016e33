#pragma once

#include "exec/reorder_buffer.h"
#include "exec/stream_clock.h"
#include "match/stream/stream_matcher.h"
#include "plan/stream_plan.h"

namespace rowrex {

struct StreamOptions {
  /// In the first sort key's own unit, or in milliseconds for a time.
  std::optional<double> allowedLateness;
  uint64_t bufferedRows = 20'000'000;
  /// Gets the late rows of a push. Without it, one is an error.
  std::function<void(std::span<const RowId>)> onLate;
};

/// Runs one plan over a stream. Each step gives the output rows, if any, that it has settled, or else fails and leaves
/// the stream as it was.
class StreamRunner {
 public:
  StreamRunner(const plan::Query& query, const StreamOptions& options, RunContext& context);

  const plan::Scan& scan() const { return *plan_.scan; }

  /// The rows have the scan's columns.
  std::optional<Relation> push(Relation rows);
  std::optional<Relation> advanceTo(const ColumnPtr& time);
  std::optional<Relation> end();

  /// Goes on from where the same query, bound to other columns or types, has got to. `convert` gives this scan's
  /// columns for rows with the other's.
  void continueFrom(StreamRunner& old, const std::function<Relation(const Relation&)>& convert);

 private:
  template <class Step>
  std::optional<Relation> transact(bool ends, Step step);
  Relation apply(std::span<const plan::Node* const> operators, Relation rows, bool filters = true) const;
  /// Runs the operators before the clause, and adds the sort keys.
  Relation prepare(Relation rows, bool filters) const;
  void admit(const Relation& rows);
  /// Hands the waiting rows whose time has come to the matcher.
  void release(bool all);
  void noteLate(const Relation& rows, std::span<const RowId> late, bool byClock);

  StreamPlan plan_;
  const StreamOptions& options_;
  RunContext& context_;
  /// The clause's sort keys, as columns.
  std::vector<Computed> sortKeys_;
  StreamLayout layout_;
  StreamClock clock_;
  ReorderBuffer waiting_;
  std::optional<StreamMatcher> matcher_;

  Buffer<Tick> ticks_;
  /// Of the current push.
  RowIds late_;
};

}  // namespace rowrex
