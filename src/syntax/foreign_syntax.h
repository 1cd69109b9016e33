#pragma once

#include "syntax/tokens.h"

namespace rowrex {

struct Feature {
  /// Tokens, separated by spaces. `a/b` is either; `n` is any name, `0` any number, `p` any parameter, `^^` the start.
  const char* phrase;
  /// Empty if the phrase is its own name.
  const char* name = "";
  const char* advice = "";
  /// Whether the phrase also occurs in text that runs, and so counts only if the parser stops inside it.
  bool isCommon = false;
};

/// Raises an error that names the feature, if the parser is stuck at one that the grammar lacks.
void refuseForeignSyntax(const Tokens& tokens, size_t stuck, std::span<const Feature> features);

}  // namespace rowrex
