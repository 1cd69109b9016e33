#include "expr/expr.h"

#include <algorithm>

namespace rowrex {
namespace {

void collectConjuncts(const Expr& condition, Exprs& conjuncts) {
  if (!condition.isCall("and")) return conjuncts.push_back(&condition);
  for (const Expr* operand : condition.arguments) collectConjuncts(*operand, conjuncts);
}

void collectColumns(const Expr& expr, ankerl::unordered_dense::set<ColumnId>& columns) {
  if (expr.reads == Expr::Reads::OneColumn) columns.insert(expr.column);
  if (expr.reads != Expr::Reads::ManyColumns) return;
  for (const Expr* argument : expr.arguments) collectColumns(*argument, columns);
}

}  // namespace

Value Call::fail(const char* code, std::string message, std::string suggestion) const {
  return Value::ofFailure(Error(Phase::Runtime, {code, std::move(message), expr.span, std::move(suggestion)}), arena);
}

Value callHost(const Call& call, std::string_view function, Host::Callee callee) {
  Buffer<Type> types(call.size());
  Buffer<Value> values(call.size());
  for (size_t i = 0; i < call.size(); ++i) {
    types[i] = call.type(i);
    values[i] = call[i];
  }
  return call.host.call({function, types, values, call.expr.type, call.expr.span, callee}, call.arena);
}

bool sameExpr(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.op != b.op || a.type != b.type || a.size != b.size) return false;
  switch (a.op) {
    case Expr::Op::Constant:
      if (a.constant.state != b.constant.state) return false;
      if (a.type == Kind::Double && a.constant.isValid())
        return a.constant.cell == b.constant.cell;  // ATAN2 tells the two zeros apart
      return !a.constant.isValid() || compareValues(a.type, a.constant, b.constant) == 0;
    case Expr::Op::Column: return a.column == b.column;
    case Expr::Op::Call:
      return a.name == b.name && a.body.run == b.body.run && a.data == b.data && sameExprs(a.arguments, b.arguments);
  }
  return false;
}

bool sameExprs(const Exprs& a, const Exprs& b) {
  return std::ranges::equal(a, b, [](const Expr* x, const Expr* y) { return sameExpr(*x, *y); });
}

Exprs conjunctsOf(const Expr& condition) {
  Exprs conjuncts;
  collectConjuncts(condition, conjuncts);
  return conjuncts;
}

std::vector<ColumnId> columnsOf(const Expr& expr) {
  ankerl::unordered_dense::set<ColumnId> columns;
  collectColumns(expr, columns);
  return columns.values();
}

}  // namespace rowrex
