#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rowrex::filter {

struct LikePattern {
  enum class Rest : uint8_t { Nothing, Anything, Other };

  /// The text before the first wildcard, and what may follow it.
  std::string start;
  Rest rest = Rest::Nothing;
  /// The whole pattern for RE2.
  std::string regex;
};

/// The pattern must be valid for its escape, which may be empty.
LikePattern readLikePattern(std::string_view pattern, std::string_view escape);

/// The least text above all that begin with `start`, if there is one.
std::optional<std::string> firstTextAfter(std::string start);

}  // namespace rowrex::filter
