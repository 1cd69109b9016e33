// The registry's functions and operators in Trino's terms. One that is not listed here is refused, so a new function
// never passes for Trino's of the same name unchecked.
#include "translate/trino/functions.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "expr/functions/time_fields.h"
#include "translate/trino/conversions.h"

namespace rowrex::trino {
namespace {

constexpr std::string_view kSameInTrino =
    " abs acos array_distinct array_except array_max array_min array_position array_remove array_sort array_union"
    " arrays_overlap asin atan atan2 bit_count bitwise_and bitwise_not bitwise_or bitwise_xor cardinality cbrt ceil chr"
    " concat concat_ws contains cos cosh date_format date_parse day day_of_week day_of_year degrees element_at exp "
    "flatten"
    " floor from_iso8601_date hamming_distance hour is_finite is_infinite is_nan last_day_of_month length"
    " levenshtein_distance ln log log10 log2 lower lpad ltrim millisecond minute month normalize power quarter radians"
    " regexp_count regexp_extract regexp_extract_all regexp_like regexp_position regexp_replace regexp_split repeat"
    " replace reverse round rpad rtrim second sequence sign sin sinh slice split split_part sqrt starts_with strpos "
    "substr"
    " tan tanh to_milliseconds translate trim trim_array try upper week width_bucket year year_of_week ";

/// See `fill`. The first that fits goes before `kSameInTrino`.
struct Form {
  std::string_view name;
  std::string_view text;
  /// If not 0, it is only for calls with so many arguments.
  size_t arguments = 0;
  /// If not that of NULL, it is only for a first argument of this kind.
  Kind first = Kind::Null;
};

constexpr auto kForms = std::to_array<Form>({
    {"+", "@1", 1},
    {"-", "-#1", 1},
    {"+", "#1 + #2"},
    {"-", "#1 - #2"},
    {"*", "#1 * #2"},
    {"||", "#1 || #2"},
    {"[]", "#1[@2]"},
    {"array", "ARRAY[@*]"},
    {"like", "#1 LIKE #2", 2},
    {"like", "#1 LIKE #2 ESCAPE #3"},

    {"abs", "greatest(@1, -#1)", 1, Kind::Interval},
    {"div0", "CASE WHEN #2 <> 0 THEN #1 / CAST(@2 AS DOUBLE) WHEN #2 = 0 AND #1 IS NOT NULL THEN 0 END"},
    {"safe_divide", "#1 / CAST(IF(#2 <> 0, @2) AS DOUBLE)"},
    {"truncate", "IF(#1 < 0, ceil(@1), floor(@1))", 1},
    {"truncate", "IF(abs(round(@*)) > abs(@1), round(round(@*) - sign(@1) * power(10, -#2), @2), round(@*))"},

    {"codepoint", "codepoint(CAST(@1 AS VARCHAR(1)))"},
    {"concat", "@1", 1},
    {"contains", "strpos(@*) > 0", 2, Kind::Varchar},
    {"ends_with", "starts_with(reverse(@1), reverse(@2))"},
    {"instr", "strpos(@*)"},
    {"left", "substr(@1, 1, @2)"},
    {"right", "substr(@1, greatest(length(@1) - #2, 0) + 1)"},
    {"lpad", "lpad(@*, ' ')", 2},
    {"rpad", "rpad(@*, ' ')", 2},
    {"octet_length", "length(to_utf8(@1))"},
    {"regexp_substr", "regexp_extract(@*)"},

    {"array_concat", "@1", 1},
    {"array_concat", "concat(@*)"},
    {"array_except", "array_distinct(array_except(@*))"},
    {"array_intersect", "array_distinct(array_except(@1, array_except(@*)))"},
    {"array_join", "array_join(@*)"},

    {"add_months",
     "date_add('day', IF(date(@1) = last_day_of_month(@1), day(last_day_of_month(date_add('month', @2, @1))) - "
     "day(date_add('month', @2, @1)), 0), date_add('month', @2, @1))"},
    {"date_parse", "@1", 2, Kind::Timestamp},
    {"epoch", "to_milliseconds(@1) / 1E3", 1, Kind::Interval},
    {"epoch", "to_unixtime(with_timezone(@1, 'UTC'))"},
    {"format_datetime", "format_datetime(with_timezone(@1, 'UTC'), @2)"},
    // Text without an offset is read in the session's zone, so its fields are right as they are.
    {"from_iso8601_timestamp",
     "IF(regexp_like(@1, '(?i)T.*[Z+-]'), CAST(from_iso8601_timestamp_nanos(regexp_replace(replace(@1, ',', '.'), "
     "'([+-][0-9]{2})([0-9]{2})$', '$1:$2')) AT TIME ZONE 'UTC' AS TIMESTAMP(6)), "
     "CAST(from_iso8601_timestamp(@1) AS TIMESTAMP(6)))"},
    {"from_unixtime", "CAST(from_unixtime(@1, 'UTC') AS TIMESTAMP(3))"},
    {"make_date", "CAST(CAST(@1 AS VARCHAR) || '-' || CAST(@2 AS VARCHAR) || '-' || CAST(@3 AS VARCHAR) AS DATE)"},
    {"parse_datetime", "@1", 2, Kind::Timestamp},
    {"parse_datetime",
     "IF(regexp_replace(@2, '''[^'']*''') LIKE '%Z%', CAST(parse_datetime(@*) AT TIME ZONE 'UTC' AS TIMESTAMP(3)), "
     "CAST(parse_datetime(@*) AS TIMESTAMP(3)))"},
    {"timestamp_micros",
     "CAST(from_unixtime_nanos(CAST(@1 AS DECIMAL(19, 0)) * 1000) AT TIME ZONE 'UTC' AS TIMESTAMP(6))"},
    {"timestamp_millis", "CAST(from_unixtime(#1 / 1E3, 'UTC') AS TIMESTAMP(3))"},
    {"timestamp_seconds", "CAST(from_unixtime(@1, 'UTC') AS TIMESTAMP(3))"},
    {"timezone_hour", "0 * year(@1)"},
    {"timezone_minute", "0 * year(@1)"},
    {"to_iso8601", "to_iso8601(@1)", 1, Kind::Date},
    {"to_iso8601",
     "IF(typeof(@1) = 'date', to_iso8601(@1), regexp_replace(to_iso8601(CAST(@1 AS TIMESTAMP(6))), '000$'))"},
    {"unix_micros",
     "date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', @1)) * 1000000 + "
     "CAST(substr(CAST(CAST(@1 AS TIMESTAMP(6)) AS VARCHAR), -6) AS BIGINT)"},
    {"unix_millis", "date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00', date_trunc('millisecond', @1))"},
    {"unix_seconds", "date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', @1))"},
});

/// After their first argument, these take no whole number but an INTEGER.
constexpr std::string_view kOfIntegers =
    " bitwise_left_shift bitwise_right_shift bitwise_right_shift_arithmetic regexp_position repeat round truncate ";

/// These need the time of day that Trino denies a date.
constexpr std::string_view kOfTimestamps =
    " epoch format_datetime hour millisecond minute second unix_micros unix_millis unix_seconds ";

/// One call whose arguments are not all constant.
class CallWriter {
 public:
  CallWriter(ExprBuilder& builder, const Registry::Entry& entry, Sqls arguments, Span span)
      : builder_(builder),
        entry_(entry),
        name_(entry.signatures[0]->name()),
        arguments_(std::move(arguments)),
        span_(span) {}

