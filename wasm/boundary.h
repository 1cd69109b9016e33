#pragma once

// What the bindings share. No exception may cross the boundary in either direction: a C++ one would reach JavaScript
// without its content, and a JavaScript one would leave the C++ stack pointer behind.
//
// Embind takes a microsecond for each object or string, which a small query or a stream's push cannot spare. So what
// those call is exported as plain functions of numbers, and JavaScript knows our objects by their addresses.

#include <emscripten/em_macros.h>
#include <emscripten/val.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "heap.h"

/// JavaScript finds the function under its name with an underscore before it.
#define ROWREX_EXPORT extern "C" EMSCRIPTEN_KEEPALIVE

namespace rowrex::wasm {

using emscripten::val;

template <class T>
T& objectAt(uintptr_t address) {
  return *reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Some texts, a number and a flag, as `send` in wasm/src/memory.ts writes them.
struct Message {
  /// Reads the message, and frees it.
  explicit Message(uintptr_t address);

  std::vector<std::string> texts;
  uint32_t number;
  bool flag;
};

/// A property's name, made once. Making it for each use costs more than the use. `name` must be a literal.
const val& key(const char* name);

/// `{ error }` for the exception that is being handled, where `error` is JSON.
val describeCurrentException(std::string_view queryText);

/// `{ value }` with what the action returns, or `{ error }`.
template <class Action>
val guarded(std::string_view queryText, Action action) {
  try {
    const Headroom headroom;
    val outcome = val::object();
    outcome.set(key("value"), action());
    return outcome;
  } catch (...) {
    return describeCurrentException(queryText);
  }
}

/// Keeps `{ error }` for the exception that is being handled, until `takeFailure` gives it.
void keepFailure(std::string_view queryText);
val takeFailure();

/// The number that the action returns, or 0 if it fails.
template <class Action>
uintptr_t orZero(std::string_view queryText, Action action) {
  try {
    const Headroom headroom;
    return action();
  } catch (...) {
    keepFailure(queryText);
    return 0;
  }
}

/// JavaScript callbacks return `{ thrown, message }` in place of throwing; `thrown` numbers the exception.
bool isThrown(const val& result);
Error errorOfThrown(const val& result, Span span = {});
/// Passes a callback's result on, or raises what it threw.
val orRaise(val result);

val toJsString(std::string_view text);

}  // namespace rowrex::wasm
