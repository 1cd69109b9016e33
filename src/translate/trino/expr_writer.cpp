#include "translate/trino/expr_writer.h"

#include "core/text.h"
#include "plan/literals.h"
#include "syntax/field_names.h"
#include "syntax/query_text.h"
#include "translate/trino/conversions.h"
#include "translate/trino/functions.h"
#include "translate/trino/query.h"

namespace rowrex::trino {

using Op = ast::Expr::Op;
using IfAbsent = ast::Expr::IfAbsent;

Presence presenceOf(const ast::Expr& column) {
  if (column.ifAbsent == IfAbsent::Error) return Presence::Required;
  return column.ifAbsent == IfAbsent::NullUnlessEverywhere ? Presence::InSomeTable : Presence::Optional;
}

Sql ExprWriter::write(const ast::Expr& expr) {
  switch (expr.op) {
    case Op::Column: return writeColumn(expr);
    case Op::Operator: return writeOperator(expr);
    case Op::Call:
    case Op::WindowMeasure: return writeCall(expr);
    case Op::Cast: return cast(builder(), expr, write(expr.arguments[0]));
    case Op::Interval: return writeInterval(expr);
    case Op::Subquery: return writeSubquery(expr);
    default: return literal(ExprBinder(translation_.binder(), scope_, "a query").bind(expr));
  }
}

Sqls ExprWriter::writeAll(std::span<const ast::Expr> exprs) {
  Sqls result;
  for (const ast::Expr& expr : exprs) result.push_back(write(expr));
  return result;
}

SortKeys ExprWriter::writeSortKeys(std::span<const ast::SortKey> keys) {
  SortKeys result;
  for (const ast::SortKey& key : keys) {
    if (Sql value = write(key.value); !value.isConstant()) result.push_back({std::move(value.text), key.order});
  }
  return result;
}

Aggregation ExprWriter::writeAggregation(const ast::Expr& call) {
  const ast::CallClauses& clauses = *call.clauses;
  Aggregation result{.distinct = clauses.distinct, .ignoreNulls = clauses.ignoreNulls, .span = call.span};
  if (call.arguments.empty() || call.arguments[0].op != Op::Star) result.arguments = writeAll(call.arguments);
  if (clauses.filter) result.filter = write(*clauses.filter);
  result.orderBy = writeSortKeys(clauses.orderBy);
  return result;
}

Sql ExprWriter::writeColumn(const ast::Expr& column) {
  if (column.ifAbsent == IfAbsent::Argument)
    return columnOr(ast::oneName(column.path), [&] { return write(column.arguments[0]); });
  const std::string_view bareFunction = column.ifAbsent == IfAbsent::Error ? bareFunctionNamed(column.path) : "";
  if (const auto id = bareFunction.empty() ? translation_.find(scope_, column.path, presenceOf(column))
                                           : translation_.findCertain(scope_, column.path))
    return writeRead(*id);
  if (!bareFunction.empty()) return function(bareFunction, {}, column.span);
  if (column.ifAbsent == IfAbsent::Error) translation_.binder().refuseUnknownColumn(scope_, column.path);
  return literal(builder().null());
}

/// A table is as likely to have the time column as not. Any other such name is taken for none of its columns.
Sql ExprWriter::columnOr(const ast::Name& name, FunctionRef<Sql()> otherwise) {
  const std::string& named = translation_.settings().timeColumn;
  const bool isTime = name.text == (named.empty() ? kDefaultTimeColumn : named);
  auto id = translation_.findCertain(scope_, {&name, 1});
  if (!id && isTime)
    id = translation_.find(scope_, {&name, 1}, named.empty() ? Presence::Optional : Presence::Required);
  if (!id) {
    translation_.assumeAbsent(scope_, name);
    return otherwise();
  }
  Sql value = writeRead(*id);
  if (!value.isUnknown() || !translation_.mayBeMissing(name)) return value;
  // Both branches need one type, though the other value need be a time only if it is chosen.
  return fill(
      builder(),
      concat("IF(typeof(@1) = 'unknown', ", isTime ? "CAST(CAST(@2 AS VARCHAR) AS TIMESTAMP(6))" : "@2", ", @1)"),
      {value, otherwise()}, isTime ? Kind::Timestamp : Kind::Null);
}

Sql ExprWriter::function(std::string_view name, Sqls arguments, Span span) const {
  const std::string_view known = Registry::builtIn().find(name)->signatures[0]->name();
  if (translation_.settings().now || !isAmong(known, " now current_date "))
    return callFunction(builder(), name, std::move(arguments), span);
  const bool isDate = known == "current_date";
  return opaque(builder(), concat("CAST(current_timestamp AT TIME ZONE 'UTC' AS ", isDate ? "DATE)" : "TIMESTAMP(3))"),
                isDate ? Kind::Date : Kind::Timestamp);
}

const Registry::Entry* ExprWriter::aggregateOf(const ast::Expr& call) const {
  if (translation_.binder().userFunctions().find(call.text) != nullptr)
    refuse(concat("the user-defined function `", call.text, "`"), call.span);
  const Registry::Entry* entry = Registry::builtIn().find(call.text);
  return entry != nullptr && entry->isAggregate() ? entry : nullptr;
}

Sql ExprWriter::writeCall(const ast::Expr& call) {
  if (aggregateOf(call) != nullptr) refuse("an aggregate in this place", call.span);
  const auto respelled = respell(call, [&](PathView path) {
    const auto id = translation_.findCertain(scope_, path);
    const Type type = id ? translation_.read(*id).type() : Kind::Null;
    if (type == Kind::Null) {
      refuse("`date_trunc` of two names that could each be the unit", call.span,
             "put the unit in single quotes, or give the column's type in `types`");
    }
    return type.isTime();
  });
  if (respelled) return writeRespelled(*respelled, call.span);
  if (Registry::builtIn().find(call.text) == nullptr) refuse(asciiUpper(call.text), call.span);
  return function(call.text, writeAll(call.arguments), call.span);
}

Sql ExprWriter::writeRespelled(const Respelling& part, Span span) {
  if (part.isWord) return literal(builder().text(part.written->path[0].text, part.written->span));
  if (part.written != nullptr) return write(*part.written);
  Sqls arguments;
  for (const Respelling& argument : part.arguments) arguments.push_back(writeRespelled(argument, span));
  return function(part.function, std::move(arguments), span);
}

Sql ExprWriter::writeOperator(const ast::Expr& expr) {
  Sqls operands = writeAll(expr.arguments);
  const std::string& op = expr.text;
  if (op == "and" || op == "or") return connect(builder(), asciiUpper(op), operands);
  if (op == "not") return fill(builder(), "NOT #1", operands, Kind::Boolean);
  if (op == "is null") return fill(builder(), "#1 IS NULL", operands, Kind::Boolean);
  if (op == "case") return writeCase(operands, expr.span);
  if (op == "in") return compare(builder(), "#1 IN (@+)", std::move(operands), expr.span);
  if (op == "between") return compare(builder(), "#1 BETWEEN #2 AND #3", std::move(operands), expr.span);
  if (isAmong(op, " = <> < <= > >= is distinct from "))
    return compare(builder(), concat("#1 ", asciiUpper(op), " #2"), std::move(operands), expr.span);
  if (op != "ilike") return function(op, std::move(operands), expr.span);
  for (Sql& operand : operands) operand = function("lower", {operand}, expr.span);
  return function("like", std::move(operands), expr.span);
}

Sql ExprWriter::writeCase(const Sqls& parts, Span span) const {
  const bool hasSubject = parts.size() % 2 == 0;
  Sqls conditions;
  Sqls results;
  for (size_t i = hasSubject ? 1 : 0; i + 1 < parts.size(); i += 2) {
    conditions.push_back(hasSubject ? compare(builder(), "#1 = #2", {parts[0], parts[i]}, span) : parts[i]);
    results.push_back(parts[i + 1]);
  }
  results.push_back(parts.back());
  return choose(builder(), conditions, std::move(results), span);
}

Sql ExprWriter::writeInterval(const ast::Expr& expr) {
  const Sql amount = write(expr.arguments[0]);
  if (amount.isConstant()) return literal(makeInterval(builder(), expr, amount.shape));
  return function("*", {literal(makeInterval(builder(), expr, builder().integer(1))), amount}, expr.span);
}

Sql ExprWriter::writeSubquery(const ast::Expr& expr) {
  Relation rows = writeQuery(translation_, *expr.query);
  if (expr.text == "exists") return opaque(builder(), concat("EXISTS (\n", rows.sql, "\n)"), Kind::Boolean);
  translation_.keepAllColumns(rows.scope);
  rows.order.clear();
  rows = tidy(translation_, std::move(rows), expr.span);
  if (expr.text == "in") return writeIn(write(expr.arguments[0]), rows, expr.span);
  return opaque(builder(), concat("(\n", rows.sql, "\n)"), translation_[rows.scope.fields[0].id].type);
}

Sql ExprWriter::writeIn(const Sql& value, const Relation& candidates, Span span) {
  Sqls operands{value, translation_.read(candidates.scope.fields[0].id)};
  unifyChoices(builder(), operands, span);
  operands[1].text = candidates.sql;
  return fill(builder(), "#1 IN (\n@2\n)", operands, Kind::Boolean);
}

}  // namespace rowrex::trino
