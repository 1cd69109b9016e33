#include "expr/functions/time_format.h"

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "core/number.h"
#include "core/time_text.h"
#include "expr/functions/support.h"
#include "expr/functions/time_fields.h"

namespace rowrex {
namespace {

using Item = TimeFormat::Item;

struct Synonym {
  std::string_view written;
  std::string_view inJoda;
};

constexpr auto kMySqlFields = std::to_array<Synonym>(
    {{"a", "EEE"},  {"b", "MMM"},  {"c", "M"},          {"d", "dd"},  {"e", "d"},  {"f", "SSSSSS"},   {"H", "HH"},
     {"h", "hh"},   {"I", "hh"},   {"i", "mm"},         {"j", "DDD"}, {"k", "H"},  {"l", "h"},        {"M", "MMMM"},
     {"m", "MM"},   {"p", "a"},    {"r", "hh:mm:ss a"}, {"S", "ss"},  {"s", "ss"}, {"T", "HH:mm:ss"}, {"v", "ww"},
     {"W", "EEEE"}, {"x", "xxxx"}, {"Y", "yyyy"},       {"y", "yy"}});
constexpr std::string_view kUnsupportedInMySql = "DUuVwX";

/// Longer ones first. A bare `HH` is missing because engines disagree on whether it counts to 12 or 24.
constexpr auto kOracleFields = std::to_array<Synonym>({{"yyyy", "yyyy"},
                                                       {"yy", "yy"},
                                                       {"mmmm", "MMMM"},
                                                       {"month", "MMMM"},
                                                       {"mon", "MMM"},
                                                       {"mm", "MM"},
                                                       {"ddd", "DDD"},
                                                       {"dd", "dd"},
                                                       {"dy", "EEE"},
                                                       {"hh24", "HH"},
                                                       {"hh12", "hh"},
                                                       {"mi", "mm"},
                                                       {"ss", "ss"},
                                                       {"ff3", "SSS"},
                                                       {"ff6", "SSSSSS"},
                                                       {"am", "a"},
                                                       {"pm", "a"}});

constexpr std::string_view kLetters = "yYxMwdDeEaHkhKmsSzZ";
constexpr auto kWeekdays =
    std::to_array<std::string_view>({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});

bool isYear(Item item) { return item.letter == 'y' || item.letter == 'Y' || item.letter == 'x'; }
bool isNamed(Item item) { return item.letter == 'E' || item.letter == 'a' || (item.letter == 'M' && item.count >= 3); }
bool isZone(Item item) { return asciiUpper(item.letter) == 'Z'; }
bool isNumeric(Item item) { return item.letter != 0 && !isNamed(item) && !isZone(item); }

/// Values count from 1.
std::string_view nameOf(char letter, int64_t value) {
  if (letter == 'a') return value == 1 ? "AM" : "PM";
  return letter == 'E' ? kWeekdays[value - 1] : monthName(static_cast<int>(value));
}

int64_t fieldOf(char letter, int64_t time) {
  const int64_t clock = time - floorTo(time, kDay);
  const int64_t hour = clock / kHour;
  switch (letter) {
    case 'x': return yearOfWeek(time);
    case 'M': return civilDateOf(time).month;
    case 'w': return weekOfYear(time);
    case 'd': return civilDateOf(time).day;
    case 'D': return dayOfYear(time);
    case 'e':
    case 'E': return dayOfWeek(time);
    case 'a': return hour / 12 + 1;
    case 'H': return hour;
    case 'k': return (hour + 23) % 24 + 1;
    case 'h': return (hour + 11) % 12 + 1;
    case 'K': return hour % 12;
    case 'm': return clock / kMinute % 60;
    case 's': return clock / kSecond % 60;
    case 'S': return clock % kSecond;
    default: return civilDateOf(time).year;
  }
}

/// For an item that is not numeric.
std::string_view wordOf(Item item, int64_t time) {
  if (item.letter == 0) return item.text;
  if (item.letter == 'z') return item.count < 4 ? "UTC" : "Coordinated Universal Time";
  if (item.letter == 'Z') return item.count == 1 ? "+0000" : (item.count == 2 ? "+00:00" : "UTC");
  return nameOf(item.letter, fieldOf(item.letter, time)).substr(0, item.count < 4 ? 3 : SIZE_MAX);
}

/// With zeros before it to fill the width.
void appendDigits(Buffer<char>& text, uint32_t number, size_t width) {
  size_t digits = 1;
  for (uint32_t rest = number; rest >= 10; rest /= 10) ++digits;
  const char* first = text.extend(std::max(digits, width));
  for (char* digit = text.end(); digit != first; number /= 10) *--digit = static_cast<char>('0' + number % 10);
}

void appendNumber(Buffer<char>& text, Item item, int64_t value) {
  constexpr size_t kFractionDigits = 6;
  const bool inCentury = isYear(item) && item.count == 2;
  if (value < 0 && !inCentury) text.push_back('-');
  const size_t end = text.size() + item.count;
  appendDigits(text, inCentury ? magnitudeOf(value) % 100 : magnitudeOf(value),
               item.letter == 'S' ? kFractionDigits : item.count);
  if (item.letter != 'S') return;
  while (text.size() < end) text.push_back('0');
  text.resize(end);
}

/// Takes fields from a text, puts a time together from them, and accepts it if it has all those fields. That one check
/// refuses a 31st of April, a 25th hour and a wrong weekday.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  /// `abuts` says that a number follows directly, so that a year must stop at its width.
  bool take(Item item, bool abuts) {
    if (item.letter == 0) return takeWord(item.text);
    if (isZone(item)) return takeZone();
    const auto value = isNamed(item) ? takeName(item.letter) : takeNumber(item, abuts);
    if (value) fields_.emplace_back(item.letter == 'Y' ? 'y' : (item.letter == 'E' ? 'e' : item.letter), *value);
    return value.has_value();
  }

