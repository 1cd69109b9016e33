#include "translate/trino/translate.h"

#include "translate/trino/query.h"

namespace rowrex::trino {
namespace {

/// Among unknown columns, a name is free only once the column that had it is gone, which can take a few rounds.
constexpr int kMostRounds = 8;

Relation withFinalNames(Translation& translation, const Relation& rows, Span span) {
  Projection projection{
      .outputs = outputsOf(translation, rows.scope), .order = rows.order, .renames = true, .span = span};
  projection.exportsOrder = translation.hasRest(rows.scope);
  const std::vector<std::string> names = outputNames(rows.scope);
  for (size_t i = 0; i < names.size(); ++i) {
    Field& field = projection.outputs[i].field;
    if (!field.name.empty()) field = translation.binder().makeField(names[i], field.id);
  }
  return project(translation, &rows, std::move(projection));
}

}  // namespace

std::string translate(const ast::Query& query, Catalog& catalog, const Registry& userFunctions, Host& host,
                      Settings settings) {
  // Binding raises the query's mistakes, just as running it would.
  const auto plan = bindStatement(query, catalog, userFunctions, host, settings.now);
  Binder binder(*plan, catalog, userFunctions);
  Translation translation(binder, std::move(settings));
  translation.keepAllColumns(writeQuery(translation, query, true).scope);
  translation.endSurvey();

  Relation rows = writeQuery(translation, query, true);
  const bool hasRest = translation.hasRest(rows.scope);
  for (int round = 0; !isPresentable(translation, rows); ++round) {
    if (round == kMostRounds) translation.needColumns("a repeated name beside `*`", query.span);
    rows = hasRest && !isTidy(translation, rows) ? tidy(translation, std::move(rows), query.span)
                                                 : withFinalNames(translation, rows, query.span);
  }
  if (hasRest) checkRepeats(translation, rows, query.span);
  std::string text = indented(rows.sql + rows.orderBy);
  checkLength(text);
  return text;
}

}  // namespace rowrex::trino
