// Any use of std::to_chars for a double links libc++'s printer of fixed notation, whose tables are 100 kB that do not
// compress. The engine asks for scientific notation, so the linker puts this slower, tiny equivalent in its place.
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <string>

std::to_chars_result printFixed(char* first, char* last, double value,
                                uint32_t precision) asm("__wrap__ZNSt3__220__d2fixed_buffered_nEPcS0_dj");

std::to_chars_result printFixed(char* first, char* last, double value, uint32_t precision) {
  std::string digits(last - first, '\0');
  const int length = std::snprintf(digits.data(), digits.size() + 1, "%.*f", static_cast<int>(precision), value);
  if (length < 0 || length > last - first) return {last, std::errc::value_too_large};
  return {std::copy_n(digits.data(), length, first), std::errc()};
}
