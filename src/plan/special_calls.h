#pragma once

// Calls that the registry cannot describe: other engines' spellings, and functions in the wrong place.

#include "core/function_ref.h"
#include "plan/expr_binder.h"

namespace rowrex {

/// A call of the registry's `function`, or else an argument as it was `written`.
struct Respelling {
  std::string_view function;
  std::vector<Respelling> arguments;
  const ast::Expr* written = nullptr;
  /// Whether the argument is a bare word that stands for a text, such as a unit of time.
  bool isWord = false;
};

/// A single name without quotes.
bool isBareWord(const ast::Expr& expr);
/// Empty unless the call is another engine's way to write a function of the registry. In `DATE_TRUNC(day, month)`, only
/// the columns tell which is the unit.
std::optional<Respelling> respell(const ast::Expr& call, FunctionRef<bool(PathView)> isTimeColumn);
/// Null unless the call can be respelled.
const Expr* bindOtherSpelling(ExprBinder& expressions, const ast::Expr& call);
/// The registry's name for a function that SQL calls without parentheses; empty for any other name.
std::string_view bareFunctionNamed(PathView path);
/// Null unless the name is that of such a function.
const Expr* bindBareFunction(ExprBinder& expressions, PathView path);
[[noreturn]] void refuseUnknownFunction(const Binder& binder, const ast::Expr& call);
/// Whether a row pattern or a window gives this name a meaning of its own.
bool isContextualFunction(std::string_view name);

}  // namespace rowrex
