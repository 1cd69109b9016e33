#pragma once

#include "syntax/foreign_syntax.h"
#include "syntax/parse_attempt.h"

namespace rowrex {

/// A small change to the tokens, which may let them parse.
struct Repair {
  size_t at;
  /// Replaces the token or goes before it. Empty to delete it.
  std::string text;
  bool replaces;
  std::string advice;
};

/// What there is to say about one language's syntax errors.
struct SyntaxAdvice {
  struct Hint {
    std::string_view text;
    const char* advice;
  };

  /// What the text is called.
  const char* noun = "query";
  std::span<const Feature> foreignFeatures;
  /// For a stray character that is one of `text`.
  std::span<const Hint> strayCharacters;
  /// Habits from other languages, which show in two tokens side by side. `text` has a space between them.
  std::span<const Hint> slips;
  /// Tokens that are often left out, the likeliest first.
  std::span<const char* const> oftenMissing;
  /// What goes around a name that is a reserved word.
  const char* nameQuote = "\"";
  const char* forTextAsName = "";
  const char* forMalformedNumber = "";
  const char* forFirstToken = "";
  /// Optional: a repair to try early.
  std::optional<Repair> (*likelyRepair)(const Tokens& tokens, size_t stuck) = nullptr;
  /// Optional: advice from where the token stands, or null.
  const char* (*forPlace)(const Tokens& tokens, size_t stuck) = nullptr;
};

/// Parses the tokens, or says in the user's terms why that fails.
std::unique_ptr<ParseAttempt> parseOrExplain(const Tokens& tokens, const SyntaxAdvice& advice);

}  // namespace rowrex
