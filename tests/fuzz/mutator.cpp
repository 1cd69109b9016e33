// Changing bytes rarely gives a query that still parses. So most mutations here swap whole terms: a word, a number or a
// text, with the brackets that follow it, or brackets alone.
#include <array>
#include <cstring>
#include <random>
#include <vector>

#include "core/text.h"

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t capacity);

namespace rowrex::fuzz {
namespace {

using Random = std::minstd_rand;

constexpr std::string_view kValues =
    "id g v w k n x s ok ts d i a b A B C A.v B.s C.a A.ts :n :s NULL TRUE '' 'day' '%' '2024-02-29' 'é🦖' [] [NULL] "
    "[[1],[]] 0 1 2 3 -1 31 64 1000 65536 2147483647 2147483648 4294967296 9007199254740993 9223372036854775807 "
    "-9223372036854775808 0.5 1e18 1e308 5m (1/0) COUNT(*) CLASSIFIER() MATCH_NUMBER()";

bool isWordByte(char c) { return isAsciiLetter(c) || isDigit(c) || c == '_' || c == '.'; }

/// Where the term that begins here ends.
size_t endOfTerm(std::string_view text, size_t at) {
  if (text[at] == '\'') return std::min(text.find('\'', at + 1), text.size() - 1) + 1;
  while (at < text.size() && isWordByte(text[at])) ++at;
  for (int depth = 0; at < text.size() && (depth > 0 || text[at] == '('); ++at)
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
  return at;
}

/// Empty if there is none. Keywords, which the seeds write in capitals, are mostly passed over.
std::string_view randomTerm(std::string_view text, Random& random) {
  std::vector<std::string_view> terms;
  for (size_t at = 1; at < text.size(); ++at) {
    const bool begins = !isWordByte(text[at - 1]) && (isWordByte(text[at]) || text[at] == '(' || text[at] == '\'');
    if (!begins) continue;
    const std::string_view term = text.substr(at, endOfTerm(text, at) - at);
    const bool isKeyword = term.size() > 1 && isAsciiLetter(term.back()) && asciiUpper(term) == term;
    if (!isKeyword || random() % 16 == 0) terms.push_back(term);
    if (term[0] == '\'') at += term.size() - 1;
  }
  return terms.empty() ? text.substr(text.size()) : terms[random() % terms.size()];
}

std::string replaced(std::string_view text, std::string_view term, std::string_view replacement) {
  const size_t at = term.data() - text.data();
  return concat(text.substr(0, at), replacement, text.substr(at + term.size()));
}

std::string_view randomValue(Random& random) {
  const size_t begin = kValues.rfind(' ', random() % kValues.size()) + 1;
  return kValues.substr(begin, kValues.find(' ', begin) - begin);
}

/// Zero, for "no mutation", if it does not fit.
size_t store(std::string_view text, char* data, size_t capacity) {
  return text.size() <= capacity ? text.copy(data, capacity) : 0;
}

}  // namespace
}  // namespace rowrex::fuzz

using namespace rowrex::fuzz;

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t capacity, unsigned seed) {
  Random random(seed);
  const std::string_view text(data, size);
  const auto choice = random() % 8;
  if (size == 0 || choice < 2) return LLVMFuzzerMutate(data, size, capacity);
  if (choice == 2) {
    data[0] = static_cast<char>(data[0] ^ (2 << random() % 4));  // the options of `runQuery`
    return size;
  }
  const std::string_view replacement = choice == 3 ? randomTerm(text, random) : randomValue(random);
  return store(replaced(text, randomTerm(text, random), replacement), data, capacity);
}

/// Puts a term of the second input in the place of one of the first, or around it.
extern "C" size_t LLVMFuzzerCustomCrossOver(const char* first, size_t firstSize, const char* second, size_t secondSize,
                                            char* data, size_t capacity, unsigned seed) {
  Random random(seed);
  const std::string_view text(first, firstSize);
  const std::string_view term = randomTerm(text, random);
  const std::string_view other = randomTerm({second, secondSize}, random);
  const bool wraps = other.ends_with(')') && random() % 2 == 0;
  return store(replaced(text, term, wraps ? replaced(other, randomTerm(other, random), term) : std::string(other)),
               data, capacity);
}
