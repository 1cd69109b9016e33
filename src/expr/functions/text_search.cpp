// Looking for one text in another, and comparing two.
#include <algorithm>
#include <numeric>

#include "core/code_points.h"
#include "core/deadline.h"
#include "core/limits.h"
#include "core/number.h"
#include "expr/functions/support.h"

namespace rowrex {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
/// Edit distance is quadratic.
constexpr uint64_t kMaxDistanceSteps = 10'000'000;

/// A search can compare the whole part at every place, so it goes by windows of this many places.
size_t placesBetweenChecks(std::string_view part) { return 1 + (size_t{1} << 20) / (part.size() + 1); }

size_t find(std::string_view text, std::string_view part, size_t from = 0) {
  for (const size_t places = placesBetweenChecks(part); from + part.size() <= text.size(); from += places) {
    const std::string_view window = text.substr(from, places + part.size());
    const size_t found = window.find(part);
    Deadline::spend(1 + (std::min(found, window.size() - part.size()) + 1) * part.size() / 8);
    if (found != kNowhere) return from + found;
  }
  return kNowhere;
}

/// The last place before `end`.
size_t findLast(std::string_view text, std::string_view part, size_t end) {
  for (size_t from = 0; end > 0; end = from) {
    from = end - std::min(end, placesBetweenChecks(part));
    const size_t found = text.substr(from, end - from - 1 + part.size()).rfind(part);
    Deadline::spend(1 + (end - from - (found != kNowhere ? found : 0)) * part.size() / 8);
    if (found != kNowhere) return from + found;
  }
  return kNowhere;
}

Value startsWith(const Call& call) { return Value::ofBoolean(call[0].text().starts_with(call[1].text())); }
Value endsWith(const Call& call) { return Value::ofBoolean(call[0].text().ends_with(call[1].text())); }
Value contains(const Call& call) { return Value::ofBoolean(find(call[0].text(), call[1].text()) != kNowhere); }

Value position(const Call& call) {
  const std::string_view text = call[0].text();
  const std::string_view part = call[1].text();
  const int64_t occurrence = call.size() > 2 ? call[2].integer() : 1;
  if (occurrence == 0) return invalid(call, "occurrences count from 1, or from -1 at the end");
  if (part.empty()) return Value::ofInteger(1);
  size_t found = occurrence > 0 ? find(text, part) : findLast(text, part, text.size());
  for (uint64_t more = magnitudeOf(occurrence) - 1; more > 0 && found != kNowhere; --more) {
    found = occurrence > 0 ? find(text, part, found + 1) : findLast(text, part, found);
  }
  return Value::ofInteger(found == kNowhere ? 0 : static_cast<int64_t>(countCodePoints(text.substr(0, found))) + 1);
}

/// Hands out the parts of a text between its delimiters. An empty delimiter lies between any two characters.
class Splitter {
 public:
  Splitter(std::string_view text, std::string_view delimiter)
      : rest_(text), delimiter_(delimiter), done_(text.empty() && delimiter.empty()) {}

  bool done() const { return done_; }
  std::string_view rest() const { return rest_; }
  std::string_view next() {
    const std::string_view part =
        rest_.substr(0, delimiter_.empty() ? skipCodePoints(rest_, 0, 1) : find(rest_, delimiter_));
    done_ = part.size() == rest_.size();
    if (!done_) rest_.remove_prefix(part.size() + delimiter_.size());
    return part;
  }

