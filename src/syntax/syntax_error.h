#pragma once

#include "syntax/keyword_lexer.h"
#include "syntax/parse_attempt.h"

namespace rowrex {

/// Says, in the user's terms, why the parser got stuck.
[[noreturn]] void raiseSyntaxError(const Tokens& tokens, const ParseAttempt::Stuck& stuck);

}  // namespace rowrex
