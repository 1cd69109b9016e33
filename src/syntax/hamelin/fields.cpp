#include "syntax/hamelin/fields.h"

#include <algorithm>

#include "core/deadline.h"
#include "core/limits.h"
#include "core/merge_sort.h"
#include "core/text.h"

namespace rowrex::hamelin {
namespace {

/// A quoted name with dots in it is cut there, since it names the same column as a path.
ast::Path partsOf(PathView path) {
  Deadline::spend(64);  // every use of a field comes by here
  ast::Path parts;
  for (const ast::Name& name : path) {
    for (size_t text = 0, folded = 0; text <= name.text.size();) {
      const ast::Name& part = parts.emplace_back(name.text.substr(text, name.text.find('.', text) - text),
                                                 name.folded.substr(folded, name.folded.find('.', folded) - folded),
                                                 name.quoted, name.span);
      text += part.text.size() + 1;
      folded += part.folded.size() + 1;
      if (parts.size() > kMaxNesting) refuseDeepNesting(name.span);
    }
  }
  return parts;
}

/// The field `rest` under a value. Only columns have fields.
std::optional<ast::Expr> descend(const ast::Expr& value, PathView rest, Lowering& lowering) {
  if (value.op == Op::Star || value.op == Op::Column) {
    ast::Expr field = column({rest.begin(), rest.end()});
    field.path.insert(field.path.begin(), value.path.begin(), value.path.end());
    field.ifAbsent = value.ifAbsent == IfAbsent::Error ? IfAbsent::Error : IfAbsent::NullUnlessEverywhere;
    if (auto otherwise = value.arguments.empty() ? std::nullopt : descend(value.arguments[0], rest, lowering))
      field = columnOr(std::move(field), std::move(*otherwise));
    return field;
  }
  std::vector<ast::Expr> parts;
  for (size_t i = 1; ast::isCase(value) && i < value.arguments.size(); i += 2) {
    if (auto field = descend(value.arguments[i], rest, lowering)) {
      tolerateAbsence(*field, IfAbsent::NullUnlessEverywhere);
      parts.push_back(lowering.copy(value.arguments[i - 1]));
      parts.push_back(std::move(*field));
    }
  }
  return parts.empty() ? std::nullopt : std::optional(choice(std::move(parts), rest.back().span));
}

bool allAlike(const std::vector<std::optional<ast::Expr>>& values) {
  return std::ranges::all_of(values,
                             [&](const auto& value) { return value && values[0] && sameTree(*value, *values[0]); });
}

}  // namespace

Fields Fields::all() {
  Fields fields;
  fields.add({}, shared({.op = Op::Star}));
  return fields;
}

Fields Fields::under(const ast::Name& prefix) {
  Fields fields;
  fields.add({}, shared(column({prefix}, IfAbsent::Null)));
  return fields;
}

const Fields::Entry* Fields::entryFor(const ast::Name& name) const {
  const Entry* inOtherCase = nullptr;
  size_t others = 0;
  for (auto [each, end] = entries_.equal_range(name.folded); each != end; ++each) {
    const Entry& entry = each->second;
    if (entry.name.text == name.text) return &entry;
    // Beside a quoted name, the source may have a column that differs from it only in case.
    if (isOpen() ? entry.name.quoted : name.quoted) continue;
    if (inOtherCase != nullptr) ++others;
    inOtherCase = &entry;
  }
  if (others > 0)
    compileError("ambiguous_name", concat("`", name.text, "` could mean more than one column"), name.span);
  return inOtherCase;
}

std::pair<const Fields::Entry*, size_t> Fields::originOf(PathView parts) const {
  for (size_t length = parts.size(); length > 0; --length) {
    if (const Entry* entry = entryFor(oneName(parts.first(length)))) return {entry, length};
  }
  return {entryFor({}), 0};
}

bool Fields::overrides(PathView path) const { return originOf(partsOf(path)).second > 0; }

std::optional<ast::Expr> Fields::find(PathView path, Lowering& lowering) const {
  const ast::Path parts = partsOf(path);
  const auto [entry, length] = originOf(parts);
  if (entry == nullptr || !entry->value) return std::nullopt;
  if (length == parts.size()) return lowering.copy(*entry->value);
  return descend(*entry->value, length == 0 ? path : std::span(parts).subspan(length), lowering);
}

std::vector<const Fields::Entry*> Fields::entriesFrom(const std::string& prefix) const {
  std::vector<const Entry*> result;
  for (auto each = entries_.lower_bound(prefix); each != entries_.end() && each->first.starts_with(prefix); ++each)
    result.push_back(&each->second);
  mergeSort(result, [](const Entry* a, const Entry* b) { return a->order < b->order; });
  return result;
}

bool Fields::hasValuesUnder(const ast::Name& name) const {
  return std::ranges::any_of(entriesFrom(name.folded + "."),
                             [](const Entry* entry) { return entry->value != nullptr; });
}

void Fields::copyUnder(const ast::Name& name, const Fields& from, const ast::Name& source, Lowering& lowering) {
  for (const Entry* entry : from.entriesFrom(source.folded + ".")) {
    lowering.charge(1, name.span);
    add(ast::nestedName(name, ast::restOf(entry->name, source)), entry->value);
  }
}

bool Fields::operator==(const Fields& other) const {
  return std::ranges::equal(entries_, other.entries_, [](const auto& left, const auto& right) {
    const Entry& a = left.second;
    const Entry& b = right.second;
    return a.name.text == b.name.text && (a.value == b.value || (a.value && b.value && sameTree(*a.value, *b.value)));
  });
}

void Fields::set(const ast::Name& name, Shared value) {
  entries_.erase(entries_.lower_bound(name.folded + "."), entries_.lower_bound(name.folded + "/"));
  const Entry* old = entryFor(name);
  for (auto each = entries_.lower_bound(name.folded); old != nullptr; ++each) {
    if (&each->second != old) continue;
    each->second = {name, std::move(value), old->order};
    return;
  }
  add(name, std::move(value));
}

void Fields::add(ast::Name name, Shared value) {
  std::string folded = name.folded;
  entries_.emplace(std::move(folded), Entry{std::move(name), std::move(value), added_++});
}

void tolerateAbsence(ast::Expr& value, IfAbsent ifAbsent) {
  if (value.op == Op::Column && value.ifAbsent != IfAbsent::Null && value.ifAbsent != IfAbsent::Argument)
    value.ifAbsent = ifAbsent;
  for (size_t i = 1; ast::isCase(value) && i < value.arguments.size(); i += 2)
    tolerateAbsence(value.arguments[i], ifAbsent);
}

std::vector<std::optional<ast::Expr>> findInEach(std::span<const Alternative> alternatives, PathView path,
                                                 Lowering& lowering) {
  lowering.charge(alternatives.size(), path[0].span);
  const bool isNamed =
      std::ranges::any_of(alternatives, [&](const Alternative& each) { return each.fields->mentions(path); });
  std::vector<std::optional<ast::Expr>> values;
  for (const Alternative& each : alternatives) {
    auto& value = values.emplace_back(each.fields->find(path, lowering));
    if (value && !each.fields->mentions(path))
      tolerateAbsence(*value, isNamed ? IfAbsent::Null : IfAbsent::NullUnlessEverywhere);
  }
  return values;
}

std::optional<ast::Expr> chooseAmong(std::span<const Alternative> alternatives,
                                     std::vector<std::optional<ast::Expr>> values, Lowering& lowering) {
  if (allAlike(values)) return std::move(values[0]);
  std::vector<ast::Expr> parts;
  for (size_t i = 0; i < values.size(); ++i) {
    std::optional<ast::Expr>& value = values[i];
    if (!value) continue;
    parts.push_back(lowering.copy(*alternatives[i].condition));
    parts.push_back(std::move(*value));
  }
  if (parts.empty()) return std::nullopt;
  const Span span = parts[1].span;
  return choice(std::move(parts), span);
}

std::optional<ast::Expr> findAmong(std::span<const Alternative> alternatives, PathView path, Lowering& lowering) {
  auto values = findInEach(alternatives, path, lowering);
  return allAlike(values) ? alternatives[0].fields->find(path, lowering)
                          : chooseAmong(alternatives, std::move(values), lowering);
}

Fields merged(std::span<const Alternative> alternatives, Lowering& lowering) {
  std::vector<std::optional<ast::Expr>> others;
  for (const Alternative& each : alternatives) {
    const auto entries = each.fields->entries();
    others.push_back(each.fields->isOpen() ? std::optional(lowering.copy(*entries[0]->value)) : std::nullopt);
  }
  Fields result;
  if (auto other = chooseAmong(alternatives, std::move(others), lowering)) result.add({}, shared(std::move(*other)));
  for (const Alternative& each : alternatives) {
    std::vector<const ast::Name*> names;
    for (const Fields::Entry* entry : each.fields->entries()) {
      if (!entry->name.text.empty() && !result.mentions({&entry->name, 1})) names.push_back(&entry->name);
    }
    for (const ast::Name* name : names) {
      auto value = findAmong(alternatives, {name, 1}, lowering);
      result.add(*name, value ? shared(std::move(*value)) : nullptr);
    }
  }
  return result;
}

void substitute(ast::Expr& reference, ast::Expr value) {
  if (reference.ifAbsent == IfAbsent::Argument && value.op == Op::Column && value.arguments.empty())
    value = columnOr(std::move(value), std::move(reference.arguments[0]));
  else if (reference.ifAbsent != IfAbsent::Error && reference.ifAbsent != IfAbsent::Argument)
    tolerateAbsence(value, reference.ifAbsent);
  value.span = reference.span;
  reference = std::move(value);
}

ast::Expr resolved(ast::Expr expr, std::span<const Alternative> alternatives, Lowering& lowering) {
  rewrite(expr, [&](ast::Expr& part) {
    if (part.op != Op::Column) return;
    auto value = findAmong(alternatives, part.path, lowering);
    if (!value) refuseUnknownField(part.path, alternatives);
    substitute(part, std::move(*value));
  });
  return expr;
}

void refuseUnknownField(PathView path, std::span<const Alternative> alternatives) {
  const Fields& fields = *alternatives[0].fields;
  const ast::Name name = oneName(path);
  std::vector<std::string> names;
  for (const Fields::Entry* entry : fields.entries()) {
    if (entry->value) names.push_back(entry->name.text);
  }
  compileError("unknown_column", concat("no column `", name.text, "`"), name.span,
               fields.isOpen() || fields.overrides(path) ? "an earlier command has dropped or replaced it"
                                                         : suggestAmong(name.text, names, "columns"));
}

}  // namespace rowrex::hamelin
