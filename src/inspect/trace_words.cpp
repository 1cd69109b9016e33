#include "inspect/trace_words.h"

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "core/value.h"

namespace rowrex {
namespace {

using nlohmann::json;

/// As in " (price is 3, PREV(price) is 5)". A literal speaks for itself.
std::string valuesInWords(const json& check) {
  std::vector<std::string> parts;
  for (const json& described : check["values"]) {
    const std::string text = described["text"];
    const json& value = described["value"];
    std::string shown = value.is_null() ? "NULL" : value.dump();
    if (value.is_number_float()) shown = formatValue(Kind::Double, Value::ofReal(value));
    if (value.is_string()) shown = quoteForMessage(value.get<std::string>());
    const bool isLiteral = text == shown || (text.starts_with('\'') && text.ends_with('\''));
    if (!isLiteral) parts.push_back(concat(text, " is ", shown));
  }
  return parts.empty() ? "" : concat(" (", joined(parts, ", "), ")");
}

/// As in "A B{3} C".
std::string labelsInWords(const json& labels) {
  constexpr size_t kMostRuns = 12;
  std::vector<std::string> runs;
  for (size_t begin = 0, end = 0; begin < labels.size(); begin = end) {
    if (runs.size() == kMostRuns) return joined(runs, " ") + " …";
    const auto& name = labels[begin].get_ref<const std::string&>();
    while (end < labels.size() && labels[end].get_ref<const std::string&>() == name) ++end;
    runs.push_back(end - begin > 1 ? concat(name, "{", end - begin, "}") : name);
  }
  return joined(runs, " ");
}

std::string matchInWords(const json& match) {
  return match["matchNumber"].is_null() ? "a match" : concat("match ", match["matchNumber"].dump());
}

std::string failureInWords(const json& failure) {
  constexpr size_t kMostStops = 3;
  std::vector<std::string> stops;
  for (const json& stop : failure["stops"]) {
    if (stops.size() < kMostStops) stops.push_back(stop["message"]);
  }
  return concat(failure["labels"].empty() ? "The pattern cannot begin" : "The pattern gets as far as ",
                labelsInWords(failure["labels"]), stops.empty() ? "" : (failure["labels"].empty() ? ": " : ", but "),
                joined(stops, "; and "), ".",
                failure["truncated"].get<bool>() ? " The search was cut short, so another way may get further." : "");
}

}  // namespace

std::string verdictInWords(const json& check) {
  const std::string text = check["text"];
  std::string verdict = check["result"].is_null() ? "is NULL" : "is false";
  if (check.contains("error")) verdict = concat("cannot be computed: ", check["error"].get<std::string>());
  return concat("`", text, "` ", verdict, valuesInWords(check));
}

std::string summaryOf(const json& trace) {
  const std::string row = trace["inputRow"].dump();
  const json& match = trace["match"];
  const json& failure = trace["failure"];
  const std::string why = failure.is_null() ? "" : failureInWords(failure);
  if (const json& earlier = trace["skippedBy"]; !earlier.is_null()) {
    return concat("Row ", row, " is not tried as a start: the search skips it after ", matchInWords(earlier),
                  ", which starts at row ", earlier["rows"][0].dump(), ". If it were tried, ",
                  failure.is_null() ? "it would match." : "it would not match. ", why);
  }
  if (match.is_null()) return concat("No match starts at row ", row, ". ", why);
  if (!failure.is_null()) return concat("The attempt from row ", row, " times out. ", why);
  return concat("Row ", row, " starts ", matchInWords(match), match["labels"].empty() ? ", which is empty" : ": ",
                labelsInWords(match["labels"]), ".");
}

}  // namespace rowrex
