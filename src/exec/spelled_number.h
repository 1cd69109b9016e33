#pragma once

// Numbers as people and spreadsheets write them: `1,234.5`, `1.234,5`, `(12)`, `$3`, `40 %`.

#include <optional>
#include <string_view>

#include "core/text.h"
#include "core/value.h"

namespace rowrex {

struct SpelledNumber {
  enum class Form : uint8_t { Integer, Real, HugeInteger };

  /// An integer, or the bits of a double for the other two forms.
  Cell cell = 0;
  Form form = Form::Integer;
  /// A currency sign, or a word or `%` after the number.
  std::string_view unit;
};

/// `decimalMark` is '.' or ','. The other one may stand between thousands.
std::optional<SpelledNumber> parseSpelledNumber(std::string_view text, char decimalMark);

/// The same, but only for a few digits with a minus and a decimal mark, as nearly all are. False for any other text.
inline bool parsePlainNumber(std::string_view text, char decimalMark, Cell& cell, SpelledNumber::Form& form) {
  // Up to 15 digits and a power of ten are exact as doubles, so their quotient is the nearest double.
  constexpr size_t kExactDigits = 15;
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || text.size() > kExactDigits || !isDigit(text.back())) return false;
  int64_t digits = 0;
  int64_t scale = 0;
  for (const char c : text) {
    if (isDigit(c)) {
      digits = digits * 10 + (c - '0');
      scale *= 10;
    } else if (c == decimalMark && scale == 0) {
      scale = 1;
    } else {
      return false;
    }
  }
  form = scale == 0 ? SpelledNumber::Form::Integer : SpelledNumber::Form::Real;
  cell = negative ? -digits : digits;
  if (scale != 0)
    cell = std::bit_cast<Cell>(static_cast<double>(digits) / static_cast<double>(negative ? -scale : scale));
  return true;
}

bool isCurrencySign(std::string_view unit);

}  // namespace rowrex
