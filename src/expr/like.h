#pragma once

#include <string_view>

namespace rowrex {

/// `escape` is one character, or empty.
bool isValidLikePattern(std::string_view pattern, std::string_view escape);
bool matchesLike(std::string_view text, std::string_view pattern, std::string_view escape);

}  // namespace rowrex
