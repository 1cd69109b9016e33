#include "syntax/utf8_stream.h"

#include <algorithm>

#include "core/code_points.h"

namespace rowrex {

Utf8Stream::Utf8Stream(std::string_view text)
    : codePoints_(codePointsOf(text.substr(text.starts_with("\uFEFF") ? 3 : 0))) {}

size_t Utf8Stream::LA(ssize_t offset) {
  const size_t at = index_ + offset - (offset > 0 ? 1 : 0);
  return at < size() ? std::min<size_t>(codePoints_[at], antlr4::Lexer::MAX_CHAR_VALUE) : EOF;
}

std::string Utf8Stream::getText(const antlr4::misc::Interval& interval) {
  const size_t end = std::min<size_t>(interval.b + 1, size());
  return textOf(std::u32string_view(codePoints_).substr(0, end).substr(std::min<size_t>(interval.a, end)));
}

std::string Utf8Stream::textOf(std::u32string_view codePoints) {
  std::string text;
  for (const char32_t codePoint : codePoints) appendCodePoint(text, codePoint);
  return text;
}

}  // namespace rowrex
