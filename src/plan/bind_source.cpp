// Tables, WITH queries and aliases in FROM.
#include "plan/bind_source.h"
#include "core/text.h"

namespace rowrex {
namespace {

void applyAlias(Binder& binder, Scope& scope, const ast::Alias& alias) {
  binder.widen(scope, alias.columns.size());
  scope.requalify({alias.name.folded});
  if (alias.columns.empty()) return;
  if (alias.columns.size() != scope.fields.size()) {
    compileError(
        "column_count",
        concat("`", alias.name.text, "` names ", alias.columns.size(), " columns, but has ", scope.fields.size()),
        spanOf(alias.columns));
  }
  scope.rename(alias.columns);
  scope.openTables.clear();
}

Bound bindNamedQuery(Binder& binder, const Binder::NamedQuery& named) {
  const Binder::NamedQuery* inForce = std::exchange(binder.namedQueries, named.outer);
  Bound bound = bindQuery(binder, *named.definition->query);
  binder.namedQueries = inForce;
  applyAlias(binder, bound.scope, named.definition->alias);
  return bound;
}

Bound bindScan(Binder& binder, const std::string& table, PathView path, bool mayGlance) {
  const Catalog::Shape shape = mayGlance ? binder.catalog().glanceAt(table) : binder.catalog().shapeOf(table);
  Bound bound{.node = binder.add(plan::Scan{.table = table, .rows = shape.rows})};
  auto& scan = std::get<plan::Scan>(bound.node->op);
  for (const std::string& name : shape.columnNames)
    bound.scope.fields.push_back(binder.makeField(name, binder.addSourceColumn(scan, name)));
  if (shape.isOpen || (shape.rows == 0 && shape.columnNames.empty())) bound.scope.openTables.push_back({.scan = &scan});
  bound.scope.isPartial = shape.isPartial;
  Qualifier qualifier;
  for (const ast::Name& part : path) qualifier.push_back(part.folded);
  bound.scope.requalify(qualifier);
  return bound;
}

Bound bindTable(Binder& binder, PathView path, bool mayGlance) {
  if (const auto* named = findNamedQuery(binder, path)) return bindNamedQuery(binder, *named);
  if (const auto table = findTable(binder, path)) return bindScan(binder, table->name, table->path, mayGlance);
  if (path.back().key() == "DUAL") return bindOneRow(binder);
  std::vector<std::string> tables = binder.catalog().tableNames(path.back().text);
  for (const auto* named = binder.namedQueries; named != nullptr; named = named->outer)
    tables.push_back(named->definition->alias.name.text);
  compileError("unknown_table", concat("no table `", dotted(path), "`"), spanOf(path),
               tables.empty() ? "no tables were passed" : suggestAmong(path.back().text, tables, "tables"));
}

Bound bindUnaliased(Binder& binder, const ast::Source& source, bool mayGlance) {
  if (const auto* path = std::get_if<ast::Path>(&source.what)) return bindTable(binder, *path, mayGlance);
  if (const auto* join = std::get_if<ast::Join>(&source.what)) return bindJoin(binder, *join);
  if (const auto* clause = std::get_if<ast::Recognize>(&source.what))
    return bindRecognize(binder, *clause, source.span);
  Bound bound = bindQuery(binder, *std::get<std::shared_ptr<const ast::Query>>(source.what));
  bound.scope.requalify({});
  return bound;
}

}  // namespace

const Binder::NamedQuery* findNamedQuery(const Binder& binder, PathView path) {
  for (const auto* named = binder.namedQueries; named != nullptr; named = named->outer) {
    if (path.size() == 1 && named->definition->alias.name.folded == path[0].folded) return named;
  }
  return nullptr;
}

std::optional<FoundTable> findTable(const Binder& binder, PathView path) {
  // `shop.sales.orders` is the table of that name or else, dropping a part at a time, `orders`.
  const std::vector<std::string> tables = binder.catalog().tableNames(path.back().text);
  for (size_t dropped = 0; dropped < path.size(); ++dropped) {
    if (const auto found = findName(path.subspan(dropped), tables, binder.builder().host()))
      return FoundTable{tables[*found], {path.begin(), path.end()}};
  }
  // BigQuery puts a whole path in one pair of quotes.
  if (const size_t dot = path.back().text.rfind('.'); dot != std::string::npos) {
    const std::string last = path.back().text.substr(dot + 1);
    const ast::Name name{last, foldCase(last, binder.builder().host())};
    if (const auto found = findName({&name, 1}, tables, binder.builder().host()))
      return FoundTable{tables[*found], {name}};
  }
  return std::nullopt;
}

Bound bindOneRow(Binder& binder) { return {binder.add(plan::Union{.parts = {{}}})}; }

Bound bindSource(Binder& binder, const ast::Source& source, bool isReadByName) {
  binder.countSource(source.span);
  const bool renames = source.alias && !source.alias->columns.empty();
  Bound bound = bindUnaliased(binder, source, binder.mayGlance && isReadByName && !renames);
  if (source.alias) applyAlias(binder, bound.scope, *source.alias);
  return bound;
}

}  // namespace rowrex
