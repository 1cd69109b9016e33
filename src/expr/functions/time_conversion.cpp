// Times to and from text.
#include "core/time_text.h"
#include "expr/casts.h"
#include "expr/functions/support.h"
#include "expr/functions/time_format.h"

namespace rowrex {
namespace {

using Spelling = TimeFormat::Spelling;

Value unreadable(const Call& call, std::string_view form) {
  return invalid(call, concat("cannot read ", quoteForMessage(call[0].text()), " as ", form));
}

/// The format is nearly always the same as in the row before. The result is valid until the next call.
TimeFormat& formatOf(std::string_view text, Spelling spelling) {
  struct Parsed {
    Parsed(std::string_view written, Spelling how) : text(written), spelling(how), format(text, how) {}
    std::string text;
    Spelling spelling;
    TimeFormat format;
  };
  thread_local std::optional<Parsed> latest;
  if (!latest || latest->spelling != spelling || latest->text != text) latest.emplace(text, spelling);
  return latest->format;
}

/// Writes a time or reads a text, whichever the first argument is.
Value applyFormat(const Call& call, Spelling spelling) {
  TimeFormat& format = formatOf(call[1].text(), spelling);
  if (!format.unknown().empty())
    return invalid(call, concat("the format has an unknown field at ", quoteForMessage(format.unknown())));
  if (call.type(0).isTime()) return call.text(format.write(call[0].cell));
  const auto time = format.read(call[0].text());
  if (!time) return unreadable(call, quoteForMessage(call[1].text()));
  // Oracle's dates have a time of day, which must not get lost unnoticed.
  if (call.expr.type == Kind::Date && *time % kDay != 0)
    return call.fail("invalid_argument", "a date has no time of day", "use `to_timestamp`");
  return Value::ofInteger(*time);
}

template <Spelling kSpelling>
Value byFormat(const Call& call) {
  return applyFormat(call, kSpelling);
}

std::optional<int64_t> readAny(std::string_view text, std::initializer_list<std::string_view> formats) {
  for (const std::string_view format : formats) {
    if (const auto time = TimeFormat(format, Spelling::Joda).read(text)) return time;
  }
  return std::nullopt;
}

Value fromIso(const Call& call) {
  const std::string_view text = call[0].text();
  const size_t split = call.expr.type == Kind::Date ? std::string_view::npos : text.find_first_of("Tt");
  const auto date =
      readAny(text.substr(0, split), {"yyyy-MM-dd", "yyyy-MM", "yyyy-DDD", "xxxx-'W'ww-e", "xxxx-'W'ww", "yyyy"});
  const auto clock =
      split == std::string_view::npos
          ? 0
          : readAny(text.substr(split + 1), {"HH:mm:ss.SZ", "HH:mm:ssZ", "HH:mm:ss.S", "HH:mm:ss", "HH:mmZ", "HH:mm",
                                             "HHZ", "HH", "HH:mm:ss,SZ", "HH:mm:ss,S"});
  return date && clock && isInTimeRange(*date + *clock)
             ? Value::ofInteger(*date + *clock)
             : unreadable(call, concat("an ISO 8601 ", call.expr.type.name()));
}

Value toIso(const Call& call) {
  if (call.type(0) == Kind::Date) return call.text(formatDate(call[0].cell));
  std::string text = formatIsoTimestamp(call[0].cell);
  text.pop_back();  // Trino writes no `Z` after a timestamp without a zone
  return call.text(text);
}

template <Kind kKind>
const Expr* convertTo(ExprBuilder& builder, Exprs arguments, Span span) {
  if (kKind == Kind::Timestamp && arguments[0]->type.isNumber())
    return makeCall(builder, "from_unixtime", std::move(arguments), span);
  return castTo(builder, arguments[0], kKind, span);
}

// A column of texts that spell times has been read as times already, so each reader also passes a time through.
constexpr auto kFunctions = std::to_array<Function>({
    {"date(value: any) -> date",
     "`CAST(value AS DATE)`, or the date read by a format such as `'DD-MON-YYYY'`.",
     {},
     convertTo<Kind::Date>},
    {"date(text: varchar, format: varchar) -> date", "", {byFormat<Spelling::Oracle>}},
    {"date(time: date, format: varchar) -> date", "", {}, firstArgument},
    {"to_timestamp(value: any) -> timestamp",
     "`CAST(value AS TIMESTAMP)`, a number as seconds since 1970, or the time read by a format such as `'YYYY-MM-DD "
     "HH24:MI'`.",
     {},
     convertTo<Kind::Timestamp>},
    {"to_timestamp(text: varchar, format: varchar) -> timestamp", "", {byFormat<Spelling::Oracle>}},
    {"to_timestamp(time: timestamp, format: varchar) -> timestamp", "", {}, firstArgument},
    {"to_char(value: any) -> varchar",
     "`CAST(value AS VARCHAR)`, or a time written by a format such as `'YYYY-MM-DD HH24:MI'`.",
     {},
     convertTo<Kind::Varchar>},
    {"to_char(time: timestamp, format: varchar) -> varchar", "", {byFormat<Spelling::Oracle>}},
    {"date_format(time: timestamp, format: varchar) -> varchar",
     "Writes by a format such as `'%Y-%m-%d %H:%i'`.",
     {byFormat<Spelling::MySql>}},
    {"date_parse(text: varchar, format: varchar) -> timestamp",
     "Reads by a format such as `'%Y-%m-%d %H:%i'`.",
     {byFormat<Spelling::MySql>}},
    {"date_parse(time: timestamp, format: varchar) -> timestamp", "", {}, firstArgument},
    {"format_datetime(time: timestamp, format: varchar) -> varchar",
     "Writes by a format such as `'yyyy-MM-dd HH:mm'`.",
     {byFormat<Spelling::Joda>}},
    {"parse_datetime(text: varchar, format: varchar) -> timestamp",
     "Reads by a format such as `'yyyy-MM-dd HH:mm'`.",
     {byFormat<Spelling::Joda>}},
    {"parse_datetime(time: timestamp, format: varchar) -> timestamp", "", {}, firstArgument},
    {"from_iso8601_date(text: varchar) -> date", "Reads `2024-03-10`, `2024-070` or `2024-W10-7`.", {fromIso}},
    {"from_iso8601_timestamp(text: varchar) -> timestamp",
     "Reads such a date, with an optional time and offset as in `2024-03-10T14:05+01:00`.",
     {fromIso}},
    {"to_iso8601(time: timestamp) -> varchar",
     "Writes `2024-03-10T14:05:00.000`, or `2024-03-10` for a date.",
     {toIso}},
    {"to_iso8601(time: date) -> varchar", "", {toIso}},
});

constexpr auto kAliases =
    std::to_array<Alias>({{"to_date", "date"}, {"timestamp", "to_timestamp"}, {"to_varchar", "to_char"}});

}  // namespace

void addTimeFormatFunctions(Registry& registry) { registry.add("Times as text", kFunctions, kAliases); }

}  // namespace rowrex
