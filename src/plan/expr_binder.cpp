#include "plan/expr_binder.h"

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "expr/casts.h"
#include "plan/literals.h"
#include "plan/special_calls.h"

namespace rowrex {
namespace {

using Op = ast::Expr::Op;

const Expr* bindCase(ExprBuilder& builder, const Exprs& parts, Span span) {
  const Expr* subject = parts.size() % 2 == 0 ? parts[0] : nullptr;
  Exprs conditions;
  Exprs results;
  for (size_t i = subject != nullptr ? 1 : 0; i + 1 < parts.size(); i += 2) {
    conditions.push_back(subject != nullptr ? makeComparison(builder, "=", subject, parts[i], parts[i]->span)
                                            : parts[i]);
    results.push_back(parts[i + 1]);
  }
  results.push_back(parts.back());
  return makeCase(builder, conditions, std::move(results), span);
}

}  // namespace

const Expr* ExprBinder::bind(const ast::Expr& expr) {
  if (++binder_.expressionDepth > kMaxExpressionDepth) refuseLargeExpression(expr.span);
  const Expr* bound = bindNode(expr);
  --binder_.expressionDepth;
  return bound;
}

const Expr* ExprBinder::bindNode(const ast::Expr& expr) {
  switch (expr.op) {
    case Op::Null: return builder().null(Kind::Null, expr.span);
    case Op::Boolean: return builder().boolean(expr.text == "true", expr.span);
    case Op::Number: return makeNumber(builder(), expr);
    case Op::String: return builder().text(expr.text, expr.span);
    case Op::Parameter: return bindParameter(expr);
    case Op::Column:
      return expr.ifAbsent == ast::Expr::IfAbsent::Error ? bindColumn(expr.path) : bindColumnIfPresent(expr);
    case Op::Operator: return bindOperator(expr);
    case Op::Call: return expr.clauses->over ? bindWindowed(expr) : bindCall(expr);
    case Op::WindowMeasure: return bindWindowed(expr);
    case Op::Cast: return makeCast(builder(), expr, bind(expr.arguments[0]));
    case Op::Interval: return makeInterval(builder(), expr, bind(expr.arguments[0]));
    case Op::Subquery: return bindSubquery(expr);
    case Op::Star: break;
  }
  compileError("invalid_call", "only COUNT takes `*`", expr.span);
}

Exprs ExprBinder::bindAll(std::span<const ast::Expr> exprs) {
  Exprs result;
  result.reserve(exprs.size());
  for (const ast::Expr& expr : exprs) result.push_back(bind(expr));
  return result;
}

std::vector<plan::SortKey> ExprBinder::bindSortKeys(std::span<const ast::SortKey> keys) {
  std::vector<plan::SortKey> result;
  for (const ast::SortKey& key : keys) result.push_back({bind(key.value), key.order});
  return result;
}

const Expr* ExprBinder::bindColumn(PathView path) {
  if (const Expr* call = scope_.find(path) == nullptr ? bindBareFunction(*this, path) : nullptr) return call;
  if (const auto id = binder_.findColumn(scope_, path)) return binder_.read(*id, spanOf(path));
  binder_.refuseUnknownColumn(scope_, path);
}

const Expr* ExprBinder::bindColumnIfPresent(const ast::Expr& column) {
  if (column.ifAbsent == ast::Expr::IfAbsent::Argument) {
    for (const Scope::OpenTable& table : scope_.openTables) table.scan->namesAreGuessed = true;
    return knows(column.path) ? bindColumn(column.path) : bind(column.arguments[0]);
  }
  const bool found = knows(column.path) || !scope_.openTables.empty();
  binder_.noteLookup(scope_, column, found);
  return found ? bindColumn(column.path) : builder().null(Kind::Null, column.span);
}

const Expr* ExprBinder::bindOperator(const ast::Expr& expr) {
  Exprs operands = bindAll(expr.arguments);
  const std::string& op = expr.text;
  const Span span = expr.span;
  if (op == "and") return makeAnd(builder(), operands, span);
  if (op == "or") return makeOr(builder(), operands, span);
  if (op == "not") return makeNot(builder(), operands[0], span);
  if (op == "is null") return makeIsNull(builder(), operands[0], span);
  if (op == "is distinct from") return makeIsDistinct(builder(), operands[0], operands[1], span);
  if (op == "in")
    return binder_.withSharedSet(makeIn(builder(), operands[0], {operands.begin() + 1, operands.end()}, span),
                                 operands);
  if (op == "case") return bindCase(builder(), operands, span);
  if (op == "=" || op[0] == '<' || op[0] == '>') return makeComparison(builder(), op, operands[0], operands[1], span);
  if (op == "between") {
    return makeAnd(builder(),
                   Exprs{makeComparison(builder(), ">=", operands[0], operands[1], span),
                         makeComparison(builder(), "<=", operands[0], operands[2], span)},
                   span);
  }
  if (op == "array") unify(builder(), operands, "put into one array both", span);
  if (op != "ilike") return makeCall(builder(), op, std::move(operands), span);
  for (const Expr*& operand : operands) operand = makeCall(builder(), "lower", {operand}, span);
  return makeCall(builder(), "like", std::move(operands), span);
}

const Expr* ExprBinder::bindParameter(const ast::Expr& expr) {
  if (!binder_.parameterNames().contains(expr.text)) {
    const std::vector<std::string> names = binder_.catalog().parameterNames();
    compileError("unknown_parameter", concat("no value for the parameter `:", expr.text, "`"), expr.span,
                 names.empty() ? "pass it in `params`" : suggestAmong(expr.text, names, "parameters"));
  }
  const ColumnPtr value = binder_.catalog().parameter(expr.text);
  return builder().constant(value->type, copyValue(value->type, (*value)[0], builder().arena()), expr.span);
}

const Expr* ExprBinder::bindSubquery(const ast::Expr& expr) {
  binder_.countSource(expr.span);
  binder_.enclosing.push_back(this);
  Bound bound = bindQuery(binder_, *expr.query);
  binder_.enclosing.pop_back();
  auto& result = builder().own<SubqueryResult>();
  if (expr.text == "exists") {
    binder_.query().subqueries.push_back({bound.node, nullptr, &result});
    return result.makeExists(builder(), expr.span);
  }
  binder_.widen(bound.scope, 1);
  if (bound.scope.fields.size() != 1) {
    compileError("column_count", concat("this subquery must have one column, but has ", bound.scope.fields.size()),
                 expr.query->span);
  }
  Exprs operands = bindAll(expr.arguments);
  operands.push_back(binder_.read(bound.scope.fields[0].id, expr.query->span));
  const Type type = unify(builder(), operands, "compare", expr.span);
  binder_.query().subqueries.push_back({bound.node, operands.back(), &result});
  return expr.text == "in" ? result.makeIn(builder(), operands[0], expr.span)
                           : result.makeScalar(builder(), type, expr.span);
}

const Expr* ExprBinder::bindCall(const ast::Expr& call) {
  if (call.clauses->semantics != ast::CallClauses::Semantics::Unstated) {
    compileError("invalid_navigation",
                 "RUNNING and FINAL go only before FIRST, LAST or an aggregate, in MEASURES or DEFINE", call.span);
  }
  const Registry::Entry* entry = binder_.findFunction(call.text);
  if (entry != nullptr && entry->isAggregate()) {
    compileError("misplaced_aggregate", concat("an aggregate cannot stand in ", place_), call.span,
                 place_ == "WHERE" ? "use HAVING" : "");
  }
  if (const Expr* respelled =
          binder_.userFunctions().find(call.text) == nullptr ? bindOtherSpelling(*this, call) : nullptr)
    return respelled;
  if (entry == nullptr) refuseUnknownFunction(binder_, call);
  refuseAggregateClauses(call);
  return makeCall(builder(), *entry, bindAll(call.arguments), call.span);
}

const Expr* ExprBinder::bindWindowed(const ast::Expr& expr) {
  compileError("misplaced_window", concat("OVER cannot stand in ", place_), expr.span,
               "compute it in a subquery, and use its column here");
}

AggregateCall ExprBinder::bindAggregate(const ast::Expr& call, const Registry::Entry& entry,
                                        FunctionRef<void()> afterArguments) {
  const ast::CallClauses& clauses = *call.clauses;
  const bool countsRows = call.text == "count" && call.arguments.size() == 1 && call.arguments[0].op == Op::Star;
  Exprs inputs = countsRows ? Exprs() : bindAll(call.arguments);
  const std::string_view name = entry.signatures[0]->name();
  const Resolution resolution = resolveOverload(builder(), name, entry.signatures, inputs, call.span);
  const Function& function = *entry.functions[resolution.overload];
  if (clauses.distinct && (inputs.empty() || !std::all_of(inputs.begin() + 1, inputs.end(),
                                                          [](const Expr* input) { return input->isConstant(); }))) {
    unsupported("DISTINCT over anything but one value", call.span);
  }
  AggregateCall result{.name = name,
                       .accumulate = function.accumulate,
                       .type = resolution.resultType,
                       .span = call.span,
                       .argumentCount = inputs.size(),
                       .distinct = clauses.distinct,
                       .rowOrder = function.rowOrder};
  afterArguments();
  for (const plan::SortKey& key : bindSortKeys(clauses.orderBy)) {
    inputs.push_back(key.value);
    result.order.push_back(key.order);
  }
  Exprs filters;
  if (clauses.filter) filters.push_back(asCondition(builder(), bind(*clauses.filter), "FILTER"));
  if (clauses.ignoreNulls && result.argumentCount > 0)
    filters.push_back(makeNot(builder(), makeIsNull(builder(), inputs[0], call.span), call.span));
  if (!filters.empty()) {
    const Expr* filter = makeAnd(builder(), filters, call.span);
    for (const Expr*& input : inputs) {  // what the filter rejects must not fail
      if (input->op == Expr::Op::Call) input = makeCase(builder(), {filter}, {input, builder().null()}, call.span);
    }
    inputs.push_back(filter);
    result.filtered = true;
  }
  result.inputs = std::move(inputs);
  return result;
}

uint64_t bindCount(Binder& binder, const ast::Expr& expr, std::string_view what) {
  const Scope nothing;
  const Expr* value = expr.op == Op::Column ? nullptr : ExprBinder(binder, nothing, what).bind(expr);
  if (value != nullptr && value->isConstant() && value->type.isNumber()) {
    const Value count = coerce(binder.builder(), value, Kind::Bigint)->constant;
    if (count.isValid() && count.integer() >= 0) return count.integer();
  }
  compileError("invalid_argument", concat(what, " must be a constant whole number that is not negative"), expr.span);
}

std::optional<size_t> ordinalOf(const ast::Expr& expr, const Scope& output) {
  const size_t columns = output.fields.size();
  const auto ordinal = expr.op == Op::Number ? parseInteger(expr.text) : std::nullopt;
  if (!ordinal || (std::cmp_greater(*ordinal, columns) && !output.openTables.empty())) return std::nullopt;
  if (*ordinal < 1 || std::cmp_greater(*ordinal, columns)) {
    compileError("unknown_column", concat("there is no column ", *ordinal, " among the ", columns, " selected"),
                 expr.span);
  }
  return *ordinal - 1;
}

void refuseAggregateClauses(const ast::Expr& call, bool takesIgnoreNulls) {
  const ast::CallClauses& clauses = *call.clauses;
  const auto refuseIf = [&](bool present, const char* clause) {
    if (present) compileError("invalid_call", concat("`", call.text, "` takes no ", clause), call.span);
  };
  refuseIf(clauses.distinct, "DISTINCT");
  refuseIf(!clauses.orderBy.empty(), "ORDER BY");
  refuseIf(clauses.filter.has_value(), "FILTER");
  refuseIf(clauses.ignoreNulls && !takesIgnoreNulls, "IGNORE NULLS");
}

void checkArgumentCount(const ast::Expr& call, size_t fewest, size_t most) {
  if (call.arguments.size() >= fewest && call.arguments.size() <= most) return;
  const std::string count = fewest == most ? concat(most) : concat(fewest, " to ", most);
  compileError("invalid_call",
               concat("`", call.text, "` takes ", count, count == "1" ? " argument" : " arguments", ", not ",
                      call.arguments.size()),
               call.span);
}

}  // namespace rowrex
