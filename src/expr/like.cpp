// LIKE without recursion. After a mismatch only the latest % has to take more text, since whatever an earlier one could
// take, the latest can too. So the cost is at most the product of the two lengths.
#include "expr/like.h"

#include "core/deadline.h"
#include "core/text.h"

namespace rowrex {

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
    Deadline::spend(1);
    const bool escaped = !escape.empty() && pattern.substr(inPattern).starts_with(escape);
    const size_t symbolAt = inPattern + (escaped ? escape.size() : 0);
    const std::string_view symbol = pattern.substr(symbolAt, skipCodePoints(pattern, symbolAt, 1) - symbolAt);
    if (!escaped && symbol == "%") {
      afterWildcard = ++inPattern;
      if (afterWildcard == pattern.size()) return true;
      textAtWildcard = inText;
    } else if (inText < text.size() && !symbol.empty() &&
               ((!escaped && symbol == "_") || text.substr(inText).starts_with(symbol))) {
      inText = skipCodePoints(text, inText, 1);
      inPattern = symbolAt + symbol.size();
    } else if (afterWildcard != std::string_view::npos && inText < text.size()) {
      inText = textAtWildcard = skipCodePoints(text, textAtWildcard, 1);
      inPattern = afterWildcard;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace rowrex
