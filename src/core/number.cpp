#include "core/number.h"

#include <fast_float/fast_float.h>

#include <cmath>

#include "core/scientific.h"
#include "core/text.h"

namespace rowrex {
namespace {

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
  text = trimSpaces(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  // A double that is too large or too small reads as infinity or zero.
  const bool read = error == std::errc() || (std::floating_point<Number> && error == std::errc::result_out_of_range);
  return read && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<int64_t> parseInteger(std::string_view text) { return parseWhole<int64_t>(text); }

std::optional<double> parseReal(std::string_view text) { return parseWhole<double>(text); }

std::string formatReal(double value) {
  if (std::isnan(value)) return "NaN";
  if (value == 0) return "0";
  if (value < 0) return "-" + formatReal(-value);
  if (std::isinf(value)) return "Infinity";

  const std::string text = formatScientific(value);
  const std::string_view scientific = text;
  const std::string_view mantissa = scientific.substr(0, scientific.find('e'));
  const int64_t exponent = parseInteger(scientific.substr(mantissa.size() + 1)).value_or(0);
  if (exponent < -6 || exponent > 20) return concat(mantissa, exponent < 0 ? "e" : "e+", exponent);

  std::string digits(mantissa);
  std::erase(digits, '.');
  if (exponent < 0) return concat("0.", std::string(-exponent - 1, '0'), digits);
  const auto wholeDigits = static_cast<size_t>(exponent + 1);
  return digits.size() > wholeDigits ? digits.insert(wholeDigits, ".")
                                     : digits.append(wholeDigits - digits.size(), '0');
}

std::optional<int64_t> roundToInteger(double value) {
  const double rounded = std::round(value);
  if (rounded >= -0x1p63 && rounded < 0x1p63) return static_cast<int64_t>(rounded);
  return std::nullopt;
}

}  // namespace rowrex
