#include "translate/trino/window_writer.h"

#include <algorithm>

#include "core/text.h"
#include "translate/trino/conversions.h"
#include "translate/trino/functions.h"
#include "translate/trino/match_writer.h"

namespace rowrex::trino {

std::string WindowWriter::keysText(const WindowParts& parts, const SortKeys& tieBreakers) {
  std::vector<std::string> partitionBy;
  for (Sql& key : expressions_.writeAll(parts.partitionBy)) partitionBy.push_back(std::move(key.text));
  SortKeys orderBy;
  for (const auto& [value, order] : parts.orderBy) orderBy.push_back({expressions_.write(value).text, order});
  std::ranges::copy(tieBreakers, std::back_inserter(orderBy));
  return concat(listed("PARTITION BY ", partitionBy),
                listed(partitionBy.empty() ? "ORDER BY " : " ORDER BY ", orderBy));
}

std::string WindowWriter::frameText(const ast::Frame* frame) const {
  using At = ast::FrameBound::At;
  const auto textOf = [&](const ast::FrameBound& bound) -> std::string {
    if (bound.at == At::CurrentRow) return "CURRENT ROW";
    return concat(bound.offset ? concat(bindCount(translation_.binder(), *bound.offset, "an offset")) : "UNBOUNDED",
                  bound.at < At::CurrentRow ? " PRECEDING" : " FOLLOWING");
  };
  if (frame == nullptr) return {};
  return concat(frame->isRange ? "RANGE" : "ROWS", " BETWEEN ", textOf(frame->begin), " AND ", textOf(frame->end));
}

const WindowWriter::WithPattern& WindowWriter::withPattern(const WindowParts& parts, const SortKeys& inputOrder) {
  const auto [known, isNew] = patterns_.try_emplace(parts.pattern);
  WithPattern& window = known->second;
  if (!isNew) return window;
  if (input_ == nullptr || (parts.orderBy.empty() && inputOrder.empty()))
    refuse("a pattern in a window without ORDER BY", parts.span, "a table's rows have no order there; add ORDER BY");
  window.name = concat("w", patterns_.size());
  MatchWriter match(translation_, *input_, *parts.pattern, parts.orderBy, MatchWriter::Sight::Whole);
  std::vector<std::string> measures;
  UniqueNames names(translation_);
  for (const auto& [name, written] : parts.pattern->measures) {
    const Sql value = match.write(written);
    window.measures.push_back(opaque(translation_.builder(), quotedName(names.take(name.text)), value.type()));
    measures.push_back(concat(value.text, " AS ", window.measures.back().text));
  }
  definitions_.push_back(concat(window.name, " AS (\n", keysText(parts, inputOrder), listed("\nMEASURES ", measures),
                                "\n", frameText(parts.frame), match.writePattern(), "\n)"));
  return window;
}

Sql WindowWriter::write(const ast::Expr& expr, const Registry::Entry* aggregate, const SortKeys& inputOrder) {
  ExprBuilder& builder = translation_.builder();
  const WindowParts parts = named_.partsOf(expr.clauses->over.value());
  if (expr.op == ast::Expr::Op::WindowMeasure) {
    const WithPattern& window = withPattern(parts, inputOrder);
    const Sql& measure = window.measures[findMeasure(expr.path[0], parts, builder.host())];
    return fill(builder, "@1 OVER " + window.name, {measure}, measure.type());
  }
  const bool readsFrame = aggregate != nullptr || expr.text.ends_with("_value");
  const bool looksAway = isAmong(expr.text, " lag lead ");
  // More keys would change which rows are peers.
  const bool countsRows = readsFrame ? parts.frame != nullptr && !parts.frame->isRange
                                     : looksAway || isAmong(expr.text, " row_number ntile ");
  if (looksAway && parts.orderBy.empty() && inputOrder.empty())
    refuse(concat(asciiUpper(expr.text), " without ORDER BY"), expr.span,
           "a table's rows have no order there; add ORDER BY");
  std::string over = " OVER ";
  if (readsFrame && parts.pattern != nullptr) {
    over += withPattern(parts, inputOrder).name;
  } else {
    const std::string keys = keysText(parts, countsRows ? inputOrder : SortKeys());
    const std::string frame = readsFrame ? frameText(parts.frame) : "";
    over += concat("(", keys, keys.empty() || frame.empty() ? "" : " ", frame, ")");
  }
  if (aggregate != nullptr) {
    Aggregation call = expressions_.writeAggregation(expr);
    call.after = std::move(over);
    return callAggregate(builder, *aggregate, std::move(call));
  }
  Sqls arguments = expressions_.writeAll(expr.arguments);
  Type type = isAmong(expr.text, " percent_rank cume_dist ") ? Kind::Double : Kind::Bigint;
  if (looksAway || readsFrame) type = arguments[0].type();
  if (arguments.size() == 3) {
    Sqls choices{arguments[0], arguments[2]};
    type = unifyChoices(builder, choices, expr.span);
    arguments[0] = choices[0];
    arguments[2] = choices[1];
  }
  if (const size_t count = expr.text == "ntile" ? 0 : 1;
      count < arguments.size() && arguments[count].type() == Kind::Double)
    arguments[count] = cast(builder, arguments[count], Kind::Bigint, expr.span);
  const Sql call =
      fill(builder, concat(expr.text, expr.clauses->ignoreNulls ? "(@*) IGNORE NULLS" : "(@*)"), arguments, type);
  return opaque(builder, call.text + over, type);
}

}  // namespace rowrex::trino
