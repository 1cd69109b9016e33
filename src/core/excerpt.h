#pragma once

#include <string>

#include "core/error.h"

namespace rowrex {

struct Excerpt {
  /// Counted from 1; columns in code points.
  size_t line = 1;
  size_t column = 1;
  size_t utf16Begin = 0;
  size_t utf16End = 0;
  /// The span's first line, cut short if it is long, and a line of carets under the span.
  std::string text;
};

Excerpt excerptOf(std::string_view query, Span span);
/// With `…` in place of all that follows so many code points.
std::string shortened(std::string_view text, size_t most);

}  // namespace rowrex
