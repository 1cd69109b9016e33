// Runs a plan bottom up, each operator on its whole input. The small operators are here.
#include "exec/execute.h"

#include <algorithm>

#include "exec/operators.h"
#include "expr/evaluate.h"

namespace rowrex {
namespace {

class Executor {
 public:
  explicit Executor(RunContext& context) : context_(context) {}

  Relation run(const plan::Node& node) {
    return std::visit([&](const auto& op) { return apply(op, node.inputs); }, node.op);
  }

  std::optional<Matches> takeMatches() { return std::exchange(matches_, std::nullopt); }

 private:
  using Inputs = std::span<plan::Node* const>;

  static Relation apply(const plan::Scan& op, Inputs /*inputs*/) {
    Relation result(op.rows);
    result.set(kSourceRow, nullptr);
    for (const plan::Scan::Read& read : op.columns) result.set(read.id, read.column);
    return result;
  }

  Relation apply(const plan::Union& op, Inputs inputs) {
    std::vector<std::vector<ColumnPtr>> pieces(op.ids.size());
    uint64_t rows = 0;
    for (size_t part = 0; part < op.parts.size(); ++part) {
      const Relation input = inputs.empty() ? Relation(1) : run(*inputs[part]);
      context_.limits().checkOutputRows(rows += input.size());
      for (size_t i = 0; i < pieces.size(); ++i) pieces[i].push_back(evaluate(*op.parts[part][i], input, context_));
    }
    Relation result(rows);
    for (size_t i = 0; i < pieces.size(); ++i)
      result.set(op.ids[i], share(concatenate(op.parts[0][i]->type, pieces[i])));
    return result;
  }

  Relation apply(const plan::Filter& op, Inputs inputs) { return runFilter(op, run(*inputs[0]), context_); }

  Relation apply(const plan::Project& op, Inputs inputs) { return runProject(op, run(*inputs[0]), context_); }

  Relation apply(const plan::Recognize& op, Inputs inputs) {
    Relation input = run(*inputs[0]);
    return runRecognize(op, std::move(input), matches_.emplace(), context_);
  }

  Relation apply(const plan::Aggregate& op, Inputs inputs) { return runAggregate(op, run(*inputs[0]), context_); }

  Relation apply(const plan::Distinct& op, Inputs inputs) {
    Relation input = run(*inputs[0]);
    input.erase(kSourceRow);
    return input.select(share(groupRows(evaluate(op.keys, input, context_), input.size()).firstRows));
  }

  Relation apply(const plan::Window& op, Inputs inputs) { return runWindow(op, run(*inputs[0]), context_); }

  Relation apply(const plan::Join& op, Inputs inputs) {
    Relation left = run(*inputs[0]);
    return runJoin(op, std::move(left), run(*inputs[1]), context_);
  }

  Relation apply(const plan::Sort& op, Inputs inputs) {
    const Relation input = run(*inputs[0]);
    Segments sorted = arrange(input, {}, op.keys, context_);
    return input.arranged(sorted);
  }

  Relation apply(const plan::Limit& op, Inputs inputs) {
    const Relation input = run(*inputs[0]);
    const auto begin = static_cast<RowId>(std::min<uint64_t>(op.offset, input.size()));
    RowIds rows = allRows(std::min<uint64_t>(op.count, input.size() - begin));
    for (RowId& row : rows) row += begin;
    return input.select(share(std::move(rows)));
  }

  RunContext& context_;
  std::optional<Matches> matches_;
};

void runSubqueries(const plan::Query& query, RunContext& context) {
  for (const plan::Subquery& subquery : query.subqueries) {
    const Relation rows = Executor(context).run(*subquery.root);
    subquery.result->fill(rows.size(), subquery.value != nullptr ? evaluate(*subquery.value, rows, context) : nullptr);
  }
}

}  // namespace

Relation runFilter(const plan::Filter& op, Relation input, RunContext& context) {
  RowIds rows = rowsWhere(*op.condition, input, context);
  return rows.size() == input.size() ? std::move(input) : input.select(share(std::move(rows)));
}

Relation runProject(const plan::Project& op, Relation input, RunContext& context) {
  for (const Computed& column : op.columns) input.set(column.id, evaluate(*column.value, input, context));
  return input;
}

Segments arrange(const Relation& input, const Exprs& partitionBy, std::span<const plan::SortKey> orderBy,
                 RunContext& context) {
  Segments segments = partitionRows(evaluate(partitionBy, input, context), input.size());
  context.spend(input.size());
  std::vector<SortColumn> keys;
  for (const plan::SortKey& key : orderBy) keys.push_back({evaluate(*key.value, input, context), key.order});
  sortSegments(segments, keys, context);
  return segments;
}

Relation executePart(const plan::Query& query, const plan::Node& node, RunContext& context) {
  runSubqueries(query, context);
  return Executor(context).run(node);
}

QueryResult execute(const plan::Query& query, RunContext& context) {
  runSubqueries(query, context);
  Executor executor(context);
  const Relation output = executor.run(*query.root);
  context.limits().checkOutputRows(output.size());
  QueryResult result{.rows = output.size(), .warnings = query.warnings, .matches = executor.takeMatches()};
  for (const plan::OutputColumn& column : query.columns) {
    context.spend(output.size());
    result.columns.push_back({column.name, column.type, output.column(column.id)});
  }
  return result;
}

}  // namespace rowrex