  std::optional<int64_t> finish() const {
    const auto midnight = date();
    if (!rest_.empty() || !midnight) return std::nullopt;
    const int64_t hour = field('H', field('k', field('h', field('K', 0)) % 12 + (field('a', 1) - 1) * 12) % 24);
    const int64_t time = *midnight + hour * kHour + field('m', 0) * kMinute + field('s', 0) * kSecond + field('S', 0);
    if (!isInTimeRange(time) || !isInTimeRange(time - offset_)) return std::nullopt;
    for (const auto& [letter, value] : fields_) {
      if (fieldOf(letter, time) != value) return std::nullopt;
    }
    return time - offset_;
  }

 private:
  int field(char letter, int otherwise) const {
    const auto found = std::ranges::find(fields_, letter, &std::pair<char, int>::first);
    return found != fields_.end() ? found->second : otherwise;
  }
  bool has(char letter) const { return field(letter, INT32_MIN) != INT32_MIN; }

  std::optional<int64_t> date() const {
    // Without a year, a leap year lets every day of a month be read.
    const int year = field('y', field('x', has('M') || has('d') || has('D') ? 2000 : 1970));
    if (!has('d') && (has('w') || has('x'))) {
      const auto inFirstWeek = midnightOf({field('x', year), 1, 4});
      if (!inFirstWeek) return std::nullopt;
      return startOfWeek(*inFirstWeek) + (field('w', 1) - 1) * kWeek + (field('e', 1) - 1) * kDay;
    }
    if (has('d') || !has('D')) return midnightOf({year, field('M', 1), field('d', 1)});
    const auto newYear = midnightOf({year, 1, 1});
    return newYear ? std::optional(*newYear + (field('D', 1) - 1) * kDay) : std::nullopt;
  }

