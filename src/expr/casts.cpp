#include "expr/casts.h"

#include <algorithm>
#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "core/time_text.h"
#include "expr/functions/arithmetic.h"

namespace rowrex {
namespace {

constexpr Problem kNotWhole{"invalid_argument", "a whole number is needed here"};

int64_t unchanged(int64_t cell) { return cell; }

Checked<int64_t, kNotWhole> whole(double value) {
  const int64_t rounded = roundToInteger(value).value_or(0);
  return {rounded, static_cast<double>(rounded) != value};
}

Value isoText(const Call& call) {
  return call.text(call.type(0) == Kind::Date ? formatDate(call[0].cell) : formatIsoTimestamp(call[0].cell));
}

std::optional<Value> integerOf(std::optional<int64_t> value) {
  return value ? std::optional(Value::ofInteger(*value)) : std::nullopt;
}

std::optional<Value> fromText(std::string_view text, Type to) {
  switch (to.kind()) {
    case Kind::Boolean: {
      const std::string word = asciiLower(trimSpaces(text));
      if (word == "true" || word == "t" || word == "1") return Value::ofBoolean(true);
      if (word == "false" || word == "f" || word == "0") return Value::ofBoolean(false);
      return std::nullopt;
    }
    case Kind::Bigint: return integerOf(parseInteger(text));
    case Kind::Double: {
      const auto number = parseReal(text);
      return number ? std::optional(Value::ofReal(*number)) : std::nullopt;
    }
    default: {
      const auto parsed = parseTime(text);
      if (!parsed) return std::nullopt;
      return Value::ofInteger(to == Kind::Date ? floorTo(parsed->time, kDay) : parsed->time);
    }
  }
}

/// Empty if this value has no counterpart in the other type.
std::optional<Value> convert(Value value, Type from, Type to, Arena& arena) {
  if (value.isNull() || from == to) return value;
  if (to == Kind::Varchar) return Value::ofText(formatValue(from, value), arena);
  if (from == Kind::Varchar) return fromText(value.text(), to);
  switch (to.kind()) {
    case Kind::Boolean: return Value::ofBoolean(from == Kind::Double ? value.real() != 0 : value.cell != 0);
    case Kind::Bigint: return from == Kind::Double ? integerOf(roundToInteger(value.real())) : value;
    case Kind::Double: return Value::ofReal(widened(value.cell));
    case Kind::Date: return Value::ofInteger(floorTo(value.cell, kDay));
    case Kind::Array: {
      std::vector<Value> elements;
      for (const Value element : value.elements()) {
        const auto converted = convert(element, from.element(), to.element(), arena);
        if (!converted) return std::nullopt;
        elements.push_back(*converted);
      }
      return Value::ofArray(elements, arena);
    }
    default: return value;
  }
}

Value tryCast(const Call& call) { return convert(call[0], call.type(0), call.expr.type, call.arena).value_or(Value()); }

Value cast(const Call& call) {
  if (const Value result = tryCast(call); result.isValid()) return result;
  return call.fail("invalid_cast", concat("cannot read ", quoteForMessage(formatValue(call.type(0), call[0])), " as ",
                                          call.expr.type.name()));
}

bool isTextLiteral(const Expr& value) { return value.isConstant() && value.type == Kind::Varchar; }

bool isDateLiteral(const Expr& value) {
  const auto parsed = value.constant.isValid() ? parseTime(value.constant.text()) : std::nullopt;
  return !parsed || !parsed->hasTimeOfDay;
}

/// The type of the values before the first that does not fit in, and that one, or null.
std::pair<Type, const Expr*> unifyWhilePossible(std::span<const Expr* const> values) {
  const bool anyTime = std::ranges::any_of(values, [](const Expr* value) { return value->type.isTime(); });
  Type common;
  for (const Expr* value : values) {
    Type type = value->type;
    if (anyTime && isTextLiteral(*value)) type = isDateLiteral(*value) ? Kind::Date : Kind::Timestamp;
    const auto both = commonType(common, type);
    if (!both) return {common, value};
    common = *both;
  }
  return {common, nullptr};
}

std::string adviceOn(Type a, Type b) {
  const auto either = [&](auto test) { return test(a) || test(b); };
  if (either([](Type type) { return type == Kind::Varchar; }))
    return "convert the text with CAST, or set its column's type with the `types` option";
  if (!either([](Type type) { return type.isNumber(); })) return {};
  if (either([](Type type) { return type == Kind::Interval; }))
    return "write a length of time as an interval, such as INTERVAL '5' MINUTE";
  if (either([](Type type) { return type.isTime(); })) return "write a time as a literal, such as DATE '2024-03-10'";
  return {};
}

}  // namespace

bool canCast(Type from, Type to) {
  const auto isScalarNumber = [](Type type) { return type.isNumber() || type == Kind::Boolean; };
  if (from == to || from == Kind::Null || to == Kind::Varchar) return true;
  if (from == Kind::Varchar) return isScalarNumber(to) || to.isTime();
  if (from.kind() == Kind::Array && to.kind() == Kind::Array) return canCast(from.element(), to.element());
  return (isScalarNumber(from) && isScalarNumber(to)) || (from.isTime() && to.isTime());
}

const Expr* castTo(ExprBuilder& builder, const Expr* value, Type to, Span span, bool orNull) {
  const Type from = value->type;
  if (from == to) return value;
  if (!canCast(from, to)) compileError("type_mismatch", concat("cannot cast ", from.name(), " to ", to.name()), span);
  Body body{orNull ? tryCast : cast};
  if (from == Kind::Bigint && to == Kind::Double) body = strictBody<widened>();
  if (from == Kind::Date && to == Kind::Timestamp) body = strictBody<unchanged>();
  return builder.call(orNull ? "try_cast" : "cast", body, to, {value}, span);
}

std::optional<int> coercionCost(const Expr& value, Type to) {
  if (value.type == to || value.type == Kind::Null) return 0;
  if (commonType(value.type, to) == to) return 1;
  if (isTextLiteral(value) && to.isTime()) return (to == Kind::Date) == isDateLiteral(value) ? 2 : 3;
  // JavaScript numbers are doubles, and text that spells times is read as times, so both must still serve as before.
  if ((value.type == Kind::Double && to == Kind::Bigint) || (value.type.isTime() && to == Kind::Varchar)) return 8;
  return std::nullopt;
}

const Expr* coerce(ExprBuilder& builder, const Expr* value, Type to) {
  if (value->type == Kind::Null && to != Kind::Null) return builder.call(kAssumeType, {cast}, to, {value}, value->span);
  if (value->type == Kind::Double && to == Kind::Bigint)
    return builder.call("whole", strictBody<whole>(), to, {value}, value->span);
  if (value->type.isTime() && to == Kind::Varchar) return builder.call("iso_text", {isoText}, to, {value}, value->span);
  const Expr* result = castTo(builder, value, to, value->span);
  return isTextLiteral(*value) && value->constant.isValid() ? checkedLiteral(result) : result;
}

std::optional<Type> unifiedType(std::span<const Expr* const> values) {
  const auto [common, misfit] = unifyWhilePossible(values);
  return misfit == nullptr ? std::optional(common) : std::nullopt;
}

Type unify(ExprBuilder& builder, std::span<const Expr*> values, std::string_view purpose, Span span) {
  const auto [common, other] = unifyWhilePossible(values);
  if (other == nullptr) {
    for (const Expr*& value : values) value = coerce(builder, value, common);
    return common;
  }
  compileError("type_mismatch", concat("cannot ", purpose, " ", common.name(), " and ", other->type.name()), span,
               adviceOn(common, other->type));
}

const Expr* checkedLiteral(const Expr* literal) {
  try {
    literal->constant.orRaise();
  } catch (Error& error) {
    error.phase = Phase::Compile;
    throw;
  }
  return literal;
}

}  // namespace rowrex
