#include "plan/scope.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text.h"

namespace rowrex {
namespace {

std::string joinedParts(PathView path, std::string ast::Name::* form) {
  std::string text = path[0].*form;
  for (const ast::Name& part : path.subspan(1)) text += "." + part.*form;
  return text;
}

bool needsExactCase(PathView path) { return std::ranges::all_of(path, &ast::Name::quoted); }

}  // namespace

void checkColumnCount(size_t columns, Span span) {
  if (columns > kMaxColumns)
    limitError("query_too_large", concat("this has more than ", kMaxColumns, " columns"), span);
}

bool qualifies(PathView names, const Qualifier& qualifier) {
  return names.size() <= qualifier.size() &&
         std::ranges::equal(names, std::span(qualifier).last(names.size()), {}, &ast::Name::folded);
}

std::string dotted(PathView path) { return joinedParts(path, &ast::Name::text); }

Span spanOf(PathView path) { return path.front().span.through(path.back().span); }

const Field* Scope::find(PathView path) const {
  constexpr size_t kLongestQualifier = 4;
  for (size_t split = std::min(path.size(), kLongestQualifier + 1); split-- > 0;) {
    const PathView name = path.subspan(split);
    const std::string written = dotted(name);
    const auto places = placesOf(joinedParts(name, &ast::Name::folded));
    for (const bool exact : {true, false}) {
      if (!exact && needsExactCase(name)) continue;
      const Field* found = nullptr;
      for (const size_t place : places) {
        const Field& field = fields[place];
        if ((exact && field.name != written) || (field.hidden && split == 0) ||
            !qualifies(path.first(split), field.qualifier))
          continue;
        if (found != nullptr && found->id != field.id) {
          compileError("ambiguous_name", concat("`", dotted(path), "` could mean more than one column"), spanOf(path),
                       found->name != field.name ? concat("write `", found->name, "` or `", field.name, "`")
                                                 : "put its table's name before it, or rename one of them");
        }
        found = &field;
      }
      if (found != nullptr) return found;
      if (isPartial && qualifies(path.first(split), fields[0].qualifier)) throw NeedsAllColumns();
    }
  }
  return nullptr;
}

std::span<const size_t> Scope::placesOf(const std::string& folded) const {
  for (; indexed_ < fields.size(); ++indexed_) places_[fields[indexed_].folded].push_back(indexed_);
  const auto found = places_.find(folded);
  return found != places_.end() ? found->second : std::span<const size_t>();
}

Scope Scope::expand(PathView qualifier) const {
  Scope part;
  for (const Field& field : fields) {
    if (qualifier.empty() ? field.hidden : !qualifies(qualifier, field.qualifier)) continue;
    part.fields.push_back({field.name, field.folded, field.id});
  }
  for (const OpenTable& table : openTables) {
    if (qualifies(qualifier, table.qualifier)) part.openTables.push_back(table);
  }
  return part;
}

void Scope::requalify(const Qualifier& qualifier) {
  places_.clear();
  indexed_ = 0;
  std::erase_if(fields, [](const Field& field) { return field.hidden; });
  for (Field& field : fields) field.qualifier = qualifier;
  for (OpenTable& table : openTables) table.qualifier = qualifier;
}

void Scope::rename(PathView names) {
  places_.clear();
  indexed_ = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    fields[i].name = names[i].text;
    fields[i].folded = names[i].folded;
  }
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> result;
  for (const Field& field : fields) {
    if (!field.hidden) result.push_back(field.name);
  }
  return result;
}

std::optional<size_t> findName(PathView path, std::span<const std::string> candidates, Host& host) {
  if (const auto exact = std::ranges::find(candidates, dotted(path)); exact != candidates.end())
    return exact - candidates.begin();
  std::optional<size_t> found;
  const std::string folded = joinedParts(path, &ast::Name::folded);
  for (size_t i = 0; i < candidates.size() && !needsExactCase(path); ++i) {
    if (foldCase(candidates[i], host) != folded) continue;
    if (found) {
      compileError("ambiguous_name",
                   concat("`", dotted(path), "` could mean `", candidates[*found], "` or `", candidates[i], "`"),
                   spanOf(path));
    }
    found = i;
  }
  return found;
}

}  // namespace rowrex
