#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rowrex {

enum class Kind : uint8_t {
  Null,  ///< Of the NULL literal, and of a column without values. It fits wherever a value is wanted.
  Boolean,
  Bigint,
  Double,
  Varchar,
  Date,       ///< Microseconds since 1970, at midnight.
  Timestamp,  ///< Microseconds since 1970.
  Interval,   ///< Microseconds.
  Months,     ///< A calendar interval.
  Array,
};

class Type {
 public:
  constexpr Type(Kind kind = Kind::Null) : leaf_(kind) {}  // NOLINT(google-explicit-constructor)

  Kind kind() const { return depth_ > 0 ? Kind::Array : leaf_; }
  bool isNumber() const { return kind() == Kind::Bigint || kind() == Kind::Double; }
  bool isTime() const { return kind() == Kind::Date || kind() == Kind::Timestamp; }
  /// Whether a value is a pointer to memory that something else owns.
  bool isIndirect() const { return kind() == Kind::Varchar || kind() == Kind::Array; }
  /// Whether values compare as their cells do.
  bool isIntegral() const { return !isIndirect() && kind() != Kind::Double; }

  Type array() const;
  Type element() const;

  /// Values that came in as JavaScript BigInts go out so. The mark has no effect on SQL.
  bool fromBigInts() const { return fromBigInts_; }
  Type markedFromBigInts() const;

  std::string name() const;
  bool operator==(Type other) const { return leaf_ == other.leaf_ && depth_ == other.depth_; }

 private:
  Kind leaf_;
  uint8_t depth_ = 0;
  bool fromBigInts_ = false;
};

/// The type that both convert to without a CAST.
std::optional<Type> commonType(Type a, Type b);
/// Reads a type's name in any letter case, under its usual aliases: `INTEGER`, `text`, `array(date)`.
std::optional<Type> typeNamed(std::string_view name);
/// For a name that `typeNamed` does not know.
std::string suggestType(std::string_view written);

}  // namespace rowrex
