// Rounding, powers, logarithms and trigonometry.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/number.h"
#include "expr/functions/arithmetic.h"
#include "expr/functions/support.h"

namespace rowrex {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Every power of ten that a double holds exactly.
constexpr auto kPowersOfTen = [] {
  std::array<double, 23> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

int64_t signInteger(int64_t x) { return std::clamp<int64_t>(x, -1, 1); }
double signReal(double x) { return x > 0 ? 1 : (x < 0 ? -1 : x); }
double ceiling(double x) { return std::ceil(x); }
double floorReal(double x) { return std::floor(x); }
double truncateReal(double x) { return std::trunc(x); }
/// As std::round, which is no instruction. Adding a full half would carry the double just below 0.5 up to 1.
double roundReal(double x) { return std::trunc(x + std::copysign(0.49999999999999994, x)); }

template <bool kTruncates>
double realToDigits(double x, int64_t digits) {
  const uint64_t places = magnitudeOf(digits);
  const double factor =
      places < kPowersOfTen.size() ? kPowersOfTen[places] : std::pow(10.0, static_cast<double>(places));
  const double scaled = digits < 0 ? x / factor : x * factor;
  if (!(std::abs(scaled) < 0x1p52)) return x;
  const auto unscaled = [&](double whole) {
    return whole == 0 ? whole : (digits < 0 ? whole * factor : whole / factor);
  };
  // Truncating the scaled value would turn 1.15 into 1.14, since 1.15 * 100 falls just short of 115.
  const double nearest = roundReal(scaled);
  const bool overshoots = kTruncates && std::abs(unscaled(nearest)) > std::abs(x);
  return unscaled(overshoots ? nearest - signReal(x) : nearest);
}

template <bool kTruncates>
Checked<int64_t> integerToDigits(int64_t x, int64_t digits) {
  if (digits >= 0) return {x, false};
  if (digits < -18) return {0, !kTruncates && digits == -19 && magnitudeOf(x) >= 5'000'000'000'000'000'000};
  const auto step = static_cast<int64_t>(kPowersOfTen[-digits]);
  const int64_t rest = x % step;
  return addIntegers(x - rest, !kTruncates && std::abs(rest) * 2 >= step ? signInteger(x) * step : 0);
}

double squareRoot(double x) { return std::sqrt(x); }
double logarithm(double base, double x) { return std::log(x) / std::log(base); }
/// C makes these cases 1.
double power(double x, double y) { return std::abs(x) == 1 && !std::isfinite(y) ? kNan : std::pow(x, y); }
double degrees(double x) { return x * (180 / std::numbers::pi); }
double radians(double x) { return x * (std::numbers::pi / 180); }
bool isNan(double x) { return std::isnan(x); }
bool isFinite(double x) { return std::isfinite(x); }
bool isInfinite(double x) { return std::isinf(x); }
double divideOrZero(double x, double y) { return y == 0 ? 0 : x / y; }

Value pi(const Call& /*call*/) { return Value::ofReal(std::numbers::pi); }
Value euler(const Call& /*call*/) { return Value::ofReal(std::numbers::e); }
Value notANumber(const Call& /*call*/) { return Value::ofReal(kNan); }
Value infinity(const Call& /*call*/) { return Value::ofReal(std::numeric_limits<double>::infinity()); }

/// Picks the overload for doubles out of <cmath>.
template <double (*kFunction)(double)>
constexpr Body realBody() {
  return strictBody<kFunction>();
}
double angleOf(double y, double x) { return std::atan2(y, x); }

const Expr* modulo(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCall(builder, "%", std::move(arguments), span);
}

const Expr* divideOrNull(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCall(builder, "/", {arguments[0], makeCall(builder, "nullifzero", {arguments[1]}, span)}, span);
}

Value equalWidthBucket(const Call& call) {
  const double x = call[0].real();
  const double from = call[1].real();
  const double to = call[2].real();
  const int64_t count = call[3].integer();
  if (count <= 0) return invalid(call, "the number of buckets must be positive");
  if (std::isnan(x)) return invalid(call, "NaN belongs in no bucket");
  if (!std::isfinite(from) || !std::isfinite(to) || from == to)
    return invalid(call, "the bounds must be finite and differ");
  const auto [low, high] = std::minmax(from, to);
  // Counted from 0 for the first bucket, upwards from the lower bound.
  std::optional<int64_t> index = x < low ? -1 : count;
  if (x >= low && x < high) index = roundToInteger(std::floor(static_cast<double>(count) * (x - low) / (high - low)));
  const Checked<int64_t> bucket =
      from < to ? addIntegers(index.value_or(0), 1) : subtractIntegers(count, index.value_or(0));
  return index && !bucket.failed ? Value::ofInteger(bucket.value) : call.fail(kOverflow.code, kOverflow.message);
}

Value listedBucket(const Call& call) {
  const double x = call[0].real();
  if (std::isnan(x)) return invalid(call, "NaN belongs in no bucket");
  if (call[1].elements().empty()) return invalid(call, "there must be at least one bound");
  int64_t bucket = 0;
  double previous = std::numeric_limits<double>::lowest();
  for (const Value bound : call[1].elements()) {
    if (bound.isNull() || !std::isfinite(bound.real()) || bound.real() < previous)
      return invalid(call, "the bounds must be finite and ascend");
    previous = bound.real();
    bucket += x >= previous ? 1 : 0;
  }
  return Value::ofInteger(bucket);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"abs(x: bigint) -> bigint", "The absolute value.", strictBody<absInteger>()},
    {"abs(x: double) -> double", "", strictBody<absReal>()},
    {"abs(x: interval) -> interval", "", strictBody<absInteger>()},
    {"sign(x: bigint) -> bigint", "-1, 0 or 1.", strictBody<signInteger>()},
    {"sign(x: double) -> double", "", strictBody<signReal>()},
    {"ceil(x: bigint) -> bigint", "Rounds up.", {}, firstArgument},
    {"ceil(x: double) -> double", "", strictBody<ceiling>()},
    {"floor(x: bigint) -> bigint", "Rounds down.", {}, firstArgument},
    {"floor(x: double) -> double", "", strictBody<floorReal>()},
    {"round(x: bigint) -> bigint",
     "Rounds halves away from zero; negative `digits` count leftwards from the point.",
     {},
     firstArgument},
    {"round(x: double) -> double", "", strictBody<roundReal>()},
    {"round(x: bigint, digits: bigint) -> bigint", "", strictBody<integerToDigits<false>>()},
    {"round(x: double, digits: bigint) -> double", "", strictBody<realToDigits<false>>()},
    {"truncate(x: bigint) -> bigint", "Rounds towards zero.", {}, firstArgument},
    {"truncate(x: double) -> double", "", strictBody<truncateReal>()},
    {"truncate(x: bigint, digits: bigint) -> bigint", "", strictBody<integerToDigits<true>>()},
    {"truncate(x: double, digits: bigint) -> double", "", strictBody<realToDigits<true>>()},
    {"mod(x: bigint, y: bigint) -> bigint", "`x % y`, which has the sign of `x`.", {}, modulo},
    {"mod(x: double, y: double) -> double", "", {}, modulo},
    {"div0(x: double, y: double) -> double", "`x / y`, or 0 if `y` is 0.", strictBody<divideOrZero>()},
    {"safe_divide(x: double, y: double) -> double", "`x / y`, or NULL if `y` is 0.", {}, divideOrNull},
    {"sqrt(x: double) -> double", "The square root, which is NaN for a negative number.", strictBody<squareRoot>()},
    {"cbrt(x: double) -> double", "The cube root.", realBody<::cbrt>()},
    {"power(x: double, y: double) -> double", "`x` to the power of `y`.", strictBody<power>()},
    {"exp(x: double) -> double", "Euler's number to the power of `x`.", realBody<::exp>()},
    {"ln(x: double) -> double", "The natural logarithm.", realBody<::log>()},
    {"log(base: double, x: double) -> double",
     "The logarithm to a base, which must be given since engines assume different ones.", strictBody<logarithm>()},
    {"log2(x: double) -> double", "The logarithm to base 2.", realBody<::log2>()},
    {"log10(x: double) -> double", "The logarithm to base 10.", realBody<::log10>()},
    {"sin(x: double) -> double", "The sine of an angle in radians.", realBody<::sin>()},
    {"cos(x: double) -> double", "The cosine of an angle in radians.", realBody<::cos>()},
    {"tan(x: double) -> double", "The tangent of an angle in radians.", realBody<::tan>()},
    {"asin(x: double) -> double", "The arc sine.", realBody<::asin>()},
    {"acos(x: double) -> double", "The arc cosine.", realBody<::acos>()},
    {"atan(x: double) -> double", "The arc tangent.", realBody<::atan>()},
    {"atan2(y: double, x: double) -> double", "The angle of the point (x, y).", strictBody<angleOf>()},
    {"sinh(x: double) -> double", "The hyperbolic sine.", realBody<::sinh>()},
    {"cosh(x: double) -> double", "The hyperbolic cosine.", realBody<::cosh>()},
    {"tanh(x: double) -> double", "The hyperbolic tangent.", realBody<::tanh>()},
    {"degrees(x: double) -> double", "Radians as degrees.", strictBody<degrees>()},
    {"radians(x: double) -> double", "Degrees as radians.", strictBody<radians>()},
    {"pi() -> double", "π.", {pi}},
    {"e() -> double", "Euler's number.", {euler}},
    {"nan() -> double", "The double that is not a number.", {notANumber}},
    {"infinity() -> double", "Positive infinity.", {infinity}},
    {"is_nan(x: double) -> boolean", "Whether it is NaN.", strictBody<isNan>()},
    {"is_finite(x: double) -> boolean", "Whether it is neither infinite nor NaN.", strictBody<isFinite>()},
    {"is_infinite(x: double) -> boolean", "Whether it is infinite.", strictBody<isInfinite>()},
    {"width_bucket(x: double, from: double, to: double, count: bigint) -> bigint",
     "Which of `count` equal buckets holds `x`, from 1, with 0 and `count + 1` for what lies outside.",
     {equalWidthBucket}},
    {"width_bucket(x: double, bounds: array(double)) -> bigint",
     "With ascending bounds, how many of them `x` reaches.",
     {listedBucket}},
});

constexpr auto kAliases = std::to_array<Alias>(
    {{"ceiling", "ceil"}, {"trunc", "truncate"}, {"pow", "power"}, {"isnan", "is_nan"}, {"is_inf", "is_infinite"}});

}  // namespace

void addNumberFunctions(Registry& registry) { registry.add("Numbers", kFunctions, kAliases); }

}  // namespace rowrex