  Sql write() {
    if (entry_.section == "Conditionals") return conditional();
    if (name_ == "date_part") return datePart();
    if (name_ == "array") return form("ARRAY[@*]", elementOrUnknown(unifyChoices(builder_, arguments_, span_)));
    if (name_ == "epoch" && arguments_[0].isDifference) arguments_[0].shape = builder_.column({}, Kind::Interval);
    type_ = resolveCall(builder_, entry_, arguments_, span_);
    if (isAmong(name_, " / % mod ")) return divide();
    if (isAmong(name_, " date_add date_diff date_trunc ")) return byUnit();
    if (isAmong(name_, " date to_char to_timestamp ")) return convert();
    if (name_ == "normalize" && arguments_.size() == 2) return normalize();
    if (name_ == "array_join") checkJoined();
    for (size_t i = name_ == "regexp_position" ? 2 : 1; i < arguments_.size() && isAmong(name_, kOfIntegers); ++i) {
      if (!arguments_[i].isConstant())
        arguments_[i] = fill(builder_, "CAST(@1 AS INTEGER)", {arguments_[i]}, Kind::Bigint);
    }
    if (isAmong(name_, kOfTimestamps) && (arguments_[0].type() == Kind::Date || !isAmong(name_, kSameInTrino)))
      arguments_[0] = withTimeOfDay(builder_, arguments_[0]);
    if (isAmong(name_, " + - ") && type_ == Kind::Timestamp) {
      for (Sql& operand : arguments_)
        operand = operand.type() == Kind::Date ? withTimeOfDay(builder_, operand) : operand;
    }
    Sql result = form(formText(), type_);
    result.isDifference = name_ == "-" && arguments_.size() == 2 && result.isUnknown() &&
                          arguments_[1].type() != Kind::Interval && arguments_[1].type() != Kind::Months;
    return result;
  }

