#include "core/excerpt.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {

Excerpt excerptOf(std::string_view query, Span span) {
  constexpr size_t kContext = 50;
  // The lexer does not count a byte-order mark.
  const size_t origin = query.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const size_t begin = skipCodePoints(query, origin, span.begin);
  const size_t end = skipCodePoints(query, begin, std::max(span.end - span.begin, 0));
  const std::string_view before = query.substr(origin, begin - origin);
  std::string_view left = before.substr(before.find_last_of("\r\n") + 1);
  const std::string_view rest = query.substr(begin, query.find_first_of("\r\n", begin) - begin);

  Excerpt excerpt{.column = countCodePoints(left) + 1,
                  .utf16Begin = countUtf16Units(query.substr(0, begin)),
                  .utf16End = countUtf16Units(query.substr(0, end))};
  excerpt.line += std::ranges::count(before, before.find('\n') != std::string_view::npos ? '\n' : '\r');
  const bool cutLeft = excerpt.column > kContext;
  if (cutLeft) left.remove_prefix(skipCodePoints(left, 0, excerpt.column - kContext));
  const std::string_view right = rest.substr(0, skipCodePoints(rest, 0, kContext));
  excerpt.text = concat(cutLeft ? "…" : "", left, right, right.size() < rest.size() ? "…\n" : "\n",
                        std::string(countCodePoints(left) + (cutLeft ? 1 : 0), ' '),
                        std::string(std::max<size_t>(countCodePoints(right.substr(0, end - begin)), 1), '^'));
  std::ranges::replace(excerpt.text, '\t', ' ');
  return excerpt;
}

std::string shortened(std::string_view text, size_t most) {
  const size_t end = skipCodePoints(text, 0, most);
  return concat(text.substr(0, end), end < text.size() ? "…" : "");
}

}  // namespace rowrex
