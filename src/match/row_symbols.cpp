// Row conditions are computed for all rows before the search, into a mask with one bit for each variable. A row can
// satisfy several variables, so the DFA's alphabet is masks, not variables. With a few variables the mask is the
// symbol; with more, the masks that occur are numbered.
//
// The mask is itself an expression, `bit(bit(0, A's condition, 1), B's condition, 2)`, so the batch evaluator gives
// it SIMD, and turns all conditions on one text column into a single table look-up. If that
// column is all that they read, and it has few texts, even the look-up is spared: its codes are the symbols.
#include "match/row_symbols.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "expr/kernel.h"
#include "expr/logic.h"

namespace rowrex {
namespace {

constexpr uint32_t kMostDirectBits = 8;
constexpr uint32_t kMostCodes = 64;
constexpr uint32_t kStageBits = 32;
constexpr Cell kFailedBit = Cell{1} << 62;

Value withBitIfTrue(Value mask, Value condition, Value bit) {
  return Value::ofInteger(mask.cell | (condition.isFailed() ? bit.cell | kFailedBit : -condition.cell & bit.cell));
}

/// The mask of NULL is that of false, and NULL's cell is zero, so the states need no look.
bool withBitIfTrueKernel(const KernelCall& call) {
  const Cell* masks = call.arguments[0].cells;
  const Cell* conditions = call.arguments[1].cells;
  const Value bit = Value::ofInteger(call.arguments[2].cells[0]);
  Cell* __restrict cells = call.cells;
  for (size_t i = 0, count = call.count; i < count; ++i)
    cells[i] = withBitIfTrue(Value::ofInteger(masks[i]), Value::ofInteger(conditions[i]), bit).cell;
  if (call.states != nullptr) std::fill_n(call.states, call.count, State::Valid);
  return true;
}

int64_t bitOr(int64_t a, int64_t b) { return a | b; }

const Expr* maskOf(ExprBuilder& builder, std::span<const Expr* const> conditions) {
  const Body withBit{[](const Call& call) { return withBitIfTrue(call[0], call[1], call[2]); }, Body::Sees::Failures,
                     withBitIfTrueKernel};
  const Expr* none = builder.integer(0);
  std::map<std::pair<Expr::Reads, ColumnId>, const Expr*> byColumn;
  for (size_t i = 0; i < conditions.size(); ++i) {
    const Expr*& mask = byColumn.try_emplace({conditions[i]->reads, conditions[i]->column}, none).first->second;
    mask = builder.call("bit", withBit, Kind::Bigint, {mask, conditions[i], builder.integer(Cell{1} << i)}, {});
  }
  const Expr* mask = nullptr;
  for (const auto& [column, part] : byColumn)
    mask = mask != nullptr ? builder.call("|", strictBody<bitOr>(), Kind::Bigint, {mask, part}, {}) : part;
  return mask;
}

/// Null for each row from which the offset leaves the partition.
Buffer<State> reachOf(int32_t offset, std::span<const RowId> bounds) {
  Buffer<State> reach(bounds.back(), State::Valid);
  for (size_t i = 0; i + 1 < bounds.size(); ++i) {
    const uint32_t outside = std::min<uint32_t>(std::abs(offset), bounds[i + 1] - bounds[i]);
    std::fill_n(&reach[offset < 0 ? bounds[i] : bounds[i + 1] - outside], outside, State::Null);
  }
  return reach;
}

}  // namespace

RowSymbols::RowSymbols(const MatchClause& clause, RunContext& context)
    : clause_(clause), context_(context), builder_(context.host()) {
  Exprs conditions;
  for (const Condition& condition : clause.conditions) {
    bitOf_.push_back(condition.ofRow.empty() ? kNoBit : conditions.size());
    if (!condition.ofRow.empty()) conditions.push_back(makeAnd(builder_, condition.ofRow, {}));
  }
  masksAreSymbols_ = conditions.size() <= kMostDirectBits;
  if (masksAreSymbols_) cachedSymbols_ = 1U << conditions.size();
  allowed_.resize(cachedSymbols_ + 1);
  for (size_t first = 0; first < conditions.size(); first += kStageBits) {
    stages_.emplace_back(maskOf(
        builder_, std::span(conditions).subspan(first, std::min<size_t>(kStageBits, conditions.size() - first))));
  }
}

RowSymbols::RowSymbols(const MatchClause& clause, const Relation& input, std::span<const RowId> bounds,
                       RunContext& context)
    : RowSymbols(clause, context) {
  std::map<int32_t, Buffer<State>> reaches;
  const auto sourceOf = [&](ColumnId id) {
    const MatchValue& value = *std::ranges::find(clause.conditionValues, id, &MatchValue::id);
    const int32_t offset = value.navigation.physicalOffset;
    if (offset != 0 && !reaches.contains(offset)) reaches[offset] = reachOf(offset, bounds);
    return ColumnSource{input.column(value.column), offset, offset != 0 ? reaches[offset].data() : nullptr};
  };
  const Expr* mask = masksAreSymbols_ && !stages_.empty() ? stages_[0].mask : nullptr;
  if (mask != nullptr && mask->reads == Expr::Reads::OneColumn && takeCodes(sourceOf(mask->column))) return;
  readFrom(sourceOf, input.size());
  symbols_.resize(input.size());
  compute(symbols_);
  for (Stage& stage : stages_) stage.evaluator.reset();
  if (!masksAreSymbols_) cachedSymbols_ = std::min<uint32_t>(stages_.back().pairs.size(), kMostCached);
}

bool RowSymbols::takeCodes(const ColumnSource& source) {
  const Column& column = *source.column;
  // Each further symbol costs some transitions, which few rows do not repay.
  if (source.offset != 0 || !column.dictionary || column.dictionary->size() > std::min(kMostCodes, column.size() / 256))
    return false;
  Column texts{
      .type = column.type, .narrow = Buffer<int32_t>(column.dictionary->size()), .dictionary = column.dictionary};
  std::iota(texts.narrow.begin(), texts.narrow.end(), 0);
  if (!column.mayHaveNulls()) texts.narrow[0] = 1;
  texts.deriveStates();
  symbols_.resize(texts.size());
  readFrom([each = share(std::move(texts))](ColumnId) { return ColumnSource{each}; }, symbols_.size());
  compute(symbols_);
  if (std::exchange(anyFailed_, false)) return false;  // perhaps on a text that no row has
  codes_ = source.column;
  cachedSymbols_ = symbols_.size();
  allowed_.resize(cachedSymbols_ + 1);
  return true;
}

bool RowSymbols::markPartitionEnds(std::span<const RowId> bounds) {
  constexpr size_t kFewestPartitions = 64;
  constexpr size_t kMostMeanRows = 256;
  if (!masksAreSymbols_ || bounds.size() < kFewestPartitions || size() / bounds.size() > kMostMeanRows) return false;
  Column codes = codes_ ? *codes_ : Column();
  Symbol* symbols = codes_ ? reinterpret_cast<Symbol*>(codes.narrow.data()) : symbols_.data();
  firstEnding_ = cachedSymbols_;
  for (const RowId end : bounds.subspan(1)) symbols[end - 1] += firstEnding_;
  if (codes_) codes_ = share(std::move(codes));
  cachedSymbols_ *= 2;
  allowed_.resize(cachedSymbols_ + 1);
  return true;
}

void RowSymbols::readFrom(const BatchEvaluator::SourceOf& sourceOf, uint32_t expectedRows) {
  arena_.clear();
  for (Stage& stage : stages_) stage.evaluator.emplace(*stage.mask, sourceOf, expectedRows, arena_, context_);
}

void RowSymbols::compute(std::span<Symbol> all) {
  if (!masksAreSymbols_ || stages_.empty()) std::ranges::fill(all, 0);
  for (Stage& stage : stages_) {
    stage.evaluator->restart(all.size());
    stage.evaluator->forEachBatch([&, mark = arena_.mark()](RowId begin, uint32_t count, const Vector& masks) {
      Symbol* __restrict symbols = &all[begin];
      Cell merged = 0;
      if (masksAreSymbols_) {
        for (uint32_t i = 0; i < count; ++i) {
          merged |= masks.cells[i];
          symbols[i] = static_cast<Symbol>(masks.cells[i]);
        }
      } else {
        for (uint32_t i = 0; i < count; ++i) {
          merged |= masks.cells[i];
          const auto place =
              stage.pairs.insert(uint64_t{symbols[i]} << kStageBits | static_cast<uint32_t>(masks.cells[i])).first;
          symbols[i] = place - stage.pairs.begin();
        }
      }
      anyFailed_ = anyFailed_ || (merged & kFailedBit) != 0;
      arena_.rewind(mark);
    });
  }
}

bool RowSymbols::allows(Symbol symbol, VariableId variable) const {
  const uint32_t bit = bitOf_[variable];
  if (bit == kNoBit) return true;
  if (endsPartition(symbol)) symbol -= firstEnding_;
  uint64_t mask = codes_ ? symbols_[symbol] : symbol;
  for (size_t stage = stages_.size(); !masksAreSymbols_ && stage > bit / kStageBits; --stage) {
    mask = stages_[stage - 1].pairs.values()[symbol];
    symbol = mask >> kStageBits;
  }
  return (mask >> (bit % kStageBits) & 1) != 0;
}

const SetWord* RowSymbols::listPositions(Symbol symbol) {
  const ReverseAutomaton& reverse = clause_.pattern->reverse;
  Buffer<SetWord>& allowed = allowed_[std::min(symbol, cachedSymbols_)];
  context_.spend(clause_.variables.size());
  allowed.resize(reverse.setWords());
  std::ranges::fill(allowed, 0);
  for (size_t variable = 0; variable < clause_.variables.size(); ++variable) {
    if (allows(symbol, variable)) reverse.addPositions(variable, allowed.data());
  }
  return allowed.data();
}

}  // namespace rowrex
