#pragma once

// The operators = <> < <= > >= as text, for code that rewrites conditions.

#include <string_view>

namespace rowrex {

inline bool isComparison(std::string_view op) {
  return op == "=" || op == "<>" || op == "<" || op == "<=" || op == ">" || op == ">=";
}

/// For the operands in the other order.
inline std::string_view flippedComparison(std::string_view op) {
  if (op == "<") return ">";
  if (op == ">") return "<";
  if (op == "<=") return ">=";
  return op == ">=" ? "<=" : op;
}

/// True where `op` is false, and NULL where it is NULL.
inline std::string_view negatedComparison(std::string_view op) {
  if (op == "=") return "<>";
  if (op == "<>") return "=";
  if (op == "<") return ">=";
  if (op == ">") return "<=";
  return op == "<=" ? ">" : "<";
}

}  // namespace rowrex
