#pragma once

#include "syntax/syntax_error.h"

namespace rowrex {

extern const SyntaxAdvice kSqlAdvice;
extern const SyntaxAdvice kHamelinAdvice;

}  // namespace rowrex
