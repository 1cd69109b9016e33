#include "syntax/utf8_stream.h"

#include <algorithm>
#include <bit>

#include "core/text.h"

namespace rowrex {

Utf8Stream::Utf8Stream(std::string_view text) : text_(text) {
  starts_.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  while (starts_.back() < text.size()) starts_.push_back(skipCodePoints(text, starts_.back(), 1));
}

size_t Utf8Stream::LA(ssize_t offset) {
  const size_t at = index_ + offset - (offset > 0 ? 1 : 0);
  if (at >= size()) return EOF;
  const auto first = static_cast<uint8_t>(text_[starts_[at]]);
  size_t codePoint = first & (0x7F >> std::countl_one(first));
  for (size_t i = starts_[at] + 1; i < starts_[at + 1]; ++i) codePoint = codePoint << 6 | (text_[i] & 0x3F);
  return std::min(codePoint, antlr4::Lexer::MAX_CHAR_VALUE);
}

std::string Utf8Stream::getText(const antlr4::misc::Interval& interval) {
  const size_t end = std::min<size_t>(interval.b + 1, size());
  const size_t begin = std::min<size_t>(interval.a, end);
  return std::string(text_.substr(starts_[begin], starts_[end] - starts_[begin]));
}

}  // namespace rowrex