 private:
  static Type elementOrUnknown(Type element) { return element == Kind::Null ? element : element.array(); }

  Sql form(std::string_view text, Type type) const { return fill(builder_, text, arguments_, type); }

  std::string formText() const {
    // `contains(x, 'a')` is more often of a text than of an array, and Trino rejects the wrong guess.
    const bool takesText = name_ == "contains" && arguments_[0].isUnknown() && !arguments_[1].type().isNumber();
    const Kind first = takesText ? Kind::Varchar
                                 : (arguments_[0].type().isTime() && name_.find("parse") != std::string_view::npos
                                        ? Kind::Timestamp
                                        : arguments_[0].type().kind());
    for (const Form& each : kForms) {
      if (each.name == name_ && (each.arguments == 0 || each.arguments == arguments_.size()) &&
          (each.first == Kind::Null || each.first == first))
        return std::string(each.text);
    }
    // The cast fails, as a negative shift does here.
    if (name_.find("_shift") != std::string_view::npos)
      return concat(name_,
                    "(CAST(@1 AS BIGINT), IF(#2 < 0, CAST('a shift by ' || CAST(@2 AS VARCHAR) AS INTEGER), @2))");
    if (!isAmong(name_, kSameInTrino)) refuse(concat("`", name_, "`"), span_);
    return concat(name_, "(@*)");
  }

  Sql conditional() {
    const Sqls& values = arguments_;
    const Sql null = literal(builder_.null());
    const auto isNull = [&] { return fill(builder_, "#1 IS NULL", values, Kind::Boolean); };
    if (name_ == "if") return choose(builder_, {values[0]}, {values[1], values.size() > 2 ? values[2] : null}, span_);
    if (name_ == "nvl2") return choose(builder_, {isNull()}, {values[2], values[1]}, span_);
    if (name_ == "try") return form("try(@1)", values[0].type());
    if (name_ == "typeof") {
      if (values[0].isUnknown())
        refuse("`typeof` of a value of unknown type", span_, "give the column's type in `types`");
      return literal(builder_.text(values[0].type().name()));
    }
    if (name_ == "zeroifnull" || name_ == "nullifzero") {
      return callFunction(builder_, name_ == "zeroifnull" ? "coalesce" : "nullif",
                          {values[0], literal(builder_.integer(0))}, span_);
    }
    if (name_ == "nullif")
      return choose(builder_, {compare(builder_, "#1 = #2", values, span_)}, {null, values[0]}, span_);
    if (name_ == "decode") {
      Sqls conditions;
      Sqls results;
      for (size_t i = 1; i + 1 < values.size(); i += 2) {
        conditions.push_back(compare(builder_, "#1 IS NOT DISTINCT FROM #2", {values[0], values[i]}, span_));
        results.push_back(values[i + 1]);
      }
      results.push_back(values.size() % 2 == 0 ? values.back() : null);
      return choose(builder_, conditions, std::move(results), span_);
    }
    if (!isAmong(name_, " coalesce greatest least ")) refuse(concat("`", name_, "`"), span_);
    const Type type = unifyChoices(builder_, arguments_, span_);
    return values.size() == 1 ? values[0] : form(concat(name_, "(@*)"), type);
  }

  /// Even a column that is known as a double may hold integers in Trino, since JavaScript's numbers are all doubles.
  Sql divide() {
    Sql& divisor = arguments_[1];
    if (divisor.type() == Kind::Interval) {
      for (Sql& operand : arguments_) operand = callFunction(builder_, "to_milliseconds", {operand}, span_);
      return callFunction(builder_, "/", arguments_, span_);
    }
    const Value known = divisor.shape->constant;
    if (!divisor.isConstant() ||
        (known.isValid() && (divisor.type() == Kind::Double ? known.real() == 0 : known.cell == 0))) {
      divisor = fill(builder_, concat("IF(#1 = 0, ", kDivisionByZero, name_ == "/" ? ", CAST(@1 AS DOUBLE))" : ", @1)"),
                     {divisor}, divisor.type());
    }
    return form(name_ == "/" ? "#1 / #2" : "#1 % #2", type_);
  }

