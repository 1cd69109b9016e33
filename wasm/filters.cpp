// The functions behind `engine.filter`. wasm/src/filter.ts is the other half.
#include <emscripten/bind.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "arguments.h"
#include "core/calendar.h"
#include "syntax/filter_tree.h"
#include "translate/filter_targets.h"

namespace rowrex::wasm {
namespace {

using nlohmann::json;

/// What JSON has no form for goes as a pair of a tag and a text or number.
json describeValues(std::span<const filter::Operand> values) {
  json list = json::array();
  const auto addTagged = [&](const char* tag, json content) {
    json& pair = list.emplace_back();
    pair.push_back(tag);
    pair.push_back(std::move(content));
  };
  for (const filter::Operand& value : values) {
    if (value.kind == Kind::Bigint && std::abs(value.real) >= 0x1p53) {
      addTagged("bigint", value.text);
    } else if (value.isTime()) {
      addTagged("date", value.cell / kMillisecond);
    } else if (std::isnan(value.real)) {
      addTagged("nan", 0);
    } else if (Type(value.kind).isNumber()) {
      list.push_back(value.kind == Kind::Bigint ? value.real + 0.0 : value.real);
    } else if (value.kind == Kind::Boolean) {
      list.push_back(value.cell != 0);
    } else {
      list.push_back(value.isNull() ? json() : json(value.text));
    }
  }
  return list;
}

json describeDnf(const filter::Dnf& dnf) {
  json result;
  json& tuples = result["tuples"] = json::array();
  for (const auto& [column, op, values] : dnf.tuples) {
    json& tuple = tuples.emplace_back();
    tuple.push_back(column);
    tuple.push_back(op);
    tuple.push_back(describeValues(values));
  }
  result["conjunctions"] = dnf.conjunctions;
  return result;
}

std::string translate(const filter::Filter& checked, const std::string& target) {
  if (target == "prefix") return filter::toPrefixNotation(checked);
  if (target == "expression") return filter::toPyarrowExpression(checked);
  if (target == "psql") return filter::toPsql(checked, false).text;
  if (target != "placeholders") return describeDnf(filter::toPyarrowDnf(checked, target == "superset")).dump();
  const filter::Psql psql = filter::toPsql(checked, true);
  json result;
  result["text"] = psql.text;
  result["values"] = describeValues(psql.values);
  return result.dump();
}

/// `types` holds each column's name, followed by its type.
val translateFilter(const std::string& text, const std::string& target, const val& types) {
  return guarded(text, [&] {
    const std::vector<std::string> pairs = stringsOf(types);
    filter::Types byColumn;
    for (size_t i = 0; i + 1 < pairs.size(); i += 2) byColumn[pairs[i]] = pairs[i + 1];
    return toJsString(translate(filter::checkFilter(parseFilter(text), byColumn), target));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(filters) { emscripten::function("translateFilter", &translateFilter); }

}  // namespace rowrex::wasm