  bool takeWord(std::string_view word) {
    if (!equalsIgnoringAsciiCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view takeDigits(size_t most) {
    const std::string_view digits = rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
    rest_.remove_prefix(digits.size());
    return digits;
  }

  std::optional<int64_t> takeName(char letter) {
    for (int value = letter == 'M' ? 12 : (letter == 'E' ? 7 : 2); value > 0; --value) {
      if (takeWord(nameOf(letter, value)) || takeWord(nameOf(letter, value).substr(0, 3))) return value;
    }
    return std::nullopt;
  }

  std::optional<int64_t> takeNumber(Item item, bool abuts) {
    if (item.letter == 'S') {
      std::string digits(takeDigits(abuts ? item.count : 9));
      return digits.empty() ? std::nullopt : parseInteger(digits.append(6, '0').substr(0, 6));
    }
    if (!isYear(item)) return parseInteger(takeDigits(item.letter == 'D' ? 3 : (item.letter == 'e' ? 1 : 2)));
    const bool negative = takeWord("-");
    const std::string_view digits = takeDigits(abuts ? std::min<size_t>(item.count, 5) : 5);
    const auto year = parseInteger(digits);
    if (year && item.count == 2 && digits.size() == 2 && !negative) return *year + (*year < 70 ? 2000 : 1900);
    return year && negative ? -*year : year;
  }

  bool takeZone() {
    if (takeWord("Z") || takeWord("UTC") || takeWord("GMT")) return true;
    const bool west = takeWord("-");
    if (!west && !takeWord("+")) return false;
    const std::string_view hours = takeDigits(2);
    const bool colon = takeWord(":");
    const std::string_view minutes = takeDigits(2);
    if (hours.size() != 2 || hours > "18" || (minutes.size() != 2 && (colon || !minutes.empty())) || minutes > "59")
      return false;
    offset_ = (parseInteger(hours).value_or(0) * kHour + parseInteger(minutes).value_or(0) * kMinute) * (west ? -1 : 1);
    return true;
  }

  std::string_view rest_;
  std::vector<std::pair<char, int>> fields_;
  int64_t offset_ = 0;
};

}  // namespace

TimeFormat::TimeFormat(std::string_view text, Spelling spelling) : unknown_(text) {
  checkValueSize(uint64_t{text.size()} * sizeof(Item));
  for (size_t taken = 1; !unknown_.empty() && taken > 0; unknown_.remove_prefix(taken)) {
    if (spelling == Spelling::Joda) taken = takeJoda(unknown_);
    if (spelling == Spelling::MySql) taken = takeMySql(unknown_);
    if (spelling == Spelling::Oracle) taken = takeOracle(unknown_);
  }
}

size_t TimeFormat::takeJoda(std::string_view text) {
  if (isAsciiLetter(text[0])) {
    if (kLetters.find(text[0]) == std::string_view::npos) return 0;
    return items_.emplace_back(Item{text[0], std::min(text.find_first_not_of(text[0]), text.size())}).count;
  }
  if (text[0] != '\'' || text.starts_with("''")) {
    items_.push_back({.text = text.substr(0, 1)});
    return text[0] == '\'' ? 2 : 1;
  }
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\'') {
      ++i;
      if (!text.substr(i).starts_with('\'')) return i;
    }
    items_.push_back({.text = text.substr(i, 1)});
  }
  return text.size();
}

void TimeFormat::addJoda(std::string_view text) {
  while (!text.empty()) text.remove_prefix(takeJoda(text));
}

size_t TimeFormat::takeMySql(std::string_view text) {
  if (text[0] != '%') return items_.emplace_back(Item{.text = text.substr(0, text.find('%'))}).text.size();
  const std::string_view letter = text.substr(1, 1);
  if (letter.find_first_of(kUnsupportedInMySql) == 0) return 0;
  if (const auto field = std::ranges::find(kMySqlFields, letter, &Synonym::written); field != kMySqlFields.end()) {
    addJoda(field->inJoda);
  } else {
    items_.push_back({.text = letter});
  }
  return 1 + letter.size();
}

size_t TimeFormat::takeOracle(std::string_view text) {
  for (const auto& [written, inJoda] : kOracleFields) {
    if (!equalsIgnoringAsciiCase(text.substr(0, written.size()), written)) continue;
    addJoda(inJoda);
    return written.size();
  }
  const size_t closing = text[0] == '"' ? text.find('"', 1) : 0;
  if (isAsciiLetter(text[0]) || closing == std::string_view::npos) return 0;
  items_.push_back({.text = closing > 0 ? text.substr(1, closing - 1) : text.substr(0, 1)});
  return closing + 1;
}

std::string_view TimeFormat::write(int64_t time) {
  written_.clear();
  for (const Item item : items_) {
    if (isNumeric(item)) {
      appendNumber(written_, item, fieldOf(item.letter, time));
    } else {
      for (const char c : wordOf(item, time)) written_.push_back(c);
    }
  }
  return {written_.data(), written_.size()};
}

std::optional<int64_t> TimeFormat::read(std::string_view text) const {
  Reader reader(text);
  for (size_t i = 0; i < items_.size(); ++i) {
    if (!reader.take(items_[i], i + 1 < items_.size() && isNumeric(items_[i + 1]))) return std::nullopt;
  }
  return reader.finish();
}

}  // namespace rowrex
