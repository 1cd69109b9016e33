#include "core/time_text.h"
#include "expr/functions/time_format.h"
#include "support.h"
#include "syntax/filter_tree.h"
#include "targets.h"
#include "translate/filter_targets.h"

namespace rowrex::fuzz {
namespace {

void parseAs(Language language, std::string_view text) {
  test::PlainHost host;
  attempt(text, [&] { parse({std::string(text), language}, host); });
}

}  // namespace

void parseSql(std::string_view text) { parseAs(Language::Sql, text); }

void parseHamelin(std::string_view text) { parseAs(Language::Hamelin, text); }

void translateFilter(std::string_view text) {
  static const filter::Types kTypes{{"v", "bigint"}, {"w", "double"},     {"g", "varchar"},    {"ok", "boolean"},
                                    {"d", "date"},   {"ts", "timestamp"}, {"n", "timestamptz"}};
  ast::Expr written;
  if (!attempt(text, [&] { written = parseFilter(text); })) return;
  for (const filter::Types& types : {filter::Types(), kTypes}) {
    filter::Filter checked;
    if (!attempt(text, [&] { checked = filter::checkFilter(written, types); })) continue;
    attempt(text, [&] { filter::toPrefixNotation(checked); });
    attempt(text, [&] { filter::toPyarrowExpression(checked); });
    for (const bool variant : {false, true}) {
      attempt(text, [&] { filter::toPsql(checked, variant); });
      attempt(text, [&] { filter::toPyarrowDnf(checked, variant); });
    }
  }
}

/// A time or an interval, and after a line break a format for it.
void readTime(std::string_view text) {
  const std::string_view value = text.substr(0, text.find('\n'));
  int64_t time = 0;
  for (const DateOrder order : {DateOrder::Unknown, DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst}) {
    const auto parsed = parseTime(value, order);
    if (!parsed) continue;
    time = parsed->time;
    require(isInTimeRange(time), "a time that is read is in range");
    for (const std::string& written : {formatTimestamp(time), formatIsoTimestamp(time)}) {
      const auto again = parseTime(written);
      require(again && again->time == time, concat(written, " reads as the time that it was written from"));
    }
  }
  parseSpelledInterval(value);
  constexpr std::array<TimeUnit, 6> kFields{
      {{.months = 12}, {.months = 1}, {.micros = kDay}, {.micros = kHour}, {.micros = kMinute}, {.micros = kSecond}}};
  for (size_t from = 0; from < kFields.size(); ++from) {
    for (size_t to = from; to < (from < 2 ? 2 : kFields.size()); ++to)
      parseIntervalFields(value, kFields[from], kFields[to]);
  }
  using enum TimeFormat::Spelling;
  for (const auto spelling : {Joda, MySql, Oracle}) {
    TimeFormat format(text.substr(std::min(value.size() + 1, text.size())), spelling);
    if (!format.unknown().empty()) continue;
    format.read(value);
    format.read(format.write(time));
  }
}

}  // namespace rowrex::fuzz
