#include "plan/literals.h"

#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"
#include "expr/casts.h"
#include "expr/functions/arithmetic.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

const Expr* intervalOf(ExprBuilder& builder, TimeUnit length, bool inMonths, Span span) {
  return builder.constant(inMonths ? Kind::Months : Kind::Interval,
                          Value::ofInteger(inMonths ? length.months : length.micros), span);
}

Value withinDigits(const Call& call) {
  const double value = call.type(0) == Kind::Double ? call[0].real() : static_cast<double>(call[0].integer());
  if (std::abs(value) < std::pow(10.0, call[1].integer())) return call[0];
  return call.fail("invalid_cast", concat(formatValue(call.type(0), call[0]), " has more than ", call[1].integer(),
                                          " digits before the point"));
}

/// There is no decimal type: the value is rounded to the scale, and is then a bigint or a double.
const Expr* makeDecimal(ExprBuilder& builder, const ast::TypeName& type, const Expr* value, Span span, bool orNull) {
  const int64_t scale = type.scale.value_or(0);
  const int64_t precision = type.length.value_or(38);
  if (precision < 1 || scale > precision)
    compileError("unknown_type", "a decimal's precision must be at least 1, and at least its scale", span);
  if (scale > 0 || value->type != Kind::Bigint) {
    value =
        makeCall(builder, "round", {castTo(builder, value, Kind::Double, span, orNull), builder.integer(scale)}, span);
  }
  value = builder.call("decimal", {withinDigits}, value->type, {value, builder.integer(precision - scale)}, span);
  return orNull ? makeCall(builder, "try", {value}, span) : value;
}

/// Halves go to the later time.
Checked<int64_t> roundTime(int64_t time, int64_t step) { return inTimeRange({floorTo(time + step / 2, step), false}); }

}  // namespace

const Expr* makeNumber(ExprBuilder& builder, const ast::Expr& number) {
  if (number.text.find_first_of(".eE") != std::string::npos) {
    return builder.constant(Kind::Double, Value::ofReal(parseReal(number.text).value_or(0)), number.span);
  }
  if (const auto integer = parseInteger(number.text)) return builder.integer(*integer, number.span);
  compileError("invalid_literal", "this number is too large for a bigint", number.span, "add `.0` to make it a double");
}

const Expr* makeInterval(ExprBuilder& builder, const ast::Expr& interval, const Expr* amount) {
  const Span span = interval.span;
  const auto unitAt = [&](const ast::Name& name) { return timeUnitNamed(name.text).value_or(TimeUnit()); };
  const bool isText = amount->isConstant() && amount->type == Kind::Varchar && amount->constant.isValid();
  if (!isText && interval.path.size() == 1) {
    const TimeUnit unit = unitAt(interval.path[0]);
    if (unit.months != 0) amount = coercionCost(*amount, Kind::Bigint) ? coerce(builder, amount, Kind::Bigint) : amount;
    return makeCall(builder, "*", {intervalOf(builder, unit, unit.months != 0, span), amount}, span);
  }
  std::optional<TimeUnit> length;
  if (isText && interval.path.empty()) {
    length = parseSpelledInterval(amount->constant.text());
  } else if (isText) {
    length = parseIntervalFields(amount->constant.text(), unitAt(interval.path.front()), unitAt(interval.path.back()));
  }
  if (!length)
    compileError("invalid_literal", "cannot read this interval", span,
                 "write it like INTERVAL '5' MINUTE or INTERVAL '1 02:30' DAY TO MINUTE");
  if (length->months != 0 && length->micros != 0)
    unsupported("an interval of both months and days", span, "add two intervals, one after the other");
  return intervalOf(builder, *length,
                    interval.path.empty() ? length->months != 0 : unitAt(interval.path[0]).months != 0, span);
}

bool isDecimal(const ast::TypeName& type) {
  return type.name == "decimal" || ((type.name == "numeric" || type.name == "number") && type.length);
}

std::optional<int64_t> roundedDigits(const ast::TypeName& type) {
  return type.type == Kind::Timestamp && type.length < 6 ? type.length : std::nullopt;
}

const Expr* makeCast(ExprBuilder& builder, const ast::Expr& cast, const Expr* value) {
  const ast::TypeName& type = cast.type;
  if (cast.text == "literal") return checkedLiteral(castTo(builder, value, type.type, cast.span));
  const bool orNull = cast.text == "try_cast";
  if (isDecimal(type)) return makeDecimal(builder, type, value, cast.span, orNull);
  const Expr* result = castTo(builder, value, type.type, cast.span, orNull);
  if (const auto digits = roundedDigits(type); digits && value->type != Kind::Date) {
    const Expr* step = builder.integer(static_cast<int64_t>(std::pow(10.0, 6 - *digits)));
    return builder.call("round_time", strictBody<roundTime>(), type.type, {result, step}, cast.span);
  }
  if (type.type != Kind::Varchar || !type.length) return result;
  return makeCall(builder, "substr", {result, builder.integer(1), builder.integer(*type.length)}, cast.span);
}

}  // namespace rowrex