  Sql byUnit() {
    const Sql& written = arguments_[0];
    const auto unit = written.isConstant() && written.shape->constant.isValid()
                          ? unitArgumentNamed(written.shape->constant.text())
                          : std::nullopt;
    if (unit) arguments_[0] = literal(builder_.text(unitName(*unit)));
    const bool isShort = unit && unit->micros % kDay != 0;
    if (isShort && name_ == "date_trunc" && type_ == Kind::Date) return arguments_[1];
    if (isShort || (!unit && name_ == "date_diff")) {
      arguments_.back() = withTimeOfDay(builder_, arguments_.back());
      if (name_ != "date_diff") type_ = Kind::Timestamp;
    }
    return form(concat(name_, "(@*)"), type_);
  }

  std::string_view unitName(TimeUnit unit) const {
    for (const char* name : {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"}) {
      if (unit == timeUnitNamed(name)) return name;
    }
    refuse(concat("`", name_, "` in microseconds"), span_);
  }

  /// The registry knows which function the field names.
  Sql datePart() {
    const Sql& time = arguments_[1];
    const Expr* shape = time.type() == Kind::Null ? builder_.column({}, Kind::Timestamp) : time.shape;
    return callFunction(builder_, makeCall(builder_, entry_, {arguments_[0].shape, shape}, span_)->name, {time}, span_);
  }

  Sql convert() {
    const Sql& value = arguments_[0];
    if (arguments_.size() == 2) {
      if (name_ != "to_char" && value.type().isTime()) return cast(builder_, value, type_, span_);
      refuse(concat("`", name_, "` with a format"), span_, "use `date_format` or `date_parse`");
    }
    if (name_ != "to_timestamp") return cast(builder_, value, name_ == "date" ? Kind::Date : Kind::Varchar, span_);
    if (value.type().isNumber()) return callFunction(builder_, "from_unixtime", arguments_, span_);
    if (value.isUnknown())
      refuse("`to_timestamp` of a value of unknown type", span_, "give the column's type in `types`");
    return cast(builder_, value, Kind::Timestamp, span_);
  }

  Sql normalize() const {
    const Expr& written = *arguments_[1].shape;
    const std::string name =
        written.isConstant() && written.constant.isValid() ? asciiUpper(written.constant.text()) : "";
    if (name != "NFC" && name != "NFD" && name != "NFKC" && name != "NFKD")
      refuse("`normalize` with anything but the name of a form", span_);
    return form(concat("normalize(@1, ", name, ")"), Kind::Varchar);
  }

  /// Trino prints these otherwise.
  void checkJoined() const {
    const Type element = arguments_[0].type().element();
    if (element == Kind::Double || element == Kind::Timestamp)
      refuse(concat("`array_join` of the type ", element.name()), span_, "cast the values to VARCHAR first");
  }

  ExprBuilder& builder_;
  const Registry::Entry& entry_;
  std::string_view name_;
  Sqls arguments_;
  Span span_;
  Type type_;
};

}  // namespace

bool isAmong(std::string_view name, std::string_view names) {
  return names.find(concat(" ", name, " ")) != std::string_view::npos;
}

Type resolveCall(ExprBuilder& builder, const Registry::Entry& entry, Sqls& arguments, Span span) {
  const bool anyUnknown = std::ranges::any_of(arguments, &Sql::isUnknown);
  Exprs shapes = shapesOf(arguments);
  const auto [overload, type] = resolveOverload(builder, entry.signatures[0]->name(), entry.signatures, shapes, span);
  const Function& function = *entry.functions[overload];
  const Type result = anyUnknown || function.expand == nullptr ? type : function.expand(builder, shapes, span)->type;
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = coerced(builder, arguments[i], shapes[i]);
  const bool isGeneric = function.signature.substr(function.signature.rfind("->")).find('T') != std::string_view::npos;
  return anyUnknown && isGeneric ? Kind::Null : result;
}

Sql callFunction(ExprBuilder& builder, std::string_view name, Sqls arguments, Span span) {
  const Registry::Entry& entry = *Registry::builtIn().find(name);
  if (std::ranges::all_of(arguments, &Sql::isConstant))
    return literal(makeCall(builder, entry, shapesOf(arguments), span));
  return CallWriter(builder, entry, std::move(arguments), span).write();
}

Sql choose(ExprBuilder& builder, const Sqls& conditions, Sqls results, Span span) {
  const Type type = unifyChoices(builder, results, span);
  std::string text = "CASE";
  for (size_t i = 0; i < conditions.size(); ++i)
    text += concat(" WHEN ", conditions[i].text, " THEN ", results[i].text);
  if (results.back().text != "NULL") text += concat(" ELSE ", results.back().text);
  Sql result = opaque(builder, text + " END", type);
  result.binding = Sql::Binding::Operator;
  return result;
}

}  // namespace rowrex::trino
