#include "translate/trino/translation.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex::trino {
namespace {

std::string fieldsText(PathView fields) {
  std::string text;
  for (const ast::Name& field : fields) text += concat(".", quotedName(field.text));
  return text;
}

/// Whether the name, or one that it is a field of, is among them.
bool isCovered(const std::string& name, const std::set<std::string>& names) {
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    if (names.contains(name.substr(0, dot))) return true;
  }
  return names.contains(name);
}

}  // namespace

std::string Column::text() const {
  if (!expression.empty()) return expression;
  return concat(relation, relation.empty() ? "" : ".", isRest() ? "*" : quotedName(name), fields);
}

void Translation::endSurvey() {
  isSurvey_ = false;
  aliases_ = helpers_ = 0;
}

ColumnId Translation::add(Column column) {
  const auto id = static_cast<ColumnId>(columns_.size());
  if (column.entry == ColumnId{}) column.entry = id;
  columns_.push_back(std::move(column));
  return id;
}

ColumnId Translation::addSourceColumn(const std::string& table, const std::string& alias, const std::string& name,
                                      PathView path) {
  const ColumnId id = add({alias, path[0].text, fieldsText(path.subspan(1))});
  unloaded_[id] = {table, name};
  return id;
}

Sql Translation::read(ColumnId id) {
  Column& column = columns_[static_cast<size_t>(id)];
  if (const auto source = unloaded_.extract(id))
    column.type = binder_.catalog().load(source.mapped().first, source.mapped().second)->type;
  return opaque(builder(), column.text(), column.type);
}

Translation::Candidates Translation::candidatesFor(const Scope& scope, PathView qualifier, PathView name) const {
  Candidates candidates;
  for (const size_t place : scope.placesOf({})) {
    const Field& field = scope.fields[place];
    if ((field.hidden && qualifier.empty()) || !qualifies(qualifier, field.qualifier)) continue;
    for (const auto& [table, taken] : (*this)[field.id].remainders) {
      if (!isCovered(fold(dotted(name)), taken)) candidates.emplace_back(&(*this)[field.id], table);
    }
  }
  return candidates;
}

Type Translation::declaredType(const OpenTable& table, PathView name) const {
  return binder_.catalog().load(table.name, dotted(name))->type;
}

bool Translation::isCertain(const OpenTable& table, PathView name) const {
  return table.readNames.contains(fold(dotted(name))) || declaredType(table, name) != Kind::Null;
}

/// A column of unknown type may be a ROW.
std::optional<ColumnId> Translation::findField(const Scope& scope, PathView path) {
  for (size_t length = path.size(); --length > 0;) {
    const Field* field = scope.find(path.first(length));
    if (field == nullptr || !read(field->id).isUnknown()) continue;
    Column column = (*this)[field->id];
    (column.expression.empty() ? column.fields : column.expression) += fieldsText(path.subspan(length));
    return add(std::move(column));
  }
  return std::nullopt;
}

std::optional<ColumnId> Translation::find(const Scope& scope, PathView path) {
  if (const auto id = binder_.findColumn(scope, path)) return id;
  for (size_t split = path.size(); split-- > 0;) {
    if (const auto id = split == 0 ? findField(scope, path) : std::nullopt) return id;
    const PathView name = path.subspan(split);
    Candidates candidates = candidatesFor(scope, path.first(split), name);
    if (candidates.empty()) continue;
    const auto isOfFirst = [&](const auto& candidate) { return candidate.first == candidates[0].first; };
    const bool isOneRest = std::ranges::all_of(candidates, isOfFirst);
    Column column{candidates[0].first->relation, name[0].text, fieldsText(name.subspan(1))};
    column.type = declaredType(*candidates[0].second, name);
    for (const auto& [rest, table] : candidates) {
      if (rest->relation != column.relation) column.relation.clear();
      // Among the tables of a join, only Trino can tell which one has it.
      if (!isOneRest) table->needsAllColumns = true;
      if (!isOneRest && column.type == Kind::Null) column.type = declaredType(*table, name);
      const auto isSpelledSo = [&](const ast::Path& known) { return dotted(known) == dotted(name); };
      if (!isOneRest || std::ranges::any_of(table->reads, isSpelledSo)) continue;
      table->reads.emplace_back(name.begin(), name.end());
      table->readNames.insert(fold(dotted(name)));
    }
    return add(std::move(column));
  }
  return std::nullopt;
}

std::optional<ColumnId> Translation::findCertain(const Scope& scope, PathView path) {
  if (const auto id = binder_.findColumn(scope, path)) return id;
  const bool certain = std::ranges::any_of(candidatesFor(scope, {}, path),
                                           [&](const auto& candidate) { return isCertain(*candidate.second, path); });
  return certain ? find(scope, path) : std::nullopt;
}

void Translation::assumeAbsent(const Scope& scope, const ast::Name& name) {
  for (const auto& [rest, table] : candidatesFor(scope, {}, {&name, 1})) table->assumedAbsent[name.folded] = name.text;
}

ColumnId Translation::without(ColumnId rest, std::string_view name) {
  Column column = (*this)[rest];
  bool isNew = false;
  for (Remainder& remainder : column.remainders) isNew = remainder.taken.insert(fold(name)).second || isNew;
  if (isNew) column.dropped.emplace_back(name);
  return add(std::move(column));
}

bool Translation::hasRest(const Scope& scope) const { return !scope.placesOf({}).empty(); }

void Translation::keepAllColumns(const Scope& scope) {
  for (const size_t place : scope.placesOf({})) {
    for (const Remainder& remainder : (*this)[scope.fields[place].id].remainders)
      remainder.table->needsAllColumns = true;
  }
}

void Translation::needColumns(std::string_view feature, Span span) const {
  if (!isSurvey_)
    refuse(concat(feature, " over unknown columns"), span, "list the columns that you need, or pass `tables`");
}

}  // namespace rowrex::trino
