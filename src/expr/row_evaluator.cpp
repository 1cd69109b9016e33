#include "expr/row_evaluator.h"

namespace rowrex {

Schedule::Schedule(const Expr& root, const std::function<bool(const Expr&)>& cutAt) {
  ankerl::unordered_dense::map<const Expr*, uint32_t> placed;
  ankerl::unordered_dense::map<ColumnId, const Expr*> columns;
  const auto visit = [&](const auto& self, const Expr* expr) -> uint32_t {
    if (expr->op == Expr::Op::Column) expr = columns.try_emplace(expr->column, expr).first->second;
    if (const auto known = placed.find(expr); known != placed.end()) return known->second;
    Node node{.expr = expr, .isLeaf = expr->op != Expr::Op::Call || (cutAt && cutAt(*expr))};
    if (!node.isLeaf) {
      for (const Expr* argument : expr->arguments) node.arguments.push_back(self(self, argument));
    }
    nodes.push_back(std::move(node));
    return placed[expr] = nodes.size() - 1;
  };
  visit(visit, &root);
}

RowEvaluator::RowEvaluator(const Expr& expr, const PlaceOf& placeOf, Arena& arena, Host& host) {
  const Schedule schedule(expr);
  size_t argumentCount = 0;
  for (const Schedule::Node& node : schedule.nodes) argumentCount += node.arguments.size();
  // Reserved in full, because the calls point into both.
  arguments_.reserve(argumentCount);
  steps_.reserve(schedule.nodes.size());

  std::vector<const Value*> places;
  for (const Schedule::Node& node : schedule.nodes) {
    if (node.isLeaf) {
      places.push_back(node.expr->isConstant() ? &node.expr->constant : placeOf(node.expr->column));
      continue;
    }
    steps_.push_back({{}, node.expr->body.shortcut, {*node.expr, arguments_.end(), arena, host}});
    for (const uint32_t argument : node.arguments) arguments_.push_back(places[argument]);
    places.push_back(&steps_.back().result);
  }
  root_ = places.back();
}

void RowEvaluator::runInFull(Step& step) { step.result = invoke(step.call); }

}  // namespace rowrex
