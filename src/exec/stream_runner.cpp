// A pushed row passes the operators before the clause, the clock, perhaps the reorder buffer, the matcher, and the
// operators after it.
#include "exec/stream_runner.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/text.h"
#include "exec/operators.h"
#include "expr/evaluate.h"
#include "match/stream/order.h"

namespace rowrex {
namespace {

std::span<const plan::SortKey> orderOf(const StreamPlan& plan) {
  return plan.recognize != nullptr ? plan.recognize->orderBy : std::span<const plan::SortKey>();
}

std::vector<Computed> sortKeysOf(const StreamPlan& plan) {
  std::vector<Computed> keys;
  for (const plan::SortKey& key : orderOf(plan)) {
    const auto unused = static_cast<ColumnId>(UINT32_MAX - keys.size());
    keys.push_back({key.value->op == Expr::Op::Column ? key.value->column : unused, key.value});
  }
  return keys;
}

StreamLayout layoutOf(const StreamPlan& plan, std::span<const Computed> sortKeys) {
  StreamLayout layout{.isOrdered = !sortKeys.empty()};
  if (plan.recognize == nullptr) return layout;
  for (const plan::Scan::Read& read : plan.scan->columns) layout.columns.push_back({read.id, read.column->type});
  for (const plan::Node* node : plan.before) {
    const auto* project = std::get_if<plan::Project>(&node->op);
    for (const Computed& column : project != nullptr ? project->columns : std::span<const Computed>())
      layout.columns.push_back({column.id, column.value->type});
  }
  for (const Expr* key : plan.recognize->partitionBy) layout.partitionBy.push_back(key->column);
  for (size_t i = 0; i < sortKeys.size(); ++i) {
    const auto [id, value] = sortKeys[i];
    if (value->op != Expr::Op::Column) layout.columns.push_back({id, value->type});
    if (i > 0 || !Timeline::suits(value->type)) layout.tieBreakers.push_back({id, orderOf(plan)[i].order});
  }
  return layout;
}

bool boundsSortKey(const StreamPlan& plan) {
  const std::optional<Within>& within = plan.recognize->clause.within;
  return within && within->isSorted;
}

StreamClock clockOf(const StreamPlan& plan, const StreamOptions& options) {
  if (orderOf(plan).empty()) {
    if (options.allowedLateness) inputError("invalid_option", "`allowedLateness` needs a pattern with an ORDER BY");
    return {Kind::Null, {}, std::nullopt, false};
  }
  const plan::SortKey& key = orderOf(plan)[0];
  return {key.value->type, key.order, options.allowedLateness, boundsSortKey(plan)};
}

/// Partitions and ticks are kept by the bits of their keys.
void checkSameBits(const Expr& old, const Expr& key) {
  if (old.type == key.type || old.type == Kind::Null || (old.type.isTime() && key.type.isTime())) return;
  inputError("mixed_types",
             concat("a key of the pattern changes its type from ", old.type.name(), " to ", key.type.name()),
             "give the types of its columns with the `types` option");
}

}  // namespace

StreamRunner::StreamRunner(const plan::Query& query, const StreamOptions& options, RunContext& context)
    : plan_(query),
      options_(options),
      context_(context),
      sortKeys_(sortKeysOf(plan_)),
      layout_(layoutOf(plan_, sortKeys_)),
      clock_(clockOf(plan_, options)),
      waiting_(layout_.columns) {
  if (plan_.recognize != nullptr) matcher_.emplace(plan_.recognize->clause, layout_, context);
}

Relation StreamRunner::apply(std::span<const plan::Node* const> operators, Relation rows, bool filters) const {
  for (const plan::Node* node : operators) {
    if (const auto* project = std::get_if<plan::Project>(&node->op)) {
      rows = runProject(*project, std::move(rows), context_);
    } else if (filters) {
      rows = runFilter(std::get<plan::Filter>(node->op), std::move(rows), context_);
    }
  }
  return rows;
}

Relation StreamRunner::prepare(Relation rows, bool filters) const {
  rows = apply(plan_.before, std::move(rows), filters);
  for (const auto [id, value] : sortKeys_) {
    if (value->op != Expr::Op::Column) rows.set(id, evaluate(*value, rows, context_));
  }
  return rows;
}

template <class Step>
std::optional<Relation> StreamRunner::transact(bool ends, Step step) {
  if (!matcher_) return std::nullopt;
  {
    const Deadline none;  // compacting cannot be taken back
    matcher_->tidy(clock_.runs());
    waiting_.tidy();
  }
  const StreamClock clock = clock_;
  late_.clear();
  try {
    step();
    release(ends);
    std::optional<Relation> output = matcher_->match(ends ? clock_.finalTime() : clock_.time(), ends);
    if (output) output = apply(plan_.after, std::move(*output));
    if (matcher_->held() + waiting_.size() > options_.bufferedRows && !ends) {
      limitError("stream_buffer_full",
                 concat("the stream would have to hold more than ", options_.bufferedRows, " rows"), {},
                 "bound the pattern with WITHIN, or raise `limits.bufferedRows`");
    }
    std::ranges::sort(late_);
    if (!late_.empty()) options_.onLate(late_);
    matcher_->commit();
    waiting_.commit();
    return output;
  } catch (...) {
    matcher_->rollBack();
    waiting_.rollBack();
    clock_ = clock;
    throw;
  }
}

std::optional<Relation> StreamRunner::push(Relation rows) {
  rows.set(kSourceRow, nullptr);
  rows = prepare(std::move(rows), true);
  if (!matcher_) return rows;
  return transact(false, [&] { admit(rows); });
}

std::optional<Relation> StreamRunner::advanceTo(const ColumnPtr& time) {
  if (sortKeys_.empty()) inputError("invalid_argument", "`advanceTo` needs a pattern with an ORDER BY");
  return transact(false, [&] { clock_.advanceTo(time, context_.host()); });
}

std::optional<Relation> StreamRunner::end() {
  return transact(true, [] {});
}

void StreamRunner::admit(const Relation& rows) {
  if (sortKeys_.empty()) {
    matcher_->add(rows, Buffer<Tick>(rows.size(), 0));
    return;
  }
  const ColumnPtr keys = rows.column(sortKeys_[0].id);
  const RowIds late = clock_.read(*keys, ticks_);
  noteLate(rows, late, true);
  if (late.empty() && !keys->mayHaveNulls() && !options_.allowedLateness)
    return noteLate(rows, matcher_->add(rows, ticks_), false);

  // A row whose key is NULL and sorts last has to wait for the end, unless WITHIN leaves it no part to play.
  const bool dropsTrailing = boundsSortKey(plan_) && matcher_->ignoresTrailingRows();
  const auto pass = [&](bool waits) {
    RowIds picked;
    Buffer<Tick> ticks;
    for (const RowId row : allRowsBut(rows.size(), late)) {
      const bool isTrailing = ticks_[row] == kAfterAll;
      if (waits != (isTrailing || options_.allowedLateness) || (isTrailing && dropsTrailing)) continue;
      picked.push_back(row);
      ticks.push_back(ticks_[row]);
    }
    const Relation part = rows.select(share(std::move(picked)));
    waits ? waiting_.add(part, ticks) : noteLate(part, matcher_->add(part, ticks), false);
  };
  pass(true);
  if (!options_.allowedLateness) pass(false);
}

void StreamRunner::release(bool all) {
  // Under further sort keys, a row that ties with the time may yet be overtaken.
  const bool keepsTies = !all && !layout_.tieBreakers.empty();
  const Tick time = all ? kAfterAll : clock_.time();
  if (!waiting_.hasRowsUpTo(time) || (keepsTies && time == kBeforeAll)) return;
  Relation rows = waiting_.release(keepsTies ? time - 1 : time, ticks_);
  if (!layout_.tieBreakers.empty()) {
    Segments sorted = arrange(rows, {}, orderOf(plan_), context_);
    rows = rows.arranged(sorted);
  }
  matcher_->add(rows, ticks_);  // none is late, since the clock let them all in
}

void StreamRunner::noteLate(const Relation& rows, std::span<const RowId> late, bool byClock) {
  if (late.empty()) return;
  const Selection source = rows.sourceRows();
  for (const RowId row : late) late_.push_back(source ? (*source)[row] : row);
  if (options_.onLate) return;
  const Column& keys = *rows.column(sortKeys_[0].id);
  inputError("late_row",
             concat("the row at index ", late_[0], ", whose sort key is ", formatValue(keys.type, keys[late[0]]),
                    ", is late: ",
                    byClock ? "the stream's time has passed it" : "it comes before a row that the stream has taken"),
             "push rows in order, allow for some disorder with `allowedLateness`, or take such rows with `onLate`");
}

void StreamRunner::continueFrom(StreamRunner& old, const std::function<Relation(const Relation&)>& convert) {
  if (!matcher_) return;
  const Deadline none;  // this compacts the old one, which cannot be taken back
  for (size_t i = 0; i < layout_.partitionBy.size(); ++i)
    checkSameBits(*old.plan_.recognize->partitionBy[i], *plan_.recognize->partitionBy[i]);
  if (!sortKeys_.empty()) checkSameBits(*old.sortKeys_[0].value, *sortKeys_[0].value);
  clock_.continueFrom(old.clock_, context_.host());
  matcher_->adopt(*old.matcher_, prepare(convert(old.matcher_->rowsToHandOver()), false));
  waiting_.adopt(old.waiting_, prepare(convert(old.waiting_.rowsToHandOver()), false));
}

}  // namespace rowrex
