#pragma once

// Numbers to and from text, and between their two types.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rowrex {

std::optional<int64_t> parseInteger(std::string_view text);
std::optional<double> parseReal(std::string_view text);
/// As JavaScript prints it.
std::string formatReal(double value);
/// Rounds halves away from zero. Empty if the result is no bigint.
std::optional<int64_t> roundToInteger(double value);
inline uint64_t magnitudeOf(int64_t value) { return value < 0 ? 0 - static_cast<uint64_t>(value) : value; }

}  // namespace rowrex
