// Rules for syntax that is only ever refused would make the parser larger and slower. Such syntax is known by a telling
// phrase near the place where the parser stops instead.
#include "syntax/foreign_syntax.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"

namespace rowrex {
namespace {

bool fits(const Grammar& grammar, const antlr4::Token& token, std::string_view choice) {
  if (choice == "n") return grammar.isName(token.getType());
  if (choice == "0") return token.getType() == grammar.number;
  if (choice == "p") return token.getType() == grammar.parameter;
  return equalsIgnoringAsciiCase(token.getText(), choice);
}

/// The end of the phrase if it begins at this token, or else 0.
size_t endOfPhrase(const Tokens& tokens, size_t at, std::string_view phrase) {
  for (const auto word : std::views::split(phrase, ' ')) {
    const std::string_view choices(word.begin(), word.end());
    if (choices == "^^" && at == 0) continue;
    const auto fitsHere = [&](auto choice) {
      return fits(tokens.grammar(), tokens[at], {choice.begin(), choice.end()});
    };
    if (at == tokens.size() || std::ranges::none_of(std::views::split(choices, '/'), fitsHere)) return 0;
    ++at;
  }
  return at;
}

}  // namespace

void refuseForeignSyntax(const Tokens& tokens, size_t stuck, std::span<const Feature> features) {
  // Keywords pass for names, so the parser may get a little past a phrase.
  constexpr size_t kOvershoot = 3;
  constexpr size_t kLookBack = 6;
  for (const Feature& feature : features) {
    for (size_t begin = stuck - std::min(stuck, kLookBack); begin <= stuck; ++begin) {
      const size_t end = endOfPhrase(tokens, begin, feature.phrase);
      if (end == 0 || stuck >= end + (feature.isCommon ? 0 : kOvershoot)) continue;
      std::vector<std::string> words;
      for (size_t at = begin; at < end; ++at) words.push_back(asciiUpper(tokens[at].getText()));
      unsupported(*feature.name != 0 ? feature.name : joined(words, " "),
                  spanOf(tokens[begin]).through(spanOf(tokens[end - 1])), feature.advice);
    }
  }
}

}  // namespace rowrex
