// Arithmetic on numbers, times and intervals, and LIKE.
#include <cmath>

#include "core/number.h"
#include "core/text.h"
#include "expr/functions/arithmetic.h"
#include "expr/functions/support.h"
#include "expr/like.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

Checked<int64_t, kDivisionByZero> integerRemainder(int64_t a, int64_t b) {
  return {b == 0 || b == -1 ? 0 : a % b, b == 0};
}

double negateReal(double a) { return -a; }
Checked<double, kDivisionByZero> realRemainder(double a, double b) { return {std::fmod(a, b), b == 0}; }

Checked<int64_t> monthsEarlier(int64_t time, int64_t months) { return monthsLater(time, negateInteger(months).value); }

/// Only whole months count. Microseconds are rounded, since 1.001 times a million falls just short of 1,001,000.
template <Kind kKind>
Checked<int64_t> lengthOf(double units) {
  return orOverflow(roundToInteger(kKind == Kind::Months ? std::trunc(units) : units));
}

template <Kind kKind>
Checked<int64_t> scaleInterval(int64_t interval, double factor) {
  return lengthOf<kKind>(widened(interval) * factor);
}

template <Kind kKind>
Value divideInterval(const Call& call) {
  if (call[1].real() == 0) return call.fail(kDivisionByZero.code, kDivisionByZero.message);
  const Checked<int64_t> quotient = lengthOf<kKind>(widened(call[0].cell) / call[1].real());
  return quotient.failed ? call.fail(kOverflow.code, kOverflow.message) : Value::ofInteger(quotient.value);
}

Checked<double, kDivisionByZero> intervalRatio(int64_t a, int64_t b) {
  return divideReals(static_cast<double>(a), static_cast<double>(b));
}

/// A date moved by whole days is a date; moved by anything else, a timestamp.
template <char kSign>
const Expr* moveDate(ExprBuilder& builder, Exprs operands, Span span) {
  const bool wholeDays = operands[1]->isConstant() && operands[1]->constant.cell % kDay == 0;
  return builder.call(kSign == '+' ? "+" : "-", strictBody<kSign == '+' ? later : earlier>(),
                      wholeDays ? Kind::Date : Kind::Timestamp, std::move(operands), span);
}

template <char kOp>
const Expr* swapped(ExprBuilder& builder, Exprs operands, Span span) {
  return makeCall(builder, kOp == '+' ? "+" : "*", {operands[1], operands[0]}, span);
}

Value like(const Call& call) {
  const std::string_view escape = call.size() > 2 ? call[2].text() : std::string_view();
  if (call.size() > 2 && countCodePoints(escape) != 1) return invalid(call, "ESCAPE takes exactly one character");
  if (!isValidLikePattern(call[1].text(), escape)) {
    return invalid(call, "in a LIKE pattern, the escape character must be followed by %, _ or itself");
  }
  return Value::ofBoolean(matchesLike(call[0].text(), call[1].text(), escape));
}

constexpr auto kOperators = std::to_array<Function>({
    {"+(bigint, bigint) -> bigint", "", strictBody<addIntegers>()},
    {"+(double, double) -> double", "", strictBody<addReals>()},
    {"+(timestamp, interval) -> timestamp", "", strictBody<later>()},
    {"+(timestamp, interval year to month) -> timestamp", "", strictBody<monthsLater>()},
    {"+(date, interval year to month) -> date", "", strictBody<monthsLater>()},
    {"+(interval, interval) -> interval", "", strictBody<addIntegers>()},
    {"+(interval year to month, interval year to month) -> interval year to month", "", strictBody<addIntegers>()},
    {.signature = "+(date, interval) -> date", .expand = moveDate<'+'>},
    {.signature = "+(interval, timestamp) -> timestamp", .expand = swapped<'+'>},
    {.signature = "+(interval, date) -> date", .expand = swapped<'+'>},
    {.signature = "+(interval year to month, timestamp) -> timestamp", .expand = swapped<'+'>},
    {.signature = "+(interval year to month, date) -> date", .expand = swapped<'+'>},
    {.signature = "+(bigint) -> bigint", .expand = firstArgument},
    {.signature = "+(double) -> double", .expand = firstArgument},
    {.signature = "+(interval) -> interval", .expand = firstArgument},

    {"-(bigint, bigint) -> bigint", "", strictBody<subtractIntegers>()},
    {"-(double, double) -> double", "", strictBody<subtractReals>()},
    {"-(timestamp, timestamp) -> interval", "", strictBody<subtractIntegers>()},
    {"-(timestamp, interval) -> timestamp", "", strictBody<earlier>()},
    {"-(timestamp, interval year to month) -> timestamp", "", strictBody<monthsEarlier>()},
    {"-(date, interval year to month) -> date", "", strictBody<monthsEarlier>()},
    {"-(interval, interval) -> interval", "", strictBody<subtractIntegers>()},
    {"-(interval year to month, interval year to month) -> interval year to month", "", strictBody<subtractIntegers>()},
    {.signature = "-(date, interval) -> date", .expand = moveDate<'-'>},
    {"-(bigint) -> bigint", "", strictBody<negateInteger>()},
    {"-(double) -> double", "", strictBody<negateReal>()},
    {"-(interval) -> interval", "", strictBody<negateInteger>()},
    {"-(interval year to month) -> interval year to month", "", strictBody<negateInteger>()},

    {"*(bigint, bigint) -> bigint", "", strictBody<multiplyIntegers>()},
    {"*(double, double) -> double", "", strictBody<multiplyReals>()},
    {"*(interval, double) -> interval", "", strictBody<scaleInterval<Kind::Interval>>()},
    {"*(interval year to month, double) -> interval year to month", "", strictBody<scaleInterval<Kind::Months>>()},
    {.signature = "*(double, interval) -> interval", .expand = swapped<'*'>},
    {.signature = "*(double, interval year to month) -> interval year to month", .expand = swapped<'*'>},

    {"/(double, double) -> double", "", strictBody<divideReals>()},
    {"/(interval, double) -> interval", "", {divideInterval<Kind::Interval>}},
    {"/(interval year to month, double) -> interval year to month", "", {divideInterval<Kind::Months>}},
    {"/(interval, interval) -> double", "", strictBody<intervalRatio>()},

    {"%(bigint, bigint) -> bigint", "", strictBody<integerRemainder>()},
    {"%(double, double) -> double", "", strictBody<realRemainder>()},

    {"like(text: varchar, pattern: varchar, escape?: varchar) -> boolean", "", {like}},
});

}  // namespace

void addOperators(Registry& registry) { registry.add("Operators", kOperators); }

}  // namespace rowrex
