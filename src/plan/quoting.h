#pragma once

#include <string>
#include <string_view>

namespace rowrex {

/// A name or text between quotes, with each quote inside it doubled, as SQL has it.
inline std::string enclosed(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char c : text) result.append(c == quote ? 2 : 1, c);
  return result + quote;
}

}  // namespace rowrex
