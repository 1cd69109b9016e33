// LIKE without recursion. After a mismatch only the latest % has to take more text, since whatever an earlier one could
// take, the latest can too. So the cost is at most the product of the two lengths.
#include "expr/like.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/text.h"

namespace rowrex {
namespace {

/// A wildcard, or all the plain text up to the next wildcard or escape.
std::string_view firstSymbolOf(std::string_view pattern, std::string_view escape) {
  const auto isWildcard = [](char byte) { return byte == '%' || byte == '_'; };
  size_t size = skipCodePoints(pattern, 0, 1);
  while (size < pattern.size() && !isWildcard(pattern[0]) && !isWildcard(pattern[size]) &&
         !escape.starts_with(pattern[size]))
    ++size;
  return pattern.substr(0, size);
}

}  // namespace

bool isValidLikePattern(std::string_view pattern, std::string_view escape) {
  if (escape.empty()) return true;
  for (size_t found = pattern.find(escape); found != std::string_view::npos; found = pattern.find(escape)) {
    pattern.remove_prefix(found + escape.size());
    if (!pattern.starts_with('%') && !pattern.starts_with('_') && !pattern.starts_with(escape)) return false;
    pattern.remove_prefix(skipCodePoints(pattern, 0, 1));
  }
  return true;
}

bool matchesLike(std::string_view text, std::string_view pattern, std::string_view escape) {
  size_t inText = 0;
  size_t inPattern = 0;
  size_t textAtWildcard = 0;
  size_t afterWildcard = std::string_view::npos;
  while (inText < text.size() || inPattern < pattern.size()) {
    const bool escaped = !escape.empty() && pattern.substr(inPattern).starts_with(escape);
    const size_t symbolAt = inPattern + (escaped ? escape.size() : 0);
    const std::string_view symbol = firstSymbolOf(pattern.substr(symbolAt), escape);
    Deadline::spend(1 + symbol.size());
    const bool takesAny = !escaped && symbol == "_";
    if (!escaped && symbol == "%") {
      afterWildcard = ++inPattern;
      if (afterWildcard == pattern.size()) return true;
      textAtWildcard = inText;
    } else if (inText < text.size() && !symbol.empty() && (takesAny || text.substr(inText).starts_with(symbol))) {
      inText = takesAny ? skipCodePoints(text, inText, 1) : inText + symbol.size();
      inPattern = symbolAt + symbol.size();
    } else if (afterWildcard != std::string_view::npos && inText < text.size()) {
      textAtWildcard = skipCodePoints(text, textAtWildcard, 1);
      // The % takes at once all that the text after it cannot start with.
      if (inPattern == afterWildcard) textAtWildcard = std::min(text.find(symbol[0], textAtWildcard), text.size());
      inText = textAtWildcard;
      inPattern = afterWildcard;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace rowrex
