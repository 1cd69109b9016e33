#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace rowrex {

/// A stretch of the query text, in code points. The default one points nowhere.
struct Span {
  int32_t begin = -1;
  int32_t end = -1;

  bool known() const { return begin >= 0; }
  Span through(Span last) const { return {begin, last.end}; }
};

enum class Phase : uint8_t { Compile, Input, Runtime, Limit };

/// What an error or a warning tells the user. `code` is a string literal, and part of the public API.
struct Diagnostic {
  const char* code = "";
  std::string message;
  Span span;
  std::string suggestion;
};

struct Error : std::exception {
  Error(Phase phase, Diagnostic diagnostic) : phase(phase), diagnostic(std::move(diagnostic)) {}
  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  Phase phase;
  Diagnostic diagnostic;
  /// The host's number for an exception of its own that caused this one, or -1.
  int32_t cause = -1;
};

[[noreturn]] void compileError(const char* code, std::string message, Span span, std::string suggestion = {});
[[noreturn]] void inputError(const char* code, std::string message, std::string suggestion = {});
[[noreturn]] void runtimeError(const char* code, std::string message, Span span = {}, std::string suggestion = {});
[[noreturn]] void limitError(const char* code, std::string message, Span span = {}, std::string suggestion = {});
/// Refuses valid SQL that rowrex does not run.
[[noreturn]] void unsupported(std::string_view feature, Span span, std::string suggestion = {});

/// "did you mean `x`?" for the candidate that `written` most likely misspells; empty if none is close.
std::string didYouMean(std::string_view written, std::span<const std::string> candidates);
/// The same, or else a list of the candidates as "the `plural` are …".
std::string suggestAmong(std::string_view written, std::span<const std::string> candidates, std::string_view plural);

}  // namespace rowrex
