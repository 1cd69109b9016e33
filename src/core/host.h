#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/value.h"

namespace rowrex {

/// The program around the core, which lends it Unicode tables, regular expressions and user-defined functions.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  enum class Callee : uint8_t { BuiltIn, UserFunction, UserAggregate };

  struct Request {
    std::string_view function;
    std::span<const Type> argumentTypes;
    std::span<const Value> arguments;
    Type resultType;
    Span span;
    Callee callee = Callee::BuiltIn;
  };

  /// The result lives in the arena. An exception in the host comes back as a failed value.
  virtual Value call(const Request& request, Arena& arena) = 0;
};

/// The form in which names that differ only in letter case are equal.
std::string foldCase(std::string_view name, Host& host);

}  // namespace rowrex
