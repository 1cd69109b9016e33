#include "core/code_points.h"

#include <bit>

#include "core/deadline.h"
#include "core/text.h"

namespace rowrex {

std::u32string codePointsOf(std::string_view text) {
  std::u32string codePoints;
  for (const char c : text) {
    Deadline::spend(1);
    const auto byte = static_cast<uint8_t>(c);
    if (isContinuationByte(c) && !codePoints.empty()) {
      codePoints.back() = codePoints.back() << 6 | (byte & 0x3F);
    } else {
      codePoints.push_back(byte & (0x7F >> std::countl_one(byte)));
    }
  }
  return codePoints;
}

void appendCodePoint(std::string& text, char32_t codePoint) {
  if (codePoint < 0x80) return text.push_back(static_cast<char>(codePoint));
  int following = codePoint < 0x800 ? 1 : (codePoint < 0x10000 ? 2 : 3);
  text.push_back(static_cast<char>(0xFF80 >> following | codePoint >> (6 * following)));
  while (following-- > 0) text.push_back(static_cast<char>(0x80 | (codePoint >> (6 * following) & 0x3F)));
}

}  // namespace rowrex
