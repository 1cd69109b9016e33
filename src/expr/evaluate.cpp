#include "expr/evaluate.h"

#include <algorithm>

#include "core/grouping.h"
#include "expr/batch_evaluator.h"

namespace rowrex {
namespace {

void raiseAnyFailure(const Vector& vector, uint32_t count) {
  for (uint32_t row = 0; vector.hasFailures && row < count; ++row) vector[row].orRaise();
}

/// For callers that keep nothing which a batch points to.
template <class OnBatch>
void forEachBatch(const Expr& expr, const Relation& input, RunContext& context, OnBatch onBatch) {
  Arena arena;
  BatchEvaluator evaluator(expr, input, arena, context);
  evaluator.forEachBatch([&, mark = arena.mark()](RowId begin, uint32_t count, const Vector& vector) {
    raiseAnyFailure(vector, count);
    onBatch(begin, count, vector);
    arena.rewind(mark);
  });
}

Column evaluateEachRow(const Expr& expr, const Relation& input, RunContext& context) {
  ColumnBuilder builder(expr.type, input.size());
  forEachBatch(expr, input, context, [&](RowId, uint32_t count, const Vector& vector) {
    builder.append(vector.cells, vector.states, count);
  });
  return builder.finish();
}

}  // namespace

ColumnPtr evaluate(const Expr& expr, const Relation& input, RunContext& context) {
  if (expr.op == Expr::Op::Column) return input.column(expr.column);
  if (expr.type.isIndirect() && expr.reads != Expr::Reads::ManyColumns) {
    // Storing a text costs more than finding the rows that will have the same one.
    std::vector<ColumnPtr> keys;
    if (expr.reads == Expr::Reads::OneColumn) keys.push_back(input.column(expr.column));
    if (keys.empty() || keys[0]->dictionary) {
      Groups groups = groupRows(keys, input.size());
      const Relation distinct = input.only(columnsOf(expr)).select(share(std::move(groups.firstRows)));
      return share(take(evaluateEachRow(expr, distinct, context), groups.ofRow));
    }
  }
  return share(evaluateEachRow(expr, input, context));
}

std::vector<ColumnPtr> evaluate(const Exprs& exprs, const Relation& input, RunContext& context) {
  std::vector<ColumnPtr> columns;
  columns.reserve(exprs.size());
  for (const Expr* expr : exprs) columns.push_back(evaluate(*expr, input, context));
  return columns;
}

void evaluateInto(Relation& output, ColumnId id, const Expr& expr, const Relation& input, RunContext& context) {
  if (expr.op == Expr::Op::Column) return output.copy(id, input, expr.column);
  output.set(id, evaluate(expr, input, context));
}

RowIds rowsWhere(const Expr& condition, const Relation& input, RunContext& context) {
  RowIds rows(input.size());
  RowId* next = rows.data();
  forEachBatch(condition, input, context, [&](RowId begin, uint32_t count, const Vector& vector) {
    for (uint32_t i = 0; i < count; ++i) {
      *next = begin + i;
      next += vector.cells[i];
    }
  });
  rows.resize(next - rows.data());
  return rows;
}

VectorSet::VectorSet(const Exprs& exprs, const Relation& input, RunContext& context) {
  for (const Expr* expr : exprs) {
    if (expr->op == Expr::Op::Column && !input.column(expr->column)->isNarrow()) {
      const Column& column = *input.column(expr->column);
      vectors_.push_back({column.wide.data(), column.mayHaveNulls() ? column.states.data() : nullptr});
      continue;
    }
    Buffer<Cell>& cells = cells_.emplace_back(input.size());
    Buffer<State>& states = states_.emplace_back();
    BatchEvaluator(*expr, input, arena_, context).forEachBatch([&](RowId begin, uint32_t count, const Vector& vector) {
      raiseAnyFailure(vector, count);
      std::copy_n(vector.cells, count, &cells[begin]);
      if (vector.states == nullptr) return;
      if (states.empty()) states = Buffer<State>(input.size(), State::Valid);
      std::copy_n(vector.states, count, &states[begin]);
    });
    vectors_.push_back({cells.data(), states.data()});
  }
  input_ = input;  // keeps the columns that the vectors point into
}

}  // namespace rowrex
