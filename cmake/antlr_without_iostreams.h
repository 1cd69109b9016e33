#pragma once

// Included before the ANTLR runtime's sources in the WebAssembly build. The runtime joins strings with
// std::stringstream, has debugging output for std::cout, and asks std::locale whether a token's name is in capitals.
// Any of them would link all of C++'s locales, so here those names lead to something plainer.

#include <locale>
#include <string>
#include <type_traits>

// It includes the runtime's standard headers, which must not see the macros below.
#include "antlr4-common.h"

namespace std {

class AntlrText {
 public:
  /// Leaves out what only debugging output has, such as addresses and manipulators.
  template <class T>
  AntlrText& operator<<(const T& value) {
    if constexpr (requires { text_.append(value); } || is_same_v<T, char>) {
      text_ += value;
    } else if constexpr (is_integral_v<T>) {
      text_ += to_string(value);
    }
    return *this;
  }
  AntlrText& operator<<(ostream& (* /*endl*/)(ostream&)) { return *this << '\n'; }

  string str() const { return text_; }
  streamoff tellp() const { return static_cast<streamoff>(text_.size()); }

 private:
  string text_;
};

struct AntlrLocale {};
inline bool isupper(char c, AntlrLocale /*locale*/) { return c >= 'A' && c <= 'Z'; }

}  // namespace std

#define stringstream AntlrText
#define locale AntlrLocale
#define cout AntlrText()
#define cerr AntlrText()
