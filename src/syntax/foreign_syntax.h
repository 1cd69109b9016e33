#pragma once

#include "syntax/keyword_lexer.h"

namespace rowrex {

/// Raises an error that names the feature, if the parser is stuck at SQL that other engines run and the grammar lacks.
void refuseForeignSyntax(const Tokens& tokens, size_t stuck);

}  // namespace rowrex
