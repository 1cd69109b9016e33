#include "core/time_text.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/number.h"
#include "core/text.h"

namespace rowrex {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(trimSpaces(text)) {}

  std::string_view rest() const { return rest_; }
  bool atEnd() const { return rest_.empty(); }
  char peek() const { return atEnd() ? '\0' : rest_.front(); }

  /// Takes the next character if it is one of these.
  bool take(std::string_view characters) {
    if (atEnd() || std::ranges::none_of(characters, [&](char c) { return c == rest_.front(); })) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void skip(std::string_view characters) {
    while (take(characters)) {
    }
  }
  template <class Test>
  std::string_view takeWhile(Test test, size_t most = SIZE_MAX) {
    size_t length = 0;
    while (length < std::min(most, rest_.size()) && test(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }
  std::string_view digits(size_t most = SIZE_MAX) { return takeWhile(isDigit, most); }
  std::string_view letters() { return takeWhile(isAsciiLetter); }
  std::string_view decimal() {
    return takeWhile([](char c) { return isDigit(c) || c == '.'; });
  }

 private:
  std::string_view rest_;
};

/// The value of `fewest` to `most` digits, or -1.
int field(std::string_view digits, size_t fewest, size_t most) {
  if (digits.size() < fewest || digits.size() > most) return -1;
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

/// For a name or its first three or more letters; -1 for any other word.
int monthNumber(std::string_view word) {
  for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
    if (equalsIgnoringAsciiCase(word, monthName(month).substr(0, word.size()))) return month;
  }
  return -1;
}

std::optional<int64_t> dateOf(int year, int month, int day) {
  return year >= 0 ? midnightOf({year, month, day}) : std::nullopt;
}

/// Two digits stand for 1969 to 2068, as in POSIX.
int yearOf(std::string_view digits, DateOrder order) {
  if (digits.size() != 2 || order == DateOrder::Unknown) return field(digits, 4, 4);
  const int year = field(digits, 2, 2);
  return year + (year < 69 ? 2000 : 1900);
}

std::optional<int64_t> readNumericDate(Scanner& scanner, std::string_view first, char separator, DateOrder order) {
  const std::string_view middle = scanner.digits();
  const int second = field(middle, 1, 2);
  if (!scanner.take({&separator, 1})) return std::nullopt;
  const std::string_view third = scanner.digits();
  if (first.size() == 4) return dateOf(field(first, 4, 4), second, field(third, 1, 2));
  // `1.2.10` is a version, and `3-1-10` a score.
  if (separator != '/' && third.size() < 4 && first.size() + middle.size() < 4) return std::nullopt;
  if (order == DateOrder::YearFirst) return dateOf(yearOf(first, order), second, field(third, 1, 2));

  const auto dayFirst = dateOf(yearOf(third, order), second, field(first, 1, 2));
  const auto monthFirst = dateOf(yearOf(third, order), field(first, 1, 2), second);
  if (order == DateOrder::MonthFirst) return monthFirst;
  if (order == DateOrder::DayFirst || separator == '.' || !monthFirst) return dayFirst;
  return !dayFirst || dayFirst == monthFirst ? monthFirst : std::nullopt;
}

/// Takes the next word if it is the first `fewest` or more letters of one of these, which are in lower case.
void skipWordAmong(Scanner& scanner, std::initializer_list<std::string_view> words, size_t fewest) {
  Scanner ahead = scanner;
  const std::string_view next = ahead.letters();
  if (next.size() < fewest) return;
  for (const std::string_view word : words) {
    if (equalsIgnoringAsciiCase(next, word.substr(0, next.size()))) scanner = ahead;
  }
}

/// Digits, without the `th` of `10th`.
std::string_view takeOrdinal(Scanner& scanner) {
  const std::string_view digits = scanner.digits();
  if (!digits.empty() && isAsciiLetter(scanner.peek())) skipWordAmong(scanner, {"st", "nd", "rd", "th"}, 2);
  return digits;
}

std::optional<int64_t> readDate(Scanner& scanner, DateOrder order) {
  constexpr std::string_view kSeparators = " -/.,";
  if (isAsciiLetter(scanner.peek())) {
    skipWordAmong(scanner, {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}, 3);
    scanner.skip(" ,");
  }
  const std::string_view first = takeOrdinal(scanner);
  const char separator = scanner.peek();
  if (!first.empty()) scanner.skip(kSeparators);
  if (isDigit(scanner.peek())) {
    const bool punctuated = separator == '-' || separator == '/' || separator == '.';
    return punctuated ? readNumericDate(scanner, first, separator, order) : std::nullopt;
  }
  const int month = monthNumber(scanner.letters());
  scanner.skip(kSeparators);
  const std::string_view second = takeOrdinal(scanner);
  if (first.size() == 4 || (order == DateOrder::YearFirst && !first.empty() && second.size() < 4))
    return dateOf(yearOf(first, order), month, field(second, 1, 2));
  if (!first.empty()) return dateOf(yearOf(second, order), month, field(first, 1, 2));
  if (second.size() == 4 && scanner.atEnd()) return dateOf(field(second, 4, 4), month, 1);
  scanner.skip(kSeparators);
  const std::string_view year = scanner.digits();
  // In `Mar 10 14:05`, the 14 is no year.
  return year.size() < 4 && scanner.peek() == ':' ? std::nullopt
                                                  : dateOf(yearOf(year, order), month, field(second, 1, 2));
}

/// What follows a decimal point, rounded to microseconds.
int64_t fractionMicros(std::string_view digits) {
  int64_t tenths = 0;
  for (size_t i = 0; i < 7; ++i) tenths = tenths * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  return (tenths + 5) / 10;
}

std::optional<int64_t> readOffset(Scanner& scanner) {
  const bool west = scanner.peek() == '-';
  if (!scanner.take("+-")) return 0;
  const int hours = field(scanner.digits(2), 1, 2);
  scanner.take(":");
  const int minutes = field(scanner.digits(), 0, 2);
  if (hours < 0 || hours > 18 || minutes < 0 || minutes > 59) return std::nullopt;
  return (hours * kHour + minutes * kMinute) * (west ? -1 : 1);
}

/// The time since midnight in UTC, which an offset can take outside the day.
std::optional<int64_t> readTimeOfDay(Scanner& scanner) {
  int hour = field(scanner.digits(), 1, 2);
  const int minute = scanner.take(":") ? field(scanner.digits(), 2, 2) : -1;
  const int second = scanner.take(":") ? field(scanner.digits(), 2, 2) : 0;
  const int64_t fraction = scanner.take(".,") ? fractionMicros(scanner.digits()) : 0;
  scanner.skip(" ");
  std::string_view word = scanner.letters();
  const auto wordIs = [&](std::string_view other) {
    return word.size() == other.size() && (word == other || equalsIgnoringAsciiCase(word, other));
  };
  if (wordIs("AM") || wordIs("PM")) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (wordIs("PM") ? 12 : 0);
    scanner.skip(" ");
    word = scanner.letters();
  }
  const auto offset = readOffset(scanner);
  if (!offset || !(word.empty() || wordIs("Z") || wordIs("UTC") || wordIs("GMT"))) return std::nullopt;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return std::nullopt;
  return hour * kHour + minute * kMinute + second * kSecond + fraction - *offset;
}

/// `2024-03-10` or `2024-03-10 14:05:00`, perhaps with milliseconds and a `Z`: nearly all the times of large files.
/// Empty for any other text, which may still be a time.
std::optional<ParsedTime> readFixedWidth(std::string_view text) {
  if (text.size() > 19 && text.back() == 'Z') text.remove_suffix(1);
  if ((text.size() != 10 && text.size() != 19 && text.size() != 23) || text[4] != '-' || text[7] != '-') return {};
  bool allDigits = true;
  const auto digit = [&](size_t at) {
    allDigits &= isDigit(text[at]);
    return text[at] - '0';
  };
  const auto pair = [&](size_t at) { return digit(at) * 10 + digit(at + 1); };
  const auto midnight = midnightOf({pair(0) * 100 + pair(2), pair(5), pair(8)});
  if (!midnight || !allDigits) return {};
  if (text.size() == 10) return ParsedTime{*midnight, false};
  if ((text[10] != 'T' && text[10] != ' ') || text[13] != ':' || text[16] != ':') return {};
  const int hour = pair(11);
  const int minute = pair(14);
  const int second = pair(17);
  const int milliseconds = text.size() == 23 ? pair(20) * 10 + digit(22) : 0;
  if (!allDigits || hour > 23 || minute > 59 || second > 59 || (text.size() == 23 && text[19] != '.')) return {};
  return ParsedTime{*midnight + hour * kHour + minute * kMinute + second * kSecond + milliseconds * kMillisecond, true};
}

/// Adds `amount` units to the total. False if the amount is no number, too large, or a fraction of a month.
bool addUnits(TimeUnit& total, std::string_view amount, TimeUnit unit, bool negative) {
  const auto count = parseReal(amount);
  if (!count) return false;
  const double months = *count * static_cast<double>(unit.months);
  const double micros = std::round(*count * static_cast<double>(unit.micros));
  if (!(months <= 1e6 && micros <= 2.0 * kTimeRange) || months != std::trunc(months)) return false;
  total.months += static_cast<int64_t>(negative ? -months : months);
  total.micros += static_cast<int64_t>(negative ? -micros : micros);
  return std::abs(total.micros) <= 2 * kTimeRange;
}

bool takeMinus(Scanner& scanner) {
  const bool negative = scanner.peek() == '-';
  scanner.take("+-");
  return negative;
}

std::string formatClock(uint64_t micros) {
  const uint64_t fraction = micros % kSecond;
  return concat(padded(micros / kHour, 2), ":", padded(micros / kMinute % 60, 2), ":", padded(micros / kSecond % 60, 2),
                ".", fraction % 1000 == 0 ? padded(fraction / 1000, 3) : padded(fraction, 6));
}

}  // namespace

std::optional<ParsedTime> parseTime(std::string_view text, DateOrder order) {
  if (const auto time = readFixedWidth(text)) return time;
  Scanner scanner(text);
  const auto midnight = readDate(scanner, order);
  if (!midnight) return std::nullopt;
  if (scanner.atEnd()) return ParsedTime{*midnight, false};
  if (!scanner.take("Tt ,:")) return std::nullopt;
  scanner.skip(" ");
  const auto timeOfDay = readTimeOfDay(scanner);
  if (scanner.rest().starts_with(" (") && scanner.rest().ends_with(')')) scanner = Scanner("");  // a zone's name
  if (!timeOfDay || !scanner.atEnd()) return std::nullopt;
  return ParsedTime{*midnight + *timeOfDay, true};
}

std::optional<TimeUnit> parseSpelledInterval(std::string_view text) {
  Scanner scanner(text);
  TimeUnit total;
  do {
    const bool negative = takeMinus(scanner);
    const std::string_view amount = scanner.decimal();
    scanner.skip(" ");
    const auto unit = timeUnitNamed(scanner.letters());
    if (!unit || !addUnits(total, amount, *unit, negative)) return std::nullopt;
    scanner.skip(" ,");
  } while (!scanner.atEnd());
  return total;
}

std::optional<TimeUnit> parseIntervalFields(std::string_view text, TimeUnit from, TimeUnit to) {
  struct Next {
    TimeUnit after;
    std::string_view separator;
    TimeUnit unit;
  };
  static constexpr auto kNext = std::to_array<Next>(
      {{{0, 12}, "-", {0, 1}}, {{kDay}, " ", {kHour}}, {{kHour}, ":", {kMinute}}, {{kMinute}, ":", {kSecond}}});
  Scanner scanner(text);
  const bool negative = takeMinus(scanner);
  TimeUnit total;
  TimeUnit unit = from;
  if (!addUnits(total, scanner.decimal(), unit, negative)) return std::nullopt;
  for (const Next& next : kNext) {
    if (unit == to || unit != next.after || !scanner.take(next.separator)) continue;
    unit = next.unit;
    if (!addUnits(total, scanner.decimal(), unit, negative)) return std::nullopt;
  }
  return scanner.atEnd() ? std::optional(total) : std::nullopt;
}

std::string padded(uint64_t number, size_t digits) {
  std::string text = std::to_string(number);
  return text.insert(0, digits > text.size() ? digits - text.size() : 0, '0');
}

std::string formatDate(int64_t time) {
  const CivilDate date = civilDateOf(time);
  return concat(date.year < 0 ? "-" : "", padded(magnitudeOf(date.year), 4), "-", padded(date.month, 2), "-",
                padded(date.day, 2));
}

std::string formatTimestamp(int64_t time) {
  return concat(civilDateOf(time).year > 9999 ? "+" : "", formatDate(time), " ",
                formatClock(time - floorTo(time, kDay)));
}

std::string formatIsoTimestamp(int64_t time) {
  return concat(formatDate(time), "T", formatClock(time - floorTo(time, kDay)), "Z");
}

std::string formatInterval(int64_t micros) {
  return concat(micros < 0 ? "-" : "", magnitudeOf(micros) / kDay, " ", formatClock(magnitudeOf(micros) % kDay));
}

std::string formatMonths(int64_t months) {
  return concat(months < 0 ? "-" : "", magnitudeOf(months) / 12, "-", magnitudeOf(months) % 12);
}

std::string_view monthName(int month) {
  static constexpr auto kMonths =
      std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                       "September", "October", "November", "December"});
  return kMonths[month - 1];
}

}  // namespace rowrex
