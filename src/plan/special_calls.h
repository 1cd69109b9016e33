#pragma once

// Calls that the registry cannot describe: other engines' spellings, and functions in the wrong place.

#include "plan/expr_binder.h"

namespace rowrex {

/// A single name without quotes.
bool isBareWord(const ast::Expr& expr);
/// Null unless the call is another engine's way to write a function of the registry.
const Expr* bindOtherSpelling(ExprBinder& expressions, const ast::Expr& call);
/// Null unless the name is that of a function which SQL calls without parentheses.
const Expr* bindBareFunction(ExprBinder& expressions, PathView path);
[[noreturn]] void refuseUnknownFunction(const Binder& binder, const ast::Expr& call);
/// Whether a row pattern or a window gives this name a meaning of its own.
bool isContextualFunction(std::string_view name);

}  // namespace rowrex
