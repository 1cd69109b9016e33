#pragma once

#include <cstdint>
#include <string>

namespace rowrex {

enum class Language : uint8_t { Sql, Hamelin };

inline constexpr const char* kDefaultTimeColumn = "timestamp";

/// All that a query's syntax tree depends on.
struct QueryText {
  QueryText(std::string text, Language language = Language::Sql)  // NOLINT(google-explicit-constructor)
      : text(std::move(text)), language(language) {}

  bool operator==(const QueryText&) const = default;

  std::string text;
  Language language;
  /// The column that holds an event's time. Empty unless the caller has named one.
  std::string timeColumn;
};

}  // namespace rowrex
