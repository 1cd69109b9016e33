#include "core/scientific.h"

#include <array>

#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>

// JavaScript has the algorithm and its tables already.
// clang-format off
EM_JS(int, writeScientific, (double value, char* buffer), {
  const text = value.toExponential();
  const padded = "+-".includes(text[text.length - 2]) ? text.slice(0, -1) + "0" + text.slice(-1) : text;
  for (let i = 0; i < padded.length; i++) HEAPU8[(buffer >>> 0) + i] = padded.charCodeAt(i);
  return padded.length;
});
// clang-format on
#else
#include <charconv>
#endif

namespace rowrex {

std::string formatScientific(double value) {
  std::array<char, 32> buffer{};
  char* const begin = buffer.data();
#ifdef __EMSCRIPTEN__
  return {begin, begin + writeScientific(value, begin)};
#else
  return {begin, std::to_chars(begin, begin + buffer.size(), value, std::chars_format::scientific).ptr};
#endif
}

}  // namespace rowrex
