// Every operator runs over a whole batch before the next one starts, so its loop is tight enough for SIMD and the batch
// stays in the processor's cache. All branches of a CASE are computed; a failure in one that is not taken is dropped.
//
// A part of the expression that reads a single text column, such as `page LIKE '/item/%'`, is computed once for each
// distinct text, and then costs one table look-up a row.
#include "expr/batch_evaluator.h"

#include <algorithm>

#include "core/lanes.h"

namespace rowrex {
namespace {

constexpr size_t kBatchRows = 512;
/// Bounds the registers of a very large expression.
constexpr size_t kMaxCells = size_t{1} << 20;

/// The states of rows that are all valid or NULL can be merged bitwise.
void addNulls(State* __restrict states, const State* more, size_t count) {
  for (size_t i = 0; i < count; ++i)
    states[i] = static_cast<State>(static_cast<uint8_t>(states[i]) | static_cast<uint8_t>(more[i]));
}

bool allValid(const State* states, size_t count) {
  uint8_t merged = 0;
  for (size_t i = 0; i < count; ++i) merged |= static_cast<uint8_t>(states[i]);
  return merged == 0;
}

template <class T>
void zeroNulls(T* __restrict cells, const State* states, size_t count) {
  constexpr uint32_t kStride = 32;  // NULLs are usually rare
  size_t begin = 0;
  for (; begin + kStride <= count; begin += kStride) {
    uint32_t nulls = lanesNotZero(states + begin) | lanesNotZero(states + begin + kLanes) << kLanes;
    for (; nulls != 0; nulls &= nulls - 1) cells[begin + std::countr_zero(nulls)] = 0;
  }
  for (size_t i = begin; i < count; ++i) cells[i] &= static_cast<T>(states[i]) - 1;
}

/// The rows of a batch whose shifted rows exist.
struct Overlap {
  Overlap(const ColumnSource& source, RowId begin, uint32_t batch) {
    const int64_t first = int64_t{begin} + source.offset;
    skipped = std::clamp<int64_t>(-first, 0, batch);
    count = std::clamp<int64_t>(source.column->size() - (first + skipped), 0, batch - skipped);
    row = count > 0 ? first + skipped : 0;
  }

