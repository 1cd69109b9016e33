// Cutting, joining and changing texts. Lengths and positions count code points.
#include <algorithm>

#include "core/code_points.h"
#include "core/deadline.h"
#include "core/limits.h"
#include "expr/functions/support.h"

namespace rowrex {
namespace {

Value length(const Call& call) { return Value::ofInteger(static_cast<int64_t>(countCodePoints(call[0].text()))); }
Value octetLength(const Call& call) { return Value::ofInteger(static_cast<int64_t>(call[0].text().size())); }

Value upper(const Call& call) {
  return isAscii(call[0].text()) ? call.text(asciiUpper(call[0].text())) : callHost(call, "upper");
}

Value lower(const Call& call) {
  return isAscii(call[0].text()) ? call.text(asciiLower(call[0].text())) : callHost(call, "lower");
}

Value normalize(const Call& call) {
  const std::string_view form = call.size() > 1 ? call[1].text() : "NFC";
  if (form != "NFC" && form != "NFD" && form != "NFKC" && form != "NFKD")
    return invalid(call, "the form must be 'NFC', 'NFD', 'NFKC' or 'NFKD'");
  return isAscii(call[0].text()) ? call[0] : callHost(call, "normalize");
}

std::string_view firstOf(std::string_view text, uint64_t count) {
  return text.substr(0, skipCodePoints(text, 0, count));
}

Value substring(const Call& call) {
  std::string_view text = call[0].text();
  int64_t start = call[1].integer();
  if (start < 0) start += static_cast<int64_t>(countCodePoints(text)) + 1;
  if (start <= 0) return call.text("");
  text.remove_prefix(skipCodePoints(text, 0, start - 1));
  return call.text(call.size() > 2 ? firstOf(text, std::max<int64_t>(call[2].integer(), 0)) : text);
}

template <bool kFromLeft>
Value endOf(const Call& call) {
  if (call[1].integer() < 0) return invalid(call, "the length must not be negative");
  const std::string_view text = call[0].text();
  if (kFromLeft) return call.text(firstOf(text, call[1].integer()));
  const int64_t dropped = static_cast<int64_t>(countCodePoints(text)) - call[1].integer();
  return call.text(text.substr(skipCodePoints(text, 0, std::max<int64_t>(dropped, 0))));
}

Value concatTexts(const Call& call) {
  std::string text;
  for (size_t i = 0; i < call.size(); ++i) {
    checkValueSize(text.size() + call[i].text().size());
    text += call[i].text();
  }
  return call.text(text);
}

Value concatWithSeparator(const Call& call) {
  if (call[0].isNull()) return {};
  const std::vector<Value> arguments = argumentsOf(call);
  return joinValues(call, Kind::Varchar, std::span(arguments).subspan(1), call[0]);
}

Value concatArrayWithSeparator(const Call& call) {
  return joinValues(call, Kind::Varchar, call[1].elements(), call[0]);
}

/// Unicode's white space, less the spaces that forbid a line break.
constexpr std::string_view kSpaces =
    " \t\n\v\f\r\x1C\x1D\x1E\x1F\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200A\u2028\u2029\u205F"
    "\u3000";

Value trimSides(const Call& call, bool left, bool right) {
  std::string_view text = call[0].text();
  const std::string_view unwanted = call.size() > 1 ? call[1].text() : kSpaces;
  // In UTF-8, one character's bytes never occur inside or across others.
  const auto isUnwanted = [&](std::string_view character) {
    Deadline::spend(1 + unwanted.size() / 8);
    return unwanted.find(character) != std::string_view::npos;
  };
  while (left && !text.empty() && isUnwanted(firstOf(text, 1))) text.remove_prefix(skipCodePoints(text, 0, 1));
  while (right && !text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && isContinuationByte(text[last])) --last;
    if (!isUnwanted(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return call.text(text);
}

template <bool kLeft, bool kRight>
Value trim(const Call& call) {
  return trimSides(call, kLeft, kRight);
}

Value padSide(const Call& call, bool left) {
  const std::string_view text = call[0].text();
  const int64_t size = call[1].integer();
  const std::string_view padding = call.size() > 2 ? call[2].text() : " ";
  if (size < 0) return invalid(call, "the length must not be negative");
  if (padding.empty()) return invalid(call, "the padding must not be empty");
  const int64_t missing = size - static_cast<int64_t>(countCodePoints(text));
  if (missing <= 0) return call.text(firstOf(text, size));
  checkValueSize(missing);
  const uint64_t period = countCodePoints(padding);
  checkValueSize(missing / period * padding.size());
  std::string filler;
  for (uint64_t i = missing / period; i > 0; --i) {
    Deadline::spend(1 + padding.size() / 8);
    filler += padding;
  }
  filler += firstOf(padding, missing % period);
  return call.text(left ? filler.append(text) : filler.insert(0, text));
}

template <bool kLeft>
Value pad(const Call& call) {
  return padSide(call, kLeft);
}

Value reverse(const Call& call) {
  const std::string_view text = call[0].text();
  std::string reversed(text);
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = skipCodePoints(text, begin, 1);
    text.copy(&reversed[text.size() - end], end - begin, begin);
  }
  return call.text(reversed);
}

Value translate(const Call& call) {
  const std::u32string from = codePointsOf(call[1].text());
  const std::u32string to = codePointsOf(call[2].text());
  std::string text;
  for (const char32_t codePoint : codePointsOf(call[0].text())) {
    Deadline::spend(1 + from.size());
    const size_t index = from.find(codePoint);
    if (index == std::u32string::npos) appendCodePoint(text, codePoint);
    if (index < to.size()) appendCodePoint(text, to[index]);
  }
  return call.text(text);
}

Value character(const Call& call) {
  const int64_t number = call[0].integer();
  if (number < 0 || number > 0x10FFFF || (number >= 0xD800 && number <= 0xDFFF))
    return invalid(call, concat(number, " is not the code point of a character"));
  std::string text;
  appendCodePoint(text, number);
  return call.text(text);
}

Value codePoint(const Call& call) {
  const std::u32string codePoints = codePointsOf(call[0].text());
  return codePoints.size() == 1 ? Value::ofInteger(codePoints[0]) : invalid(call, "the text must be one character");
}

constexpr auto kOperators = std::to_array<Function>({{"||(varchar, varchar) -> varchar", "", {concatTexts}}});

constexpr auto kFunctions = std::to_array<Function>({
    {"length(text: varchar) -> bigint", "The number of characters.", {length}},
    {"octet_length(text: varchar) -> bigint", "The number of bytes in UTF-8.", {octetLength}},
    {"upper(text: varchar) -> varchar", "In upper case, character by character, so that `ß` stays.", {upper}},
    {"lower(text: varchar) -> varchar", "In lower case, character by character.", {lower}},
    {"normalize(text: varchar, form?: varchar) -> varchar",
     "In Unicode's normal form `'NFC'`, or else `'NFD'`, `'NFKC'` or `'NFKD'`.",
     {normalize}},
    {"substr(text: varchar, start: bigint, length?: bigint) -> varchar",
     "The part from `start`, which counts from the end if it is negative.",
     {substring}},
    {"left(text: varchar, length: bigint) -> varchar", "The first characters.", {endOf<true>}},
    {"right(text: varchar, length: bigint) -> varchar", "The last characters.", {endOf<false>}},
    {"concat(texts: varchar...) -> varchar", "One after the other, as with `||`.", {concatTexts}},
    {"concat_ws(separator: varchar, texts: varchar...) -> varchar",
     "The texts that are not NULL, with the separator between them.",
     {concatWithSeparator, Body::Sees::Nulls}},
    {"concat_ws(separator: varchar, texts: array(varchar)) -> varchar", "", {concatArrayWithSeparator}},
    {"trim(text: varchar, characters?: varchar) -> varchar",
     "Without white space, or these characters, at either end.",
     {trim<true, true>}},
    {"ltrim(text: varchar, characters?: varchar) -> varchar", "Trims the start only.", {trim<true, false>}},
    {"rtrim(text: varchar, characters?: varchar) -> varchar", "Trims the end only.", {trim<false, true>}},
    {"lpad(text: varchar, length: bigint, padding?: varchar) -> varchar",
     "Cut to the length, or padded to it on the left, by default with spaces.",
     {pad<true>}},
    {"rpad(text: varchar, length: bigint, padding?: varchar) -> varchar",
     "Cut to the length, or padded to it on the right.",
     {pad<false>}},
    {"reverse(text: varchar) -> varchar", "In the opposite order.", {reverse}},
    {"translate(text: varchar, from: varchar, to: varchar) -> varchar",
     "Swaps each character of `from` for the one at its place in `to`, or drops it if `to` is too short.",
     {translate}},
    {"chr(codepoint: bigint) -> varchar", "The character with this code point.", {character}},
    {"codepoint(character: varchar) -> bigint", "The code point of a text of one character.", {codePoint}},
});

constexpr auto kAliases = std::to_array<Alias>({{"len", "length"},
                                                {"char_length", "length"},
                                                {"character_length", "length"},
                                                {"byte_length", "octet_length"},
                                                {"ucase", "upper"},
                                                {"lcase", "lower"},
                                                {"substring", "substr"},
                                                {"btrim", "trim"}});

}  // namespace

void addTextFunctions(Registry& registry) {
  registry.add("Operators", kOperators);
  registry.add("Text", kFunctions, kAliases);
}

}  // namespace rowrex
