#include "core/type.h"

#include <array>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/text.h"

namespace rowrex {
namespace {

constexpr uint8_t kDeepestArray = 32;

constexpr auto kNames =
    std::to_array<std::string_view>({"unknown", "boolean", "bigint", "double", "varchar", "date", "timestamp",
                                     "interval day to second", "interval year to month"});

constexpr auto kAliases = std::to_array<std::pair<std::string_view, Kind>>({
    {"bool", Kind::Boolean},
    {"integer", Kind::Bigint},
    {"int", Kind::Bigint},
    {"int64", Kind::Bigint},
    {"smallint", Kind::Bigint},
    {"tinyint", Kind::Bigint},
    {"double precision", Kind::Double},
    {"real", Kind::Double},
    {"float", Kind::Double},
    {"float64", Kind::Double},
    {"binary_double", Kind::Double},
    {"decimal", Kind::Double},
    {"numeric", Kind::Double},
    {"number", Kind::Double},
    {"text", Kind::Varchar},
    {"string", Kind::Varchar},
    {"char", Kind::Varchar},
    {"varchar2", Kind::Varchar},
    {"datetime", Kind::Timestamp},
    {"timestamptz", Kind::Timestamp},
    {"timestamp_ntz", Kind::Timestamp},
    {"interval", Kind::Interval},
});

}  // namespace

Type Type::array() const {
  if (depth_ == kDeepestArray) limitError("nesting_too_deep", concat("arrays nest more than ", kDeepestArray, " deep"));
  Type result = *this;
  ++result.depth_;
  return result;
}

Type Type::element() const {
  Type result = *this;
  if (depth_ > 0) --result.depth_;
  return result;
}

Type Type::markedFromBigInts() const {
  Type result = *this;
  result.fromBigInts_ = true;
  return result;
}

std::string Type::name() const {
  return depth_ > 0 ? concat("array(", element().name(), ")") : std::string(kNames[static_cast<size_t>(leaf_)]);
}

std::optional<Type> commonType(Type a, Type b) {
  if (a == b) return a.fromBigInts() ? a : b;
  if (a == Kind::Null) return b;
  if (b == Kind::Null) return a;
  if (a.isNumber() && b.isNumber()) return Kind::Double;
  if (a.isTime() && b.isTime()) return Kind::Timestamp;
  if (a.kind() != Kind::Array || b.kind() != Kind::Array) return std::nullopt;
  const auto element = commonType(a.element(), b.element());
  return element ? std::optional(element->array()) : std::nullopt;
}

std::optional<Type> typeNamed(std::string_view name) {
  const std::string lower = asciiLower(name);
  if (lower.starts_with("array(") && lower.ends_with(")") && lower.size() < 256) {
    const auto element = typeNamed(name.substr(6, name.size() - 7));
    return element ? std::optional(element->array()) : std::nullopt;
  }
  for (size_t kind = 0; kind < kNames.size(); ++kind) {
    if (lower == kNames[kind]) return static_cast<Kind>(kind);
  }
  for (const auto& [alias, kind] : kAliases) {
    if (lower == alias) return kind;
  }
  return std::nullopt;
}

std::string suggestType(std::string_view written) {
  const std::vector<std::string> names(kNames.begin() + 1, kNames.end());
  return suggestAmong(written, names, "types");
}

}  // namespace rowrex
