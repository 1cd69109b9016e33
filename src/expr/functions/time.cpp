// Moving, rounding, comparing and converting times.
#include <algorithm>
#include <cmath>

#include "core/number.h"
#include "expr/casts.h"
#include "expr/clock.h"
#include "expr/functions/arithmetic.h"
#include "expr/functions/support.h"
#include "expr/functions/time_fields.h"

namespace rowrex {
namespace {

// A unit's name is read once, into a step that kernels can take: microseconds if positive, months if negative.

bool keepsDates(int64_t step) { return step < 0 || step % kDay == 0; }

Value readStep(const Call& call) {
  const auto unit = unitArgumentNamed(call[0].text());
  if (!unit) {
    return call.fail("invalid_argument", concat(quoteForMessage(call[0].text()), " is no unit of time"),
                     "use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond");
  }
  return Value::ofInteger(unit->micros - unit->months);
}

Value stepForDates(const Call& call) {
  return keepsDates(call[0].integer()) ? call[0] : invalid(call, "a date moves by whole days only");
}

const Expr* stepOf(ExprBuilder& builder, const Expr* unit) {
  return checkedLiteral(builder.call("time_unit", {readStep}, Kind::Bigint, {unit}, unit->span));
}

Checked<int64_t> addSteps(int64_t step, int64_t count, int64_t time) {
  const Checked<int64_t> length = multiplyIntegers(std::abs(step), count);
  if (length.failed) return length;
  return step < 0 ? monthsLater(time, length.value) : later(time, length.value);
}

int64_t wholeMonthsBetween(int64_t from, int64_t to) {
  if (to < from) return -wholeMonthsBetween(to, from);
  const CivilDate first = civilDateOf(from);
  const CivilDate last = civilDateOf(to);
  const int64_t months = (last.year - first.year) * 12 + (last.month - first.month);
  return addMonths(from, months).value_or(INT64_MAX) > to ? months - 1 : months;
}

int64_t stepsBetween(int64_t step, int64_t from, int64_t to) {
  if (step == 0) return 0;
  return step < 0 ? wholeMonthsBetween(from, to) / -step : (to - from) / step;
}

Checked<int64_t> truncateTime(int64_t step, int64_t time) {
  if (step == 0) return {0, false};
  if (step > 0) return inTimeRange({step == kWeek ? startOfWeek(time) : floorTo(time, step), false});
  const CivilDate date = civilDateOf(time);
  return orOverflow(midnightOf({date.year, date.month - (date.month - 1) % static_cast<int>(-step), 1}));
}

/// As with `+`, a date moved by less than days is a timestamp. Only a constant unit can tell that in advance.
const Expr* dateAdd(ExprBuilder& builder, Exprs arguments, Span span) {
  const Expr* step = stepOf(builder, arguments[0]);
  const bool isDate = arguments[2]->type == Kind::Date && (!step->isConstant() || keepsDates(step->constant.cell));
  arguments[0] = isDate ? builder.call("date_unit", {stepForDates}, Kind::Bigint, {step}, step->span) : step;
  return builder.call("date_add", strictBody<addSteps>(), isDate ? Kind::Date : Kind::Timestamp, std::move(arguments),
                      span);
}

const Expr* dateDiff(ExprBuilder& builder, Exprs arguments, Span span) {
  arguments[0] = stepOf(builder, arguments[0]);
  return builder.call("date_diff", strictBody<stepsBetween>(), Kind::Bigint, std::move(arguments), span);
}

const Expr* dateTrunc(ExprBuilder& builder, Exprs arguments, Span span) {
  return builder.call("date_trunc", strictBody<truncateTime>(), arguments[1]->type,
                      {stepOf(builder, arguments[0]), arguments[1]}, span);
}

Checked<int64_t> lastDayOfMonth(int64_t time) {
  const CivilDate date = civilDateOf(time);
  return orOverflow(midnightOf({date.year, date.month, daysInMonth(date.year, date.month)}));
}

Checked<int64_t> addMonthsKeepingEnd(int64_t time, int64_t months) {
  const Checked<int64_t> moved = monthsLater(time, months);
  const int64_t midnight = floorTo(time, kDay);
  if (moved.failed || lastDayOfMonth(time).value != midnight) return moved;
  const Checked<int64_t> end = lastDayOfMonth(moved.value);
  return end.failed ? end : later(end.value, time - midnight);
}

template <int64_t kUnit>
Checked<int64_t> fromEpoch(int64_t count) {
  return inTimeRange(multiplyIntegers(count, kUnit));
}

template <int64_t kUnit>
int64_t sinceEpoch(int64_t time) {
  return floorDivide(time, kUnit);
}

Checked<int64_t> fromUnixTime(double seconds) {
  const auto milliseconds = roundToInteger(std::floor(seconds * 1000 + 0.5));
  return milliseconds ? fromEpoch<kMillisecond>(*milliseconds) : orOverflow(milliseconds);
}

int64_t toMilliseconds(int64_t length) { return length / kMillisecond; }

Value makeDate(const Call& call) {
  const auto field = [&](size_t i) {
    return static_cast<int>(std::clamp<int64_t>(call[i].integer(), INT32_MIN, INT32_MAX));
  };
  const auto midnight = midnightOf({field(0), field(1), field(2)});
  return midnight ? Value::ofInteger(*midnight) : invalid(call, "there is no such day");
}

template <Kind kKind, int64_t kPrecision>
// NOLINTNEXTLINE(performance-unnecessary-value-param): the registry sets the signature
const Expr* present(ExprBuilder& builder, Exprs /*arguments*/, Span span) {
  return builder.constant(kKind, Value::ofInteger(floorTo(readClock(builder, span), kPrecision)), span);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"now() -> timestamp", "When the query started, to the millisecond.", {}, present<Kind::Timestamp, kMillisecond>},
    {"current_date() -> date", "The day on which the query started.", {}, present<Kind::Date, kDay>},
    {"make_date(year: bigint, month: bigint, day: bigint) -> date", "The date with these fields.", {makeDate}},
    {"date_trunc(unit: varchar, time: timestamp) -> timestamp",
     "The start of the unit that holds the time.",
     {},
     dateTrunc},
    {"date_trunc(unit: varchar, time: date) -> date", "", {}, dateTrunc},
    {"date_add(unit: varchar, count: bigint, time: timestamp) -> timestamp",
     "The time so many units later; a day past a month's end becomes its last.",
     {},
     dateAdd},
    {"date_add(unit: varchar, count: bigint, time: date) -> date", "", {}, dateAdd},
    {"date_diff(unit: varchar, from: timestamp, to: timestamp) -> bigint",
     "How many whole units pass from one time to the other.",
     {},
     dateDiff},
    {"add_months(time: timestamp, months: bigint) -> timestamp",
     "So many months later; a month's last day stays a last day.", strictBody<addMonthsKeepingEnd>()},
    {"add_months(time: date, months: bigint) -> date", "", strictBody<addMonthsKeepingEnd>()},
    {"last_day_of_month(time: timestamp) -> date", "The last day of the time's month.", strictBody<lastDayOfMonth>()},
    {"from_unixtime(seconds: double) -> timestamp", "The time so many seconds after 1970, to the millisecond.",
     strictBody<fromUnixTime>()},
    {"timestamp_seconds(seconds: bigint) -> timestamp", "The time so many seconds after 1970.",
     strictBody<fromEpoch<kSecond>>()},
    {"timestamp_millis(milliseconds: bigint) -> timestamp", "The time so many milliseconds after 1970.",
     strictBody<fromEpoch<kMillisecond>>()},
    {"timestamp_micros(microseconds: bigint) -> timestamp", "The time so many microseconds after 1970.",
     strictBody<fromEpoch<1>>()},
    {"unix_seconds(time: timestamp) -> bigint", "The seconds since 1970, rounded down.",
     strictBody<sinceEpoch<kSecond>>()},
    {"unix_millis(time: timestamp) -> bigint", "The milliseconds since 1970, rounded down.",
     strictBody<sinceEpoch<kMillisecond>>()},
    {"unix_micros(time: timestamp) -> bigint", "The microseconds since 1970.", strictBody<sinceEpoch<1>>()},
    {"to_milliseconds(length: interval) -> bigint", "The whole milliseconds in an interval.",
     strictBody<toMilliseconds>()},
});

constexpr auto kAliases = std::to_array<Alias>({{"current_timestamp", "now"},
                                                {"getdate", "now"},
                                                {"sysdate", "now"},
                                                {"localtimestamp", "now"},
                                                {"last_day", "last_day_of_month"}});

}  // namespace

void addTimeFunctions(Registry& registry) { registry.add("Times", kFunctions, kAliases); }

}  // namespace rowrex
