#include "core/error.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/text.h"

namespace rowrex {
namespace {

/// Edits that turn one word into the other, where swapping two neighbours is one edit.
size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

void compileError(const char* code, std::string message, Span span, std::string suggestion) {
  throw Error(Phase::Compile, {code, std::move(message), span, std::move(suggestion)});
}

void inputError(const char* code, std::string message, std::string suggestion) {
  throw Error(Phase::Input, {code, std::move(message), {}, std::move(suggestion)});
}

void runtimeError(const char* code, std::string message, Span span, std::string suggestion) {
  throw Error(Phase::Runtime, {code, std::move(message), span, std::move(suggestion)});
}

void limitError(const char* code, std::string message, Span span, std::string suggestion) {
  throw Error(Phase::Limit, {code, std::move(message), span, std::move(suggestion)});
}

void unsupported(std::string_view feature, Span span, std::string suggestion) {
  compileError("unsupported", concat(feature, " is not supported"), span, std::move(suggestion));
}

std::string didYouMean(std::string_view written, std::span<const std::string> candidates) {
  constexpr size_t kLongestName = 64;
  if (written.size() > kLongestName) return {};
  const std::string wanted = asciiUpper(written);
  const std::string* closest = nullptr;
  size_t fewestEdits = (written.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    const size_t edits = editDistance(wanted, asciiUpper(candidate));
    if (edits < fewestEdits) {
      fewestEdits = edits;
      closest = &candidate;
    }
  }
  return closest != nullptr ? concat("did you mean `", *closest, "`?") : std::string();
}

std::string suggestAmong(std::string_view written, std::span<const std::string> candidates, std::string_view plural) {
  constexpr size_t kMostListed = 12;
  std::string suggestion = didYouMean(written, candidates);
  if (!suggestion.empty() || candidates.empty()) return suggestion;
  const auto listed = candidates.first(std::min(candidates.size(), kMostListed));
  return concat("the ", plural, " are `", joined(listed, "`, `"), listed.size() < candidates.size() ? "`, …" : "`");
}

}  // namespace rowrex
