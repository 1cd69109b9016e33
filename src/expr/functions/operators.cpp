// Arithmetic on numbers, times and intervals, and the operators on text.
#include <cmath>

#include "core/calendar.h"
#include "core/number.h"
#include "core/text.h"
#include "expr/kernel.h"
#include "expr/like.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

// Overflow is read off the signs, since the compiler's own checks are not vectorised.
Checked<int64_t> addIntegers(int64_t a, int64_t b) {
  const auto sum = static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  return {sum, ((a ^ sum) & (b ^ sum)) < 0};
}

Checked<int64_t> subtractIntegers(int64_t a, int64_t b) {
  const auto difference = static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
  return {difference, ((a ^ b) & (a ^ difference)) < 0};
}

Checked<int64_t> multiplyIntegers(int64_t a, int64_t b) {
  if (a == static_cast<int32_t>(a) && b == static_cast<int32_t>(b)) return {a * b, false};
  int64_t product = 0;
  const bool overflowed = __builtin_mul_overflow(a, b, &product);
  return {product, overflowed};
}

Checked<int64_t> negateInteger(int64_t a) { return subtractIntegers(0, a); }
Checked<int64_t, kDivisionByZero> integerRemainder(int64_t a, int64_t b) {
  return {b == 0 || b == -1 ? 0 : a % b, b == 0};
}

double addReals(double a, double b) { return a + b; }
double subtractReals(double a, double b) { return a - b; }
double multiplyReals(double a, double b) { return a * b; }
double negateReal(double a) { return -a; }
Checked<double, kDivisionByZero> divideReals(double a, double b) { return {a / b, b == 0}; }
Checked<double, kDivisionByZero> realRemainder(double a, double b) { return {std::fmod(a, b), b == 0}; }

Checked<int64_t> inTimeRange(Checked<int64_t> time) { return {time.value, time.failed || !isInTimeRange(time.value)}; }
Checked<int64_t> orOverflow(std::optional<int64_t> value) { return {value.value_or(0), !value}; }

Checked<int64_t> later(int64_t time, int64_t interval) { return inTimeRange(addIntegers(time, interval)); }
Checked<int64_t> earlier(int64_t time, int64_t interval) { return inTimeRange(subtractIntegers(time, interval)); }
Checked<int64_t> monthsLater(int64_t time, int64_t months) { return orOverflow(addMonths(time, months)); }
Checked<int64_t> monthsEarlier(int64_t time, int64_t months) { return monthsLater(time, negateInteger(months).value); }

Checked<int64_t> scaleInterval(int64_t interval, double factor) {
  return orOverflow(roundToInteger(std::trunc(static_cast<double>(interval) * factor)));
}

Value divideInterval(const Call& call) {
  if (call[1].real() == 0) return call.fail(kDivisionByZero.code, kDivisionByZero.message);
  const auto quotient = roundToInteger(std::trunc(static_cast<double>(call[0].cell) / call[1].real()));
  return quotient ? Value::ofInteger(*quotient) : call.fail(kOverflow.code, kOverflow.message);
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

const Expr* operandItself(ExprBuilder& /*builder*/, Exprs operands, Span /*span*/) { return operands[0]; }

Value concatTexts(const Call& call) { return call.text(concat(call[0].text(), call[1].text())); }

Value like(const Call& call) {
  const std::string_view escape = call.size() > 2 ? call[2].text() : std::string_view();
  if (call.size() > 2 && countCodePoints(escape) != 1)
    return call.fail("invalid_argument", "ESCAPE takes exactly one character");
  if (!isValidLikePattern(call[1].text(), escape)) {
    return call.fail("invalid_argument", "in a LIKE pattern, the escape character must be followed by %, _ or itself");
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
    {.signature = "+(bigint) -> bigint", .expand = operandItself},
    {.signature = "+(double) -> double", .expand = operandItself},
    {.signature = "+(interval) -> interval", .expand = operandItself},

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
    {"*(interval, double) -> interval", "", strictBody<scaleInterval>()},
    {"*(interval year to month, double) -> interval year to month", "", strictBody<scaleInterval>()},
    {.signature = "*(double, interval) -> interval", .expand = swapped<'*'>},
    {.signature = "*(double, interval year to month) -> interval year to month", .expand = swapped<'*'>},

    {"/(double, double) -> double", "", strictBody<divideReals>()},
    {"/(interval, double) -> interval", "", {divideInterval}},
    {"/(interval year to month, double) -> interval year to month", "", {divideInterval}},
    {"/(interval, interval) -> double", "", strictBody<intervalRatio>()},

    {"%(bigint, bigint) -> bigint", "", strictBody<integerRemainder>()},
    {"%(double, double) -> double", "", strictBody<realRemainder>()},

    {"||(varchar, varchar) -> varchar", "", {concatTexts}},
    {"like(text: varchar, pattern: varchar, escape?: varchar) -> boolean", "", {like}},
});

}  // namespace

void addOperators(Registry& registry) { registry.add("Operators", kOperators); }

}  // namespace rowrex