  uint32_t skipped;
  uint32_t count;
  RowId row;
};

bool reachesAll(const ColumnSource& source, RowId begin, uint32_t count) {
  return source.reach == nullptr || allValid(source.reach + begin, count);
}

}  // namespace

BatchEvaluator::BatchEvaluator(const Expr& expr, const SourceOf& sourceOf, uint32_t rows, Arena& arena,
                               RunContext& context)
    : rows_(rows),
      schedule_(expr,
                [&](const Expr& call) {
                  if (call.reads != Expr::Reads::OneColumn) return call.reads == Expr::Reads::NoColumn;
                  const ColumnPtr column = sourceOf(call.column).column;
                  return column->dictionary && column->dictionary->size() <= rows + 1;
                }),
      batchSize_(std::clamp<size_t>(std::min<size_t>(rows, kMaxCells / schedule_.nodes.size()), 1, kBatchRows)),
      arena_(arena),
      context_(context),
      registers_(schedule_.nodes.size()),
      cells_(registers_.size() * batchSize_),
      states_(cells_.size()) {
  for (size_t i = 0; i < registers_.size(); ++i) {
    Register& target = registers_[i];
    target.cells = &cells_[i * batchSize_];
    target.states = &states_[i * batchSize_];
    const Schedule::Node& node = schedule_.nodes[i];
    if (!node.isLeaf) continue;
    if (node.expr->reads == Expr::Reads::NoColumn) {
      fill(target, *node.expr);
      continue;
    }
    target.source = sourceOf(node.expr->column);
    if (node.expr->op == Expr::Op::Call) tabulate(target, *node.expr);
  }
}

BatchEvaluator::BatchEvaluator(const Expr& expr, const Relation& input, Arena& arena, RunContext& context)
    : BatchEvaluator(expr, [&](ColumnId id) { return ColumnSource{input.column(id)}; }, input.size(), arena, context) {}

void BatchEvaluator::restart(uint32_t rows) {
  rows_ = rows;
  for (size_t i = 0; i < registers_.size(); ++i) {
    Register& target = registers_[i];
    if (!target.cellOfCode.empty() && target.cellOfCode.size() < target.source.column->dictionary->size())
      tabulate(target, *schedule_.nodes[i].expr);
  }
}

void BatchEvaluator::fill(Register& target, const Expr& expr) {
  const Value value = expr.isConstant() ? expr.constant : RowEvaluator(expr, nullptr, arena_, context_.host()).run();
  std::fill_n(target.cells, batchSize_, value.cell);
  std::fill_n(target.states, batchSize_, value.state);
  target.vector = {target.cells, value.isValid() ? nullptr : target.states, value.isFailed()};
}

void BatchEvaluator::tabulate(Register& target, const Expr& expr) {
  const Column& column = *target.source.column;
  Value text;
  RowEvaluator evaluator(expr, [&](ColumnId) { return &text; }, arena_, context_.host());
  for (size_t code = target.cellOfCode.size(); code < column.dictionary->size(); ++code) {
    context_.spend(expr.size);
    text = (*column.dictionary)[code];
    const bool occurs = code != 0 || column.mayHaveNulls() || target.source.reach != nullptr;
    const Value value = occurs ? evaluator.run() : Value::ofInteger(0);
    target.cellOfCode.push_back(value.cell);
    target.stateOfCode.push_back(value.state);
    target.anyCodeInvalid = target.anyCodeInvalid || !value.isValid();
    target.anyCodeFailed = target.anyCodeFailed || value.isFailed();
  }
}

const Vector& BatchEvaluator::run(RowId begin, uint32_t count) {
  context_.spend(uint64_t{count} * registers_.size());
  for (size_t i = 0; i < registers_.size(); ++i) {
    Register& target = registers_[i];
    const Schedule::Node& node = schedule_.nodes[i];
    if (!node.isLeaf) {
      arguments_.clear();
      for (const uint32_t argument : node.arguments) arguments_.push_back(registers_[argument].vector);
      if (!runKernel(node, target, count)) runRows(node, target, count);
    } else if (!target.cellOfCode.empty()) {
      lookUp(target, begin, count);
    } else if (target.source.column) {
      load(target, begin, count);
    }
  }
  return registers_.back().vector;
}

void BatchEvaluator::load(Register& target, RowId begin, uint32_t count) const {
  const ColumnSource& source = target.source;
  const Column& column = *source.column;
  const Overlap overlap(source, begin, count);
  const State* states = column.mayHaveNulls() ? &column.states[overlap.row] : nullptr;
  if (reachesAll(source, begin, count)) {
    if (column.isNarrow()) column.widen(overlap.row, count, target.cells);
    target.vector = {column.isNarrow() ? target.cells : &column.wide[overlap.row],
                     states != nullptr && !allValid(states, count) ? states : nullptr};
    return;
  }
  column.widen(overlap.row, overlap.count, target.cells + overlap.skipped);
  std::copy_n(source.reach + begin, count, target.states);
  if (states != nullptr) addNulls(target.states + overlap.skipped, states, overlap.count);
  zeroNulls(target.cells, target.states, count);
  target.vector = {target.cells, target.states};
}

void BatchEvaluator::lookUp(Register& target, RowId begin, uint32_t count) {
  const ColumnSource& source = target.source;
  const Overlap overlap(source, begin, count);
  const int32_t* codes = &source.column->narrow[overlap.row];
  if (!reachesAll(source, begin, count)) {
    codes_.resize(count);
    std::copy_n(codes, overlap.count, codes_.data() + overlap.skipped);
    zeroNulls(codes_.data(), source.reach + begin, count);
    codes = codes_.data();
  }
  std::transform(codes, codes + count, target.cells,
                 [table = target.cellOfCode.data()](int32_t code) { return table[code]; });
  target.vector = {target.cells};
  if (!target.anyCodeInvalid) return;
  std::transform(codes, codes + count, target.states,
                 [table = target.stateOfCode.data()](int32_t code) { return table[code]; });
  if (!allValid(target.states, count)) target.vector = {target.cells, target.states, target.anyCodeFailed};
}

bool BatchEvaluator::runKernel(const Schedule::Node& node, Register& target, uint32_t count) {
  const Body& body = node.expr->body;
  if (body.kernel == nullptr || std::ranges::any_of(arguments_, &Vector::hasFailures)) return false;
  const bool anyNulls =
      std::ranges::any_of(arguments_, [](const Vector& argument) { return argument.states != nullptr; });
  State* states = anyNulls ? target.states : nullptr;
  if (!body.kernel({arguments_.data(), count, target.cells, states})) return false;
  if (anyNulls && body.sees == Body::Sees::Values) {
    std::fill_n(states, count, State::Valid);
    for (const Vector& argument : arguments_) {
      if (argument.states != nullptr) addNulls(states, argument.states, count);
    }
    zeroNulls(target.cells, states, count);
  }
  target.vector = {target.cells, anyNulls && !allValid(states, count) ? states : nullptr};
  return true;
}

void BatchEvaluator::runRows(const Schedule::Node& node, Register& target, uint32_t count) {
  std::vector<Value> values(arguments_.size());
  std::vector<const Value*> places;
  places.reserve(values.size());
  for (const Value& value : values) places.push_back(&value);
  const Call call{*node.expr, places.data(), arena_, context_.host()};
  bool anyFailed = false;
  for (uint32_t row = 0; row < count; ++row) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = arguments_[i][row];
    const Value result = invoke(call);
    target.cells[row] = result.cell;
    target.states[row] = result.state;
    anyFailed = anyFailed || result.isFailed();
  }
  context_.spend(uint64_t{count} * 8);
  target.vector = {target.cells, allValid(target.states, count) ? nullptr : target.states, anyFailed};
}

}  // namespace rowrex
