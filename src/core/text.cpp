#include "core/text.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/excerpt.h"

namespace rowrex {
namespace {

template <class Text, class Action>
void forEachByte(Text& text, Action action) {
  inTimedSlices(text.size(), [&](size_t begin, size_t end) { std::for_each_n(&text[begin], end - begin, action); });
}

}  // namespace

std::string concatViews(std::initializer_list<std::string_view> parts) {
  std::string result;
  for (const std::string_view part : parts) result += part;
  return result;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) result += separator;
    result += parts[i];
  }
  return result;
}

std::string quoteForMessage(std::string_view text) { return concat("'", shortened(text, 60), "'"); }

std::string asciiUpper(std::string_view text) {
  std::string result(text);
  forEachByte(result, [](char& c) { c = asciiUpper(c); });
  return result;
}

std::string asciiLower(std::string_view text) {
  std::string result(text);
  forEachByte(result, [](char& c) { c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return result;
}

bool equalsIgnoringAsciiCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return asciiUpper(x) == asciiUpper(y); });
}

bool isAscii(std::string_view text) {
  uint8_t bits = 0;
  forEachByte(text, [&](char c) { bits |= static_cast<uint8_t>(c); });
  return bits < 0x80;
}

std::string_view trimSpaces(std::string_view text) {
  const auto isSpace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

size_t countCodePoints(std::string_view text) {
  size_t count = 0;
  forEachByte(text, [&](char c) { count += isContinuationByte(c) ? 0 : 1; });
  return count;
}

size_t skipCodePoints(std::string_view text, size_t offset, uint64_t count) {
  for (; count > 0 && offset < text.size(); --count) {
    Deadline::spend(1);
    ++offset;
    while (offset < text.size() && isContinuationByte(text[offset])) ++offset;
  }
  return offset;
}

size_t countUtf16Units(std::string_view text) {
  return countCodePoints(text) + std::ranges::count_if(text, [](char c) { return static_cast<uint8_t>(c) >= 0xF0; });
}

}  // namespace rowrex
