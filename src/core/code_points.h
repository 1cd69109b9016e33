#pragma once

// UTF-8 to code points and back.

#include <string>
#include <string_view>

namespace rowrex {

std::u32string codePointsOf(std::string_view text);
void appendCodePoint(std::string& text, char32_t codePoint);

}  // namespace rowrex
