#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "core/error.h"

namespace rowrex {

/// Looks up many spans of one text.
class SourceText {
 public:
  explicit SourceText(std::string_view text);

  /// Empty for a span that points nowhere.
  std::string_view textOf(Span span) const;
  /// In UTF-16 units; or null.
  nlohmann::json describe(Span span) const;

 private:
  struct Offset {
    uint32_t bytes;
    uint32_t units;
  };

  Offset offsetOf(int32_t codePoint) const;

  std::string_view text_;
  /// For each code point, and the end.
  std::vector<Offset> offsets_;
};

}  // namespace rowrex
