// Joins, and the sorting of conditions into keys to hash on and the rest.
#include <algorithm>

#include "core/merge_sort.h"
#include "plan/expr_binder.h"

namespace rowrex {
namespace {

bool readsOnly(const Expr& expr, const std::vector<ColumnId>& side) {
  const auto isOnSide = [&](ColumnId id) { return std::ranges::binary_search(side, id); };
  return expr.reads != Expr::Reads::NoColumn && std::ranges::all_of(columnsOf(expr), isOnSide);
}

void addConjunct(plan::Join& join, const Expr* conjunct) {
  // Arrays that hold NULLs hash alike, but are not equal.
  for (size_t left = 0; left < 2 && conjunct->isCall("=") && conjunct->arguments[0]->type.kind() != Kind::Array;
       ++left) {
    const Expr* a = conjunct->arguments[left];
    const Expr* b = conjunct->arguments[1 - left];
    if (!readsOnly(*a, join.leftColumns) || !readsOnly(*b, join.rightColumns)) continue;
    join.leftKeys.push_back(a);
    return join.rightKeys.push_back(b);
  }
  join.residual.push_back(conjunct);
}

std::vector<ColumnId> idsOf(const Scope& scope) {
  std::vector<ColumnId> ids;
  ids.reserve(scope.fields.size());
  for (const Field& field : scope.fields) ids.push_back(field.id);
  mergeSort(ids);
  return ids;
}

/// Finds a USING column on one side, and hides it there.
const Expr* takeUsingColumn(Binder& binder, Scope& scope, const ast::Name& name) {
  const auto id = binder.findColumn(scope, {&name, 1});
  if (!id) binder.refuseUnknownColumn(scope, {&name, 1});
  for (const size_t place : scope.placesOf(name.folded)) scope.fields[place].hidden |= scope.fields[place].id == *id;
  return binder.read(*id, name.span);
}

}  // namespace

Bound bindJoin(Binder& binder, const ast::Join& join) {
  ExprBuilder& builder = binder.builder();
  Bound left = bindSource(binder, *join.left);
  Bound right = bindSource(binder, *join.right);
  plan::Join op{.keepsLeft = join.keepsLeft,
                .keepsRight = join.keepsRight,
                .leftColumns = idsOf(left.scope),
                .rightColumns = idsOf(right.scope)};

  Scope scope;
  std::vector<Computed> merged;
  for (const ast::Name& name : join.usingColumns) {
    const Expr* a = takeUsingColumn(binder, left.scope, name);
    const Expr* b = takeUsingColumn(binder, right.scope, name);
    addConjunct(op, makeComparison(builder, "=", a, b, name.span));
    const Expr* value = join.keepsRight ? makeCoalesce(builder, {a, b}, name.span) : a;
    scope.fields.push_back({name.text, name.folded, binder.columnFor(value, merged)});
  }
  for (const Scope* side : {&left.scope, &right.scope}) {
    scope.fields.insert(scope.fields.end(), side->fields.begin(), side->fields.end());
    scope.openTables.insert(scope.openTables.end(), side->openTables.begin(), side->openTables.end());
  }
  if (join.on) {
    for (const Expr* conjunct : conjunctsOf(*ExprBinder(binder, scope, "ON").bindCondition(*join.on)))
      addConjunct(op, conjunct);
  }
  return {binder.project(binder.add(std::move(op), {left.node, right.node}), std::move(merged)), std::move(scope)};
}

plan::Node* addFilter(Binder& binder, plan::Node* input, const Expr* condition) {
  auto* join = std::get_if<plan::Join>(&input->op);
  if (join == nullptr) return binder.add(plan::Filter{condition}, {input});
  // The conjuncts of one side stay together, so that one can guard another, as in `x <> 0 AND 1 / x > 2`.
  Exprs left;
  Exprs right;
  Exprs above;
  for (const Expr* conjunct : conjunctsOf(*condition)) {
    if (!join->keepsRight && readsOnly(*conjunct, join->leftColumns)) {
      left.push_back(conjunct);
    } else if (!join->keepsLeft && readsOnly(*conjunct, join->rightColumns)) {
      right.push_back(conjunct);
    } else if (!join->keepsLeft && !join->keepsRight) {
      addConjunct(*join, conjunct);
    } else {
      above.push_back(conjunct);
    }
  }
  ExprBuilder& builder = binder.builder();
  if (!left.empty()) input->inputs[0] = addFilter(binder, input->inputs[0], makeAnd(builder, left, condition->span));
  if (!right.empty()) input->inputs[1] = addFilter(binder, input->inputs[1], makeAnd(builder, right, condition->span));
  return above.empty() ? input : binder.add(plan::Filter{makeAnd(builder, above, condition->span)}, {input});
}

}  // namespace rowrex
