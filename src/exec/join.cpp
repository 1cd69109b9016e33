// A hash join. The keys of both sides are numbered together, as GROUP BY would, and the right side is sorted by that
// number; a left row's partners are then one stretch of it. Without keys, all rows are one group.
#include <algorithm>

#include "core/deadline.h"
#include "exec/operators.h"
#include "expr/evaluate.h"
#include "expr/logic.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

struct Pairs {
  RowIds left;
  RowIds right;
};

/// Tests the residual condition on some thousand candidate pairs at a time, so that a selective join stays small.
class PairFilter {
 public:
  PairFilter(const plan::Join& op, const Relation& left, const Relation& right, RunContext& context)
      : builder_(context.host()),
        condition_(op.residual.empty() ? nullptr : makeAnd(builder_, op.residual, {})),
        left_(left.size()),
        right_(right.size()),
        context_(context) {
    if (condition_ == nullptr) return;
    for (const ColumnId id : columnsOf(*condition_)) {
      (left.has(id) ? left_ : right_).set(id, (left.has(id) ? left : right).column(id));
    }
  }

  void add(RowId leftRow, std::span<const RowId> rightRows) {
    constexpr size_t kBatch = 16384;
    for (const RowId rightRow : rightRows) {
      pairs_.left.push_back(leftRow);
      pairs_.right.push_back(rightRow);
    }
    if (pairs_.left.size() - accepted_ >= kBatch) flush();
  }

  Pairs finish() {
    flush();
    return std::move(pairs_);
  }

 private:
  void flush() {
    context_.spend(pairs_.left.size() - accepted_);
    if (condition_ != nullptr) {
      const auto takePending = [&](RowIds& rows) {
        RowIds pending;
        pending.append(std::span(rows).subspan(accepted_));
        rows.resize(accepted_);
        return share(std::move(pending));
      };
      const Selection leftRows = takePending(pairs_.left);
      const Selection rightRows = takePending(pairs_.right);
      Relation candidates = left_.select(leftRows);
      candidates.merge(right_.select(rightRows));
      const RowIds kept = rowsWhere(*condition_, candidates, context_);
      pairs_.left.append(pickRows(*leftRows, kept));
      pairs_.right.append(pickRows(*rightRows, kept));
    }
    accepted_ = pairs_.left.size();
    context_.limits().checkOutputRows(accepted_);
  }

  ExprBuilder builder_;
  const Expr* condition_;
  Relation left_;
  Relation right_;
  RunContext& context_;
  Pairs pairs_;
  size_t accepted_ = 0;
};

/// NULL and NaN equal nothing, not even themselves.
bool equalsItself(const Column& key, RowId row) {
  const Value value = key[row];
  return value.isValid() && (key.type != Kind::Double || value.real() == value.real());
}

/// One side's key, left NULL where that side's own conditions fail, so that they can guard it: `b <> 0 AND a / b = x`.
ColumnPtr keyOf(const Expr* key, const Exprs& residual, const Relation& side, RunContext& context) {
  ExprBuilder builder(context.host());
  for (const Expr* conjunct : residual) {
    if (key->op != Expr::Op::Call ||
        !std::ranges::all_of(columnsOf(*conjunct), [&](ColumnId id) { return side.has(id); }))
      continue;
    // A guard that fails itself is raised later, if its row finds a partner.
    const Expr* rulesOut = makeCall(builder, "try", {makeIsDistinct(builder, conjunct, builder.boolean(true), {})}, {});
    key = makeCase(builder, {rulesOut}, {builder.null(), key}, key->span);
  }
  return evaluate(*key, side, context);
}

Pairs findPairs(const plan::Join& op, const Relation& left, const Relation& right, RunContext& context) {
  std::vector<ColumnPtr> keys;
  for (size_t i = 0; i < op.leftKeys.size(); ++i) {
    keys.push_back(
        share(concatenate(op.leftKeys[i]->type, std::array{keyOf(op.rightKeys[i], op.residual, right, context),
                                                           keyOf(op.leftKeys[i], op.residual, left, context)})));
  }
  Groups groups = groupRows(keys, right.size() + left.size());
  std::vector<bool> joinable(groups.count());
  for (uint32_t group = 0; group < groups.count(); ++group) {
    Deadline::spend(keys.size());
    joinable[group] =
        std::ranges::all_of(keys, [&](const ColumnPtr& key) { return equalsItself(*key, groups.firstRows[group]); });
  }
  Buffer<uint32_t> leftGroups;
  leftGroups.append(std::span(groups.ofRow).subspan(right.size()));
  groups.ofRow.resize(right.size());
  Segments partners = segmentsOf(std::move(groups));
  if (partners.rows.empty()) partners.rows = allRows(right.size());
  const auto partnersOf = [&](uint32_t group) {
    Deadline::spend(1);
    return std::span(partners.rows)
        .subspan(partners.bounds[group], joinable[group] ? partners.bounds[group + 1] - partners.bounds[group] : 0);
  };

  if (op.residual.empty()) {  // refuse at once, not after filling the memory
    uint64_t total = 0;
    for (const uint32_t group : leftGroups) total += partnersOf(group).size();
    context.limits().checkOutputRows(total);
  }
  PairFilter filter(op, left, right, context);
  for (RowId row = 0; row < left.size(); ++row) filter.add(row, partnersOf(leftGroups[row]));
  return filter.finish();
}

/// Puts each left row that has no partner in its place.
Pairs withLoneLeftRows(const Pairs& pairs, uint32_t leftRows) {
  Pairs result;
  result.left.reserve(std::max<size_t>(pairs.left.size(), leftRows));
  result.right.reserve(std::max<size_t>(pairs.left.size(), leftRows));
  size_t next = 0;
  for (RowId row = 0; row < leftRows; ++row) {
    do {
      const bool paired = next < pairs.left.size() && pairs.left[next] == row;
      result.left.push_back(row);
      result.right.push_back(paired ? pairs.right[next++] : kNoRow);
    } while (next < pairs.left.size() && pairs.left[next] == row);
  }
  return result;
}

void addLoneRightRows(Pairs& pairs, uint32_t rightRows) {
  std::vector<bool> paired(rightRows);
  for (const RowId row : pairs.right) {
    if (row != kNoRow) paired[row] = true;
  }
  for (RowId row = 0; row < rightRows; ++row) {
    if (paired[row]) continue;
    pairs.left.push_back(kNoRow);
    pairs.right.push_back(row);
  }
}

}  // namespace

Relation runJoin(const plan::Join& op, Relation left, Relation right, RunContext& context) {
  left.erase(kSourceRow);
  right.erase(kSourceRow);
  Pairs pairs = findPairs(op, left, right, context);
  if (op.keepsLeft) pairs = withLoneLeftRows(pairs, left.size());
  if (op.keepsRight) addLoneRightRows(pairs, right.size());
  Relation output = left.select(share(std::move(pairs.left)));
  output.merge(right.select(share(std::move(pairs.right))));
  return output;
}

}  // namespace rowrex