 private:
  std::string_view rest_;
  std::string_view delimiter_;
  bool done_;
};

Value replace(const Call& call) {
  const std::string_view replacement = call.size() > 2 ? call[2].text() : "";
  const bool atEnds = call[1].text().empty();
  std::string text(atEnds ? replacement : "");
  for (Splitter splitter(call[0].text(), call[1].text()); !splitter.done();) {
    text += splitter.next();
    if (atEnds || !splitter.done()) text += replacement;
    checkValueSize(text.size());
  }
  return call.text(text);
}

Value split(const Call& call) {
  const int64_t limit = call.size() > 2 ? call[2].integer() : INT64_MAX;
  if (limit <= 0) return invalid(call, "the limit must be positive");
  if (call[1].text().empty()) return invalid(call, "the delimiter must not be empty");
  std::vector<Value> parts;
  Splitter splitter(call[0].text(), call[1].text());
  while (!splitter.done() && std::ssize(parts) + 1 < limit) {
    parts.push_back(call.text(splitter.next()));
    checkValueSize(parts.size() * sizeof(Value));
  }
  if (!splitter.done()) parts.push_back(call.text(splitter.rest()));
  return call.array(parts);
}

Value splitPart(const Call& call) {
  int64_t index = call[2].integer();
  if (index <= 0) return invalid(call, "parts count from 1");
  for (Splitter splitter(call[0].text(), call[1].text()); !splitter.done();) {
    const std::string_view part = splitter.next();
    if (--index == 0) return call.text(part);
  }
  return {};
}

Value editDistance(const Call& call) {
  const std::u32string a = codePointsOf(call[0].text());
  const std::u32string b = codePointsOf(call[1].text());
  if (uint64_t{a.size()} * b.size() > kMaxDistanceSteps)
    return invalid(call, concat("the product of the texts' lengths must not pass ", kMaxDistanceSteps));
  // From the part of `a` that has been read to each prefix of `b`.
  Buffer<uint32_t> distances(b.size() + 1);
  std::iota(distances.begin(), distances.end(), 0);
  for (const char32_t character : a) {
    Deadline::spend(b.size());
    uint32_t diagonal = distances[0]++;
    for (size_t i = 1; i <= b.size(); ++i) {
      const uint32_t replaced = diagonal + (character == b[i - 1] ? 0 : 1);
      diagonal = distances[i];
      distances[i] = std::min(replaced, std::min(diagonal, distances[i - 1]) + 1);
    }
  }
  return Value::ofInteger(distances.back());
}

Value hammingDistance(const Call& call) {
  const std::u32string a = codePointsOf(call[0].text());
  const std::u32string b = codePointsOf(call[1].text());
  if (a.size() != b.size()) return invalid(call, "the texts must be equally long");
  int64_t distance = 0;
  for (size_t i = 0; i < a.size(); ++i) distance += a[i] != b[i] ? 1 : 0;
  return Value::ofInteger(distance);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"starts_with(text: varchar, prefix: varchar) -> boolean", "Whether the text starts so.", {startsWith}},
    {"ends_with(text: varchar, suffix: varchar) -> boolean", "Whether the text ends so.", {endsWith}},
    {"contains(text: varchar, part: varchar) -> boolean", "Whether the part occurs in the text.", {contains}},
    {"strpos(text: varchar, part: varchar, occurrence?: bigint) -> bigint",
     "Where the part occurs, or 0; a negative `occurrence` counts from the end.",
     {position}},
    {"instr(text: varchar, part: varchar) -> bigint", "Where the part first occurs, or 0.", {position}},
    {"replace(text: varchar, part: varchar, replacement?: varchar) -> varchar",
     "Replaces or removes every occurrence.",
     {replace}},
    {"split(text: varchar, delimiter: varchar, limit?: bigint) -> array(varchar)",
     "The parts between the delimiters; with a limit, the last one holds the rest.",
     {split}},
    {"split_part(text: varchar, delimiter: varchar, index: bigint) -> varchar",
     "One of the parts between the delimiters, or NULL if there are fewer.",
     {splitPart}},
    {"levenshtein_distance(a: varchar, b: varchar) -> bigint",
     "The fewest characters to insert, delete or replace to turn one into the other.",
     {editDistance}},
    {"hamming_distance(a: varchar, b: varchar) -> bigint",
     "In how many places two texts of one length differ.",
     {hammingDistance}},
});

constexpr auto kAliases = std::to_array<Alias>({{"startswith", "starts_with"},
                                                {"endswith", "ends_with"},
                                                {"levenshtein", "levenshtein_distance"},
                                                {"editdistance", "levenshtein_distance"},
                                                {"edit_distance", "levenshtein_distance"}});

}  // namespace

void addTextSearchFunctions(Registry& registry) { registry.add("Text", kFunctions, kAliases); }

}  // namespace rowrex
