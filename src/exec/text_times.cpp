#include "exec/text_times.h"

#include <algorithm>

#include "core/deadline.h"

namespace rowrex {
namespace {

/// Texts read as times in one date order, as far as that goes.
struct TimeReading {
  TimeReading(Texts texts, DateOrder order) : times(texts.size()), states(texts.size()) {
    for (; unread < texts.size(); ++unread) {
      Deadline::spend(4);
      const std::string_view text = texts[unread];
      const auto parsed = parseTime(text, order);
      if (!parsed && !trimSpaces(text).empty()) return;
      times[unread] = parsed ? parsed->time : 0;
      states[unread] = parsed ? State::Valid : State::Null;
      anyTimeOfDay = anyTimeOfDay || (parsed && parsed->hasTimeOfDay);
    }
  }

  bool isComplete() const { return unread == times.size(); }

  Buffer<Cell> times;
  Buffer<State> states;
  /// The first text that spells no time.
  size_t unread = 0;
  bool anyTimeOfDay = false;
};

/// As `3/4/2024` does. Dots mean that the day is first.
bool dependsOnOrder(std::string_view text) {
  if (text.size() <= 3 || (isDigit(text[0]) && isDigit(text[1]) && isDigit(text[2]))) return false;
  text = trimSpaces(text);
  const size_t separator = text.size() > 1 && isDigit(text[1]) ? 2 : 1;
  return text.size() > 3 && (text[separator] == '/' || text[separator] == '-') && isDigit(text[separator + 1]);
}

/// The reading that gets furthest. Two that both fit the whole column have to agree.
TimeReading readInSomeOrder(Texts texts, const ColumnRequest& request) {
  TimeReading best(texts, DateOrder::DayFirst);
  if (std::ranges::none_of(texts.first(std::min(best.unread + 1, texts.size())), dependsOnOrder)) return best;
  std::string_view bestName = "day-first";
  std::string_view bestOption = "dmy";
  for (const DateOrder order : {DateOrder::MonthFirst, DateOrder::YearFirst}) {
    const std::string_view name = order == DateOrder::MonthFirst ? "month-first" : "year-first";
    const std::string_view option = order == DateOrder::MonthFirst ? "mdy" : "ymd";
    TimeReading other(texts, order);
    if (other.unread > best.unread) {
      best = std::move(other);
      bestName = name;
      bestOption = option;
    } else if (other.isComplete()) {
      const size_t row = std::ranges::mismatch(best.times, other.times).in1 - best.times.begin();
      if (row == texts.size()) continue;
      request.refuse(texts[row], row, concat("could be ", bestName, " or ", name),
                     concat("set the `dateOrder` option to '", bestOption, "' or '", option, "'"));
    }
  }
  return best;
}

/// Spares most other texts the parser. A time has two numbers, or a year of four digits.
bool mayBeTime(std::string_view text) {
  size_t digits = 0;
  size_t numbers = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    digits += isDigit(text[at]) ? 1 : 0;
    numbers += isDigit(text[at]) && (at == 0 || !isDigit(text[at - 1])) ? 1 : 0;
  }
  return numbers >= 2 || digits == 4;
}

bool isTimeInSomeOrder(std::string_view text) {
  return parseTime(text, DateOrder::DayFirst) || parseTime(text, DateOrder::MonthFirst) ||
         parseTime(text, DateOrder::YearFirst);
}

/// As in `2024-03-10 14:05 CST`, which is Chicago, China or Cuba.
bool isTimeWithZoneLetters(std::string_view text) {
  const size_t space = text.rfind(' ');
  if (space == std::string_view::npos || text.find(':') > space) return false;
  const std::string_view zone = text.substr(space + 1);
  return zone.size() <= 5 && std::ranges::all_of(zone, isAsciiLetter) && zone.ends_with('T') &&
         isTimeInSomeOrder(text.substr(0, space));
}

}  // namespace

std::vector<std::string_view> sampleTexts(size_t rows, const std::function<std::string_view(RowId)>& textAt) {
  constexpr size_t kSample = 100;
  const size_t stretch = rows / kSample + 1;
  std::vector<std::string_view> sample;
  sample.reserve(kSample);
  for (size_t begin = 0; begin < rows; begin += stretch) {
    std::string_view text;
    for (size_t row = begin; row < std::min(begin + stretch, rows) && text.empty(); ++row)
      text = trimSpaces(textAt(row));
    if (!text.empty()) sample.push_back(text);
  }
  return sample;
}

bool isMostlyTimes(Texts sample) {
  size_t strays = 0;
  for (const std::string_view text : sample) {
    strays += mayBeTime(text) && (isTimeInSomeOrder(text) || isTimeWithZoneLetters(text)) ? 0 : 1;
    if (3 * strays > sample.size()) return false;
  }
  return !sample.empty();
}

Column readTimes(Texts texts, const ColumnRequest& request, std::string_view strayAdvice) {
  TimeReading reading =
      request.dateOrder == DateOrder::Unknown ? readInSomeOrder(texts, request) : TimeReading(texts, request.dateOrder);
  if (!reading.isComplete()) {
    const std::string_view stray = texts[reading.unread];
    if (isTimeInSomeOrder(stray)) {
      request.refuse(stray, reading.unread, "has its day, month and year in another order than expected",
                     "correct it, or set the `dateOrder` option to the order of the whole column");
    }
    if (isTimeWithZoneLetters(stray)) {
      request.refuse(stray, reading.unread, "names its zone by letters that do not fix an offset",
                     "write an offset such as -05:00, or read the column as text with the `types` option");
    }
    if (request.type) request.refuse(stray, reading.unread, concat("is no ", request.type->name()));
    request.refuse(stray, reading.unread, "is not a date like the others", std::string(strayAdvice));
  }
  Column column{.type = request.type.value_or(reading.anyTimeOfDay ? Kind::Timestamp : Kind::Date),
                .wide = std::move(reading.times)};
  if (column.type == Kind::Date && reading.anyTimeOfDay) {
    for (Cell& time : column.wide) time = floorTo(time, kDay);
  }
  if (std::ranges::find(reading.states, State::Null) != reading.states.end()) column.states = std::move(reading.states);
  return column;
}

}  // namespace rowrex
