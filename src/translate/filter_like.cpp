#include "translate/filter_like.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace rowrex::filter {

LikePattern readLikePattern(std::string_view pattern, std::string_view escape) {
  using Rest = LikePattern::Rest;
  LikePattern read{.regex = "(?s)^"};
  while (!pattern.empty()) {
    const bool escaped = !escape.empty() && pattern.starts_with(escape);
    if (escaped) pattern.remove_prefix(escape.size());
    const std::string_view symbol = pattern.substr(0, skipCodePoints(pattern, 0, 1));
    pattern.remove_prefix(symbol.size());
    if (!escaped && (symbol == "%" || symbol == "_")) {
      read.rest = std::max(read.rest, symbol == "%" ? Rest::Anything : Rest::Other);
      read.regex += symbol == "%" ? ".*" : ".";
      continue;
    }
    if (read.rest == Rest::Nothing) {
      read.start += symbol;
    } else {
      read.rest = Rest::Other;
    }
    if (symbol.find_first_of("\\^$.|?*+()[]{}") != std::string_view::npos) read.regex += '\\';
    read.regex += symbol;
  }
  read.regex += '$';
  return read;
}

std::optional<std::string> firstTextAfter(std::string start) {
  // Where the next code point is not simply the next in the same number of bytes. The last has none.
  static constexpr auto kSteps = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\x7F", "\u0080"}, {"\u07FF", "\u0800"}, {"\uD7FF", "\uE000"}, {"\uFFFF", "\U00010000"}});
  constexpr std::string_view kLast = "\U0010FFFF";
  while (start.ends_with(kLast)) start.resize(start.size() - kLast.size());
  if (start.empty()) return std::nullopt;
  for (const auto& [from, to] : kSteps) {
    if (start.ends_with(from)) return start.replace(start.size() - from.size(), from.size(), to);
  }
  auto byte = start.rbegin();
  for (; *byte == '\xBF'; ++byte) *byte = '\x80';
  ++*byte;
  return start;
}

}  // namespace rowrex::filter
