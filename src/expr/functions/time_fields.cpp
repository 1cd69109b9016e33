// The fields of times and intervals.
#include "expr/functions/time_fields.h"

#include "expr/functions/support.h"
#include "expr/kernel.h"

namespace rowrex {
namespace {

int64_t thursdayOf(int64_t time) { return startOfWeek(time) + 3 * kDay; }

int64_t year(int64_t time) { return civilDateOf(time).year; }
int64_t month(int64_t time) { return civilDateOf(time).month; }
int64_t quarter(int64_t time) { return (month(time) + 2) / 3; }
int64_t day(int64_t time) { return civilDateOf(time).day; }

template <int64_t kUnit, int64_t kPeriod>
int64_t clockField(int64_t time) {
  return (time - floorTo(time, kPeriod)) / kUnit;
}

template <int64_t kUnit>
int64_t wholeUnits(int64_t length) {
  return length / kUnit;
}

template <int64_t kUnit, int64_t kPeriod>
int64_t intervalField(int64_t length) {
  return length % kPeriod / kUnit;
}

double seconds(int64_t micros) { return static_cast<double>(micros) / kSecond; }
int64_t offsetFromUtc(int64_t /*time*/) { return 0; }

constexpr auto kFunctions = std::to_array<Function>({
    {"year(time: timestamp) -> bigint", "The year, or an interval's whole years.", strictBody<year>()},
    {"year(length: interval year to month) -> bigint", "", strictBody<wholeUnits<12>>()},
    {"quarter(time: timestamp) -> bigint", "From 1 to 4.", strictBody<quarter>()},
    {"month(time: timestamp) -> bigint", "From 1 to 12, or an interval's months beyond its years.",
     strictBody<month>()},
    {"month(length: interval year to month) -> bigint", "", strictBody<intervalField<1, 12>>()},
    {"week(time: timestamp) -> bigint", "The ISO week, from 1 to 53.", strictBody<weekOfYear>()},
    {"year_of_week(time: timestamp) -> bigint", "The year that the ISO week belongs to.", strictBody<yearOfWeek>()},
    {"day(time: timestamp) -> bigint", "The day of the month, or an interval's whole days.", strictBody<day>()},
    {"day(length: interval) -> bigint", "", strictBody<wholeUnits<kDay>>()},
    {"day_of_week(time: timestamp) -> bigint", "From 1 for Monday to 7 for Sunday.", strictBody<dayOfWeek>()},
    {"day_of_year(time: timestamp) -> bigint", "From 1 to 366.", strictBody<dayOfYear>()},
    {"hour(time: timestamp) -> bigint", "The hour of the day, or an interval's hours beyond its days.",
     strictBody<clockField<kHour, kDay>>()},
    {"hour(length: interval) -> bigint", "", strictBody<intervalField<kHour, kDay>>()},
    {"minute(time: timestamp) -> bigint", "The minute of the hour.", strictBody<clockField<kMinute, kHour>>()},
    {"minute(length: interval) -> bigint", "", strictBody<intervalField<kMinute, kHour>>()},
    {"second(time: timestamp) -> bigint", "The whole second of the minute.",
     strictBody<clockField<kSecond, kMinute>>()},
    {"second(length: interval) -> bigint", "", strictBody<intervalField<kSecond, kMinute>>()},
    {"millisecond(time: timestamp) -> bigint", "The millisecond of the second.",
     strictBody<clockField<kMillisecond, kSecond>>()},
    {"millisecond(length: interval) -> bigint", "", strictBody<intervalField<kMillisecond, kSecond>>()},
    {"timezone_hour(time: timestamp) -> bigint", "0, since all times are in UTC.", strictBody<offsetFromUtc>()},
    {"timezone_minute(time: timestamp) -> bigint", "0, since all times are in UTC.", strictBody<offsetFromUtc>()},
    {"epoch(time: timestamp) -> double", "The seconds since 1970, or in an interval, with their fraction.",
     strictBody<seconds>()},
    {"epoch(length: interval) -> double", "", strictBody<seconds>()},
});

constexpr auto kAliases = std::to_array<Alias>({{"week_of_year", "week"},
                                                {"weekofyear", "week"},
                                                {"weekiso", "week"},
                                                {"isoweek", "week"},
                                                {"yow", "year_of_week"},
                                                {"yearofweekiso", "year_of_week"},
                                                {"isoyear", "year_of_week"},
                                                {"day_of_month", "day"},
                                                {"dayofmonth", "day"},
                                                {"dow", "day_of_week"},
                                                {"dayofweekiso", "day_of_week"},
                                                {"isodow", "day_of_week"},
                                                {"doy", "day_of_year"},
                                                {"dayofyear", "day_of_year"},
                                                {"to_unixtime", "epoch"}});

/// Each field is the function of that name.
const Expr* datePart(ExprBuilder& builder, Exprs arguments, Span span) {
  const Expr& field = *arguments[0];
  if (!field.isConstant() || !field.constant.isValid())
    compileError("invalid_argument", "the field must be a constant, such as 'hour'", field.span);
  const std::string written = asciiLower(field.constant.text());
  const Registry::Entry* named = Registry::builtIn().find(written);
  const auto unit = unitArgumentNamed(written);
  std::vector<std::string> fields;
  for (const Function& function : kFunctions) {
    if (function.description.empty()) continue;
    const std::string& name = fields.emplace_back(function.signature.substr(0, function.signature.find('(')));
    if (unit ? unit == timeUnitNamed(name) : named != nullptr && named->functions[0] == &function)
      return makeCall(builder, name, {arguments[1]}, span);
  }
  compileError("invalid_argument", concat("a time has no field ", quoteForMessage(written)), field.span,
               suggestAmong(written, fields, "fields"));
}

constexpr auto kDatePart = std::to_array<Function>({
    {"date_part(field: varchar, time: any) -> bigint",
     "`EXTRACT(field FROM time)`: the function that the field names, from `year` to `millisecond`, or `epoch`, which "
     "gives a double.",
     {},
     datePart},
});

}  // namespace

int64_t startOfWeek(int64_t time) { return floorTo(time + 3 * kDay, kWeek) - 3 * kDay; }  // 1970 began on a Thursday
int64_t dayOfWeek(int64_t time) { return (time - startOfWeek(time)) / kDay + 1; }
int64_t weekOfYear(int64_t time) { return (dayOfYear(thursdayOf(time)) + 6) / 7; }
int64_t yearOfWeek(int64_t time) { return year(thursdayOf(time)); }

int64_t dayOfYear(int64_t time) {
  const CivilDate date = civilDateOf(time);
  int64_t days = date.day;
  for (int earlier = 1; earlier < date.month; ++earlier) days += daysInMonth(date.year, earlier);
  return days;
}

std::optional<TimeUnit> unitArgumentNamed(std::string_view name) {
  // `m` is missing because some engines mean minutes by it, and others months.
  for (const std::string_view unit : {"year", "quarter", "week", "day", "hour", "second"}) {
    if (equalsIgnoringAsciiCase(name, unit.substr(0, 1))) return timeUnitNamed(unit);
  }
  return timeUnitNamed(name);
}

void addTimeFieldFunctions(Registry& registry) {
  registry.add("Fields of times", kFunctions, kAliases);
  registry.add("Fields of times", kDatePart);
}

}  // namespace rowrex
