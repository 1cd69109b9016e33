#include "translate/trino/translation.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "syntax/field_names.h"

namespace rowrex::trino {
namespace {

std::string fieldsText(PathView fields) {
  std::string text;
  for (const ast::Name& field : fields) text += concat(".", quotedName(field.text));
  return text;
}

}  // namespace

bool isCovered(const std::string& name, const std::set<std::string>& names) {
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    if (names.contains(name.substr(0, dot))) return true;
  }
  return names.contains(name);
}

std::string Column::text() const {
  if (!expression.empty()) return expression;
  return concat(relation, relation.empty() ? "" : ".", isRest() ? "*" : quotedName(name), fields);
}

Presence OpenTable::presenceOf(PathView read) const {
  const auto found = presence.find(ast::oneName(read).folded);
  return found != presence.end() ? found->second : Presence::Optional;
}

ast::Path OpenTable::placeOf(PathView read) const {
  if (presenceOf(read) == Presence::Required) return {read.begin(), read.end()};
  return {{asciiLower(ast::oneName(read).folded) + "?"}};
}

OpenTable& Translation::openTable(const ast::Source& mention) {
  OpenTable*& table = mentions_[&mention];
  if (table == nullptr) table = &openTables_.emplace_back();
  return *table;
}

void Translation::endSurvey() {
  aliases_ = helpers_ = 0;
  for (OpenTable& table : openTables_) {
    for (const ast::Name& name : table.shared) {
      if (asked_.contains(name.folded)) addRead(table, pathOf(name.text), Presence::Optional);
    }
  }
  isSurvey_ = false;
}

ast::Path Translation::pathOf(std::string_view name) const {
  ast::Path path;
  for (const auto part : std::views::split(name, '.')) {
    const std::string text(part.begin(), part.end());
    path.push_back({text, fold(text)});
  }
  return path;
}

void Translation::addRead(OpenTable& table, const ast::Path& path, Presence presence) const {
  if (!isSurvey_) return;
  if (table.spellings.insert(dotted(path)).second) table.reads.push_back(path);
  table.presence[ast::oneName(path).folded] = std::min(table.presenceOf(path), presence);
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
  const ast::Name whole = ast::oneName(name);
  Candidates candidates;
  for (const size_t place : scope.placesOf({})) {
    const Field& field = scope.fields[place];
    if ((field.hidden && qualifier.empty()) || !qualifies(qualifier, field.qualifier)) continue;
    for (const auto& [table, taken, prefix] : (*this)[field.id].remainders) {
      if (!whole.folded.starts_with(prefix) || isCovered(whole.folded, taken)) continue;
      const bool isSplit = prefix.empty() && (name.size() > 1 || whole.quoted);
      ast::Path path = isSplit ? ast::Path(name.begin(), name.end()) : pathOf(whole.text.substr(prefix.size()));
      if (!ast::isAtOrUnder(path[0], ast::helperField()))
        candidates.push_back({&(*this)[field.id], table, std::move(path)});
    }
  }
  return candidates;
}

Type Translation::declaredType(const OpenTable& table, PathView name) const {
  return binder_.catalog().load(table.name, dotted(name))->type;
}

bool Translation::isCertain(const OpenTable& table, PathView name) const {
  return table.presenceOf(name) == Presence::Required || declaredType(table, name) != Kind::Null;
}

/// A column of unknown type may be a ROW.
std::optional<ColumnId> Translation::findField(const Scope& scope, PathView written) {
  const ast::Path parts = written.size() == 1 && !written[0].quoted ? pathOf(written[0].text) : ast::Path();
  const PathView path = parts.empty() ? written : parts;
  for (size_t length = path.size(); --length > 0;) {
    const Field* field = scope.find(path.first(length));
    if (field == nullptr || !read(field->id).isUnknown()) continue;
    Column column = (*this)[field->id];
    (column.expression.empty() ? column.fields : column.expression) += fieldsText(path.subspan(length));
    return add(std::move(column));
  }
  return std::nullopt;
}

std::optional<ColumnId> Translation::find(const Scope& scope, PathView path, Presence presence) {
  for (size_t split = 0; split < path.size(); ++split) asked_.insert(ast::oneName(path.subspan(split)).folded);
  if (const auto id = binder_.findColumn(scope, path)) return id;
  for (size_t split = path.size(); split-- > 0;) {
    if (const auto id = split == 0 ? findField(scope, path) : std::nullopt) return id;
    const Candidates candidates = candidatesFor(scope, path.first(split), path.subspan(split));
    if (candidates.empty()) continue;
    const Candidate& first = candidates[0];
    const bool isJoined =
        std::ranges::any_of(candidates, [&](const Candidate& other) { return other.rest != first.rest; });
    const auto isOfOtherTable = [&](const Candidate& other) { return other.table->sql != first.table->sql; };
    if (!isJoined && std::ranges::any_of(candidates, isOfOtherTable))
      presence = std::max(presence, Presence::InSomeTable);
    Column column{first.rest->relation};
    for (const auto& [rest, table, name] : candidates) {
      if (rest->relation != column.relation) column.relation.clear();
      if (column.type == Kind::Null) column.type = declaredType(*table, name);
      // Among the tables of a join, only Trino can tell which one has it.
      table->needsAllColumns = table->needsAllColumns || isJoined;
      if (!isJoined) addRead(*table, name, presence);
    }
    const ast::Path place = isJoined ? first.path : first.table->placeOf(first.path);
    column.name = place[0].text;
    column.fields = fieldsText(PathView(place).subspan(1));
    return add(std::move(column));
  }
  return std::nullopt;
}

std::optional<ColumnId> Translation::findCertain(const Scope& scope, PathView path) {
  if (const auto id = binder_.findColumn(scope, path)) return id;
  const bool certain = std::ranges::any_of(candidatesFor(scope, {}, path),
                                           [&](const Candidate& each) { return isCertain(*each.table, each.path); });
  return certain ? find(scope, path) : std::nullopt;
}

bool Translation::mayBeMissing(const ast::Name& name) const {
  return std::ranges::any_of(openTables_, [&](const OpenTable& table) {
    return table.presence.contains(name.folded) && table.presenceOf({&name, 1}) != Presence::Required;
  });
}

std::optional<ColumnId> Translation::findShared(const Scope& scope, const ast::Name& name) {
  if (const Field* field = scope.find({&name, 1})) return field->id;
  for (const auto& [rest, table, path] : candidatesFor(scope, {}, {&name, 1}))
    table->shared.push_back(ast::oneName(path));
  return findField(scope, {&name, 1});
}

void Translation::assumeAbsent(const Scope& scope, const ast::Name& name) {
  for (const auto& [rest, table, path] : candidatesFor(scope, {}, {&name, 1})) {
    if (path.size() == 1) table->assumedAbsent[path[0].folded] = path[0].text;
  }
}

ColumnId Translation::without(ColumnId rest, const ast::Name& name) {
  const bool isRenamed = !(*this)[rest].remainders[0].prefix.empty();
  if (!isRenamed && ast::isAtOrUnder(name, ast::helperField())) return rest;
  if (!name.quoted && name.text.find('.') != std::string::npos)
    needColumns(concat("changing the field `", name.text, "` of `*`"), name.span);
  Column column = (*this)[rest];
  bool isNew = false;
  for (Remainder& remainder : column.remainders) isNew = remainder.taken.insert(name.folded).second || isNew;
  if (isNew) column.dropped.push_back(name.text);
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
