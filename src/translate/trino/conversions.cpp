#include "translate/trino/conversions.h"

#include <algorithm>

#include "core/text.h"
#include "core/time_text.h"
#include "expr/casts.h"
#include "plan/literals.h"

namespace rowrex::trino {
namespace {

/// As JavaScript prints it, from Trino's `1.5E0`.
Sql realText(ExprBuilder& builder, const Sql& real) {
  return fill(builder,
              "CASE WHEN abs(@1) >= 1 AND abs(@1) < 1E21 OR #1 = 0 "
              "THEN regexp_replace(CAST(CAST(CAST(@1 AS VARCHAR) AS DECIMAL(38, 17)) AS VARCHAR), '\\.?0*$') "
              "WHEN abs(@1) >= 1E-6 AND abs(@1) < 1 "
              "THEN rtrim(CAST(CAST(CAST(@1 AS VARCHAR) AS DECIMAL(38, 30)) AS VARCHAR), '0') "
              "ELSE replace(regexp_replace(CAST(@1 AS VARCHAR), '(\\.0)?E', 'e+'), '+-', '-') END",
              {real}, Kind::Varchar);
}

/// To the millisecond, unless it has microseconds.
Sql timestampText(ExprBuilder& builder, const Sql& time) {
  return fill(builder, "regexp_replace(CAST(CAST(@1 AS TIMESTAMP(6)) AS VARCHAR), '000$')", {time}, Kind::Varchar);
}

Sql toText(ExprBuilder& builder, const Sql& value, Span span) {
  if (value.type().kind() == Kind::Array) refuse("an array as text", span, "use `array_join`");
  if (value.type() == Kind::Double)
    return realText(builder, fill(builder, "CAST(@1 AS DOUBLE)", {value}, Kind::Double));
  if (value.type() == Kind::Timestamp) return timestampText(builder, value);
  Sql text = fill(builder, "CAST(@1 AS VARCHAR)", {value}, Kind::Varchar);
  if (!value.isUnknown()) return text;
  // Every branch must be valid for every type, so each starts from the text.
  return fill(builder, "CASE WHEN typeof(@1) = 'double' THEN @2 WHEN typeof(@1) LIKE 'timestamp%' THEN @3 ELSE @4 END",
              {value, realText(builder, fill(builder, "CAST(@1 AS DOUBLE)", {text}, Kind::Double)),
               timestampText(builder, text), text},
              Kind::Varchar);
}

/// Trino reads no `T`, drops an offset where it should convert it, and assumes the session's zone where there is none.
Sql textToTimestamp(ExprBuilder& builder, const Sql& text) {
  return fill(builder,
              "CAST(CAST(regexp_replace(regexp_replace(trim(@1), '(?<=\\d)T', ' '), '^[\\d-]+( [\\d:.]+)?$', '$0 UTC') "
              "AS TIMESTAMP(6) WITH TIME ZONE) AT TIME ZONE 'UTC' AS TIMESTAMP(6))",
              {text}, Kind::Timestamp);
}

bool isText(const Sql& value) {
  return value.isConstant() && value.type() == Kind::Varchar && value.shape->constant.isValid();
}

/// Whether the text literals among the values are times if those of unknown type turn out to be.
bool mayBeTimes(const Sqls& values) {
  return std::ranges::any_of(values, &Sql::isUnknown) && std::ranges::any_of(values, isText) &&
         std::ranges::all_of(values, [](const Sql& value) {
           return isText(value) ? parseTime(value.shape->constant.text()).has_value() : value.type() == Kind::Null;
         });
}

/// Trino widens the other values by itself.
Type unifyLiterals(ExprBuilder& builder, Sqls& values, Span span) {
  Exprs shapes = shapesOf(values);
  const Type type = unify(builder, shapes, "combine", span);
  for (size_t i = 0; i < values.size(); ++i) {
    if (isText(values[i])) values[i] = literal(shapes[i]);
  }
  return std::ranges::any_of(values, &Sql::isUnknown) ? Kind::Null : type;
}

}  // namespace

Sql cast(ExprBuilder& builder, const Sql& value, Type to, Span span, bool orNull) {
  if (value.isConstant()) return literal(castTo(builder, value.shape, to, span, orNull));
  const Type from = value.type();
  if (from == to && !to.isNumber()) return value;
  if (to == Kind::Varchar) return toText(builder, value, span);
  const bool mayBeText = from == Kind::Varchar || value.isUnknown();
  if (mayBeText && to.isTime() && orNull) {
    refuse("TRY_CAST of text to a time", span,
           "Trino reads fewer formats; use CAST, or set the column's type with `types`");
  }
  if (mayBeText && to == Kind::Timestamp)
    return textToTimestamp(builder, fill(builder, from == Kind::Varchar ? "@1" : "CAST(@1 AS VARCHAR)", {value}, from));
  if (from == Kind::Varchar && to == Kind::Date) return cast(builder, textToTimestamp(builder, value), to, span);
  if (to.kind() == Kind::Array && to.element() == Kind::Varchar && from.element() != Kind::Bigint)
    refuse("a CAST of an array's elements to text", span);
  const auto castOf = [&](std::string_view argument) {
    return concat(orNull ? "TRY_CAST(" : "CAST(", argument, " AS ", typeName(to), ")");
  };
  if (!value.isUnknown() || !orNull || to.kind() == Kind::Array)
    return fill(builder, castOf(from == Kind::Varchar ? "trim(@1)" : "@1"), {value}, to);
  return fill(builder,
              concat("IF(typeof(@1) LIKE '%char%', ", castOf("trim(CAST(@1 AS VARCHAR))"), ", ", castOf("@1"), ")"),
              {value}, to);
}

Sql cast(ExprBuilder& builder, const ast::Expr& written, const Sql& value) {
  const Expr* bound =
      makeCast(builder, written, value.isUnknown() ? builder.column({}, written.type.type) : value.shape);
  if (value.isConstant()) return literal(bound);
  const bool orNull = written.text == "try_cast";
  const ast::TypeName& type = written.type;
  if (isDecimal(type)) {
    const int64_t scale = type.scale.value_or(0);
    const bool isWhole = scale == 0 && value.type() == Kind::Bigint;
    const Sql rounded = isWhole ? value
                                : fill(builder, concat("round(@1, ", scale, ")"),
                                       {cast(builder, value, Kind::Double, written.span, orNull)}, Kind::Double);
    // Where there are too many digits, Trino's own cast raises the error.
    const int64_t precision = std::min<int64_t>(type.length.value_or(38), 38);
    const std::string failure =
        orNull ? ""
               : concat(", CAST(CAST(@1 AS DECIMAL(", precision, ", ", std::min(scale, precision), ")) AS BIGINT)");
    return fill(builder, concat("IF(abs(@1) < 1E", type.length.value_or(38) - scale, ", @1", failure, ")"), {rounded},
                rounded.type());
  }
  Sql result = cast(builder, value, type.type, written.span, orNull);
  if (const auto digits = roundedDigits(type))
    return fill(builder, concat("CAST(@1 AS TIMESTAMP(", *digits, "))"), {result}, type.type);
  if (type.type != Kind::Varchar || !type.length) return result;
  return fill(builder, concat("substr(@1, 1, ", *type.length, ")"), {result}, Kind::Varchar);
}

Sql coerced(ExprBuilder& builder, const Sql& value, const Expr* shape) {
  if (value.isConstant()) return literal(shape);
  if (value.type() == Kind::Double && shape->type == Kind::Bigint)
    return fill(builder, "CAST(@1 AS BIGINT)", {value}, Kind::Bigint);
  if (!value.type().isTime() || shape->type != Kind::Varchar) return value;
  Sql text = toText(builder, value, {});
  return value.type() == Kind::Date ? text : fill(builder, "concat(replace(@1, ' ', 'T'), 'Z')", {text}, Kind::Varchar);
}

Sql withTimeOfDay(ExprBuilder& builder, const Sql& time) {
  if (time.type() == Kind::Date) return cast(builder, time, Kind::Timestamp, {});
  // Unlike a CAST, this keeps the zone of a timestamp that has one, and accepts no text.
  return time.isUnknown() ? fill(builder, "COALESCE(@1, CAST(NULL AS TIMESTAMP))", {time}, Kind::Timestamp) : time;
}

Sql compare(ExprBuilder& builder, std::string_view form, Sqls operands, Span span) {
  if (!mayBeTimes(operands)) {
    unifyLiterals(builder, operands, span);
    return fill(builder, form, operands, Kind::Boolean);
  }
  const auto as = [&](Type type) {
    Sqls converted;
    for (const Sql& operand : operands) {
      converted.push_back(operand.isConstant()
                              ? cast(builder, operand, type, span)
                              : fill(builder, concat("CAST(@1 AS ", typeName(type), ")"), {operand}, type));
    }
    return fill(builder, form, converted, Kind::Boolean);
  };
  return fill(builder, "IF(typeof(@1) LIKE '%char%', @2, @3)",
              {*std::ranges::find_if(operands, &Sql::isUnknown), as(Kind::Varchar), as(Kind::Timestamp)},
              Kind::Boolean);
}

Type unifyChoices(ExprBuilder& builder, Sqls& values, Span span) {
  if (mayBeTimes(values)) {
    refuse("a choice between a value of unknown type and text that may be a time", span,
           "write DATE or TIMESTAMP before the text, or give the column's type in `types`");
  }
  return unifyLiterals(builder, values, span);
}

}  // namespace rowrex::trino
