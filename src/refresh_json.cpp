#include "refresh_json.h"

#include <nlohmann/json.hpp>

#include "exec/ingest.h"

namespace rowrex {
namespace {

TimeRange changedRange(const Refresh& refresh, Catalog& catalog, Host& host) {
  const Type type = refresh.timeType(catalog.parameter("changed.from")->type);
  const auto end = [&](const char* name) {
    const ColumnRequest request{concat("`", name, "`"), type};
    const Value value = (*settleType(catalog.parameter(name), request, host))[0];
    if (value.isNull()) inputError("invalid_option", concat(request.label, " is empty"));
    return value;
  };
  const TimeRange range{type, end("changed.from"), end("changed.to")};
  if (compareValues(type, range.from, range.to) > 0)
    inputError("invalid_option", "`changed.from` is greater than `changed.to`");
  return range;
}

}  // namespace

nlohmann::json rangesOf(const Refresh& refresh, Catalog& catalog, Host& host) {
  const TimeRange replaced = refresh.toReplace(changedRange(refresh, catalog, host));
  const TimeRange read = refresh.toRead(replaced);
  const Type type = read.type;
  nlohmann::json result;
  result["type"] = type.name();
  // As text, since JSON has neither large integers nor infinities.
  for (const Value end : {read.from, read.to, replaced.from, replaced.to})
    result["ends"].push_back(type.isNumber() ? formatValue(type, end) : concat(end.cell / kMillisecond));
  for (const Refresh::Path& path : refresh.paths()) result["timeColumns"][path.table] = path.timeColumn;
  result["startColumn"] = refresh.startColumn();
  return result;
}

}  // namespace rowrex
