#pragma once

// Numbers as people and spreadsheets write them: `1,234.5`, `1.234,5`, `(12)`, `$3`, `40 %`.

#include <optional>
#include <string_view>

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

bool isCurrencySign(std::string_view unit);

}  // namespace rowrex
