#include "exec/spelled_number.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "core/number.h"
#include "core/text.h"

namespace rowrex {
namespace {

using Form = SpelledNumber::Form;
using Words = std::span<const std::string_view>;

constexpr auto kCurrencySigns = std::to_array<std::string_view>({"$", "€", "£", "¥", "₹", "₩", "₽", "R$"});
constexpr auto kMinusSigns = std::to_array<std::string_view>({"-", "\u2212", "\u2013"});
constexpr auto kSpaces = std::to_array<std::string_view>({" ", "\u00A0", "\u202F", "\u2009"});
constexpr auto kApostrophes = std::to_array<std::string_view>({"'", "\u2019"});

/// Takes one of the words off the front, and gives it. Empty if there is none.
[[gnu::noinline]] std::string_view takeAny(std::string_view& text, Words words) {
  for (const std::string_view word : words) {
    if (!text.starts_with(word)) continue;
    text.remove_prefix(word.size());
    return word;
  }
  return {};
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

size_t takeDigits(std::string_view& text, std::string& plain) {
  const size_t count = std::ranges::find_if_not(text, isDigit) - text.begin();
  plain += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

/// Takes the digits before the decimal mark. Groups are of three, or of two before the last as in India.
bool takeWholePart(std::string_view& text, char groupMark, std::string& plain) {
  const bool startsWithZero = text.starts_with('0');
  const size_t first = takeDigits(text, plain);
  if (first == 0 || first > 3 || startsWithZero) return true;
  for (size_t group = 3;;) {
    std::string_view rest = text;
    const bool isComma = rest.starts_with(',');
    const bool marked =
        take(rest, groupMark) || !takeAny(rest, kSpaces).empty() || !takeAny(rest, kApostrophes).empty();
    if (!marked || rest.empty() || !isDigit(rest.front())) return group == 3;
    group = takeDigits(rest, plain);
    if (group != 3 && (group != 2 || !isComma || first > 2)) return false;
    text = rest;
  }
}

void takeExponent(std::string_view& text, std::string& plain) {
  std::string_view rest = text;
  if (!take(rest, 'e') && !take(rest, 'E')) return;
  std::string exponent = take(rest, '-') ? "e-" : "e";
  take(rest, '+');
  if (takeDigits(rest, exponent) == 0) return;
  plain += exponent;
  text = rest;
}

bool isUnit(std::string_view text) {
  constexpr size_t kLongestUnit = 8;
  constexpr auto kOrdinals = std::to_array<std::string_view>({"st", "nd", "rd", "th"});
  const auto fits = [](char c) { return isAsciiLetter(c) || c == '%' || c == '/' || static_cast<uint8_t>(c) >= 0x80; };
  return text.size() <= kLongestUnit && std::ranges::all_of(text, fits) &&
         std::ranges::find(kOrdinals, text) == kOrdinals.end();
}

std::optional<SpelledNumber> numberOf(std::string_view plain, std::string_view unit) {
  if (const auto integer = parseInteger(plain)) return SpelledNumber{*integer, Form::Integer, unit};
  const auto real = parseReal(plain);
  // An exponent out of range, as in the hash `12e34567`, makes no number.
  if (!real || (std::isinf(*real) && isDigit(plain.back()))) return std::nullopt;
  const bool isWhole = std::ranges::all_of(plain.substr(1), isDigit) && plain.front() != '.';
  return SpelledNumber{std::bit_cast<Cell>(*real), isWhole ? Form::HugeInteger : Form::Real, unit};
}

}  // namespace

std::optional<SpelledNumber> parseSpelledNumber(std::string_view text, char decimalMark) {
  text = trimSpaces(text);
  if (decimalMark == '.' && !text.empty() && isDigit(text.back())) {
    if (const auto number = numberOf(text, {})) return number;
  }
  bool negative = text.size() > 2 && text.front() == '(' && text.back() == ')';
  if (negative) text = text.substr(1, text.size() - 2);
  const auto takeMinus = [&] { negative = negative || !takeAny(text, kMinusSigns).empty(); };
  if (!take(text, '+')) takeMinus();
  std::string_view unit = takeAny(text, kCurrencySigns);
  if (!unit.empty()) {
    takeAny(text, kSpaces);
    takeMinus();
  }
  if (equalsIgnoringAsciiCase(text, "inf") || equalsIgnoringAsciiCase(text, "infinity"))
    return numberOf(negative ? "-inf" : "inf", unit);

  std::string plain;
  if (!takeWholePart(text, decimalMark == '.' ? ',' : '.', plain)) return std::nullopt;
  if (take(text, decimalMark)) takeDigits(text, plain += '.');
  takeExponent(text, plain);
  takeMinus();
  if (unit.empty()) {
    takeAny(text, kSpaces);
    if (isCurrencySign(text) || isUnit(text)) unit = std::exchange(text, {});
  }
  if (!text.empty() || plain.empty()) return std::nullopt;
  return numberOf(negative ? "-" + plain : plain, unit);
}

bool isCurrencySign(std::string_view unit) { return std::ranges::find(kCurrencySigns, unit) != kCurrencySigns.end(); }

}  // namespace rowrex
