#pragma once

// Helpers for UTF-8 text.

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace rowrex {

std::string concatViews(std::initializer_list<std::string_view> parts);

/// Joins texts and integers into one text.
template <class... Parts>
std::string concat(const Parts&... parts) {
  const auto asText = []<class Part>(const Part& part) {
    if constexpr (std::integral<Part>) {
      return std::to_string(part);
    } else {
      return std::string_view(part);
    }
  };
  return concatViews({asText(parts)...});
}

std::string joined(std::span<const std::string> parts, std::string_view separator);
/// A value for a message: in quotes, and cut short if it is long.
std::string quoteForMessage(std::string_view text);

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline char asciiUpper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
inline bool isAsciiLetter(char c) { return asciiUpper(c) >= 'A' && asciiUpper(c) <= 'Z'; }
std::string asciiUpper(std::string_view text);
std::string asciiLower(std::string_view text);
bool equalsIgnoringAsciiCase(std::string_view a, std::string_view b);
bool isAscii(std::string_view text);
std::string_view trimSpaces(std::string_view text);

inline bool isContinuationByte(char c) { return (static_cast<uint8_t>(c) & 0xC0) == 0x80; }
size_t countCodePoints(std::string_view text);
/// The byte offset that lies `count` code points after `offset`, or the text's size.
size_t skipCodePoints(std::string_view text, size_t offset, uint64_t count);
/// The length of the text as a JavaScript string.
size_t countUtf16Units(std::string_view text);

}  // namespace rowrex
