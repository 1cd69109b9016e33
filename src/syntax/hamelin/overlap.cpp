// Which datasets of a MATCH may have rows in common.
#include <algorithm>
#include <set>

#include "core/number.h"
#include "core/time_text.h"
#include "syntax/hamelin/datasets.h"

namespace rowrex::hamelin {
namespace {

bool canSplit(const Rows& rows) { return !rows.origin->parts.empty() && rows.helpers.empty(); }

/// Whether any table is reached along two ways.
bool readsTwice(const Rows& rows, std::set<std::pair<std::string, const Origin*>>& seen) {
  const Origin& origin = *rows.origin;
  if (!seen.emplace(origin.table, origin.table.empty() ? &origin : nullptr).second) return true;
  return std::ranges::any_of(origin.parts, [&](const Rows& part) { return readsTwice(part, seen); });
}

/// What `outer` does to a union, done to one of its parts.
Rows appliedToPart(const Rows& outer, size_t index, Span span, Lowering& lowering) {
  std::vector<Alternative> parts;
  for (const Rows& part : outer.origin->parts) parts.push_back({.fields = &part.fields});
  const Fields& before = *parts[index].fields;
  const auto inPart = [&](const Shared& value) {
    ast::Expr expr = lowering.copy(*value);
    rewrite(expr, [&](ast::Expr& part) {
      if (part.op != Op::Column) return;
      auto values = findInEach(parts, part.path, lowering);
      const ast::Name name = oneName(part.path);
      const bool isKnown =
          std::ranges::any_of(values, [](const auto& each) { return each.has_value(); }) ||
          std::ranges::any_of(parts, [&](const Alternative& each) { return each.fields->hasValuesUnder(name); });
      if (!isKnown && part.ifAbsent == IfAbsent::Error) refuseUnknownField(part.path, parts);
      substitute(part, std::move(values[index]).value_or(part.arguments.empty() ? ast::Expr() : part.arguments[0]));
    });
    return expr;
  };
  Rows rows = outer.origin->parts[index].copy(span, lowering);
  for (const Shared& condition : outer.conditions) rows.keepWhere(inPart(condition));
  for (const Shared& value : outer.checked) rows.checked.push_back(shared(inPart(value)));
  if (!outer.fields.isOpen()) rows.fields = {};
  for (const Fields::Entry* entry : outer.fields.entries()) {
    if (entry->name.text.empty()) continue;
    rows.fields.set(entry->name, entry->value ? shared(inPart(entry->value)) : nullptr);
    if (entry->value && entry->value->op == Op::Column)
      rows.fields.copyUnder(entry->name, before, oneName(entry->value->path), lowering);
  }
  return rows;
}

void addParts(Dataset dataset, std::vector<Dataset>& parts, Span span, Lowering& lowering) {
  if (!canSplit(dataset.rows)) return parts.push_back(std::move(dataset));
  for (size_t i = 0; i < dataset.rows.origin->parts.size(); ++i)
    addParts({dataset.variable, appliedToPart(dataset.rows, i, span, lowering)}, parts, span, lowering);
}

void addConjuncts(const ast::Expr& condition, std::vector<const ast::Expr*>& conjuncts) {
  if (condition.op == Op::Operator && condition.text == "and") {
    for (const ast::Expr& each : condition.arguments) addConjuncts(each, conjuncts);
  } else if (condition.op == Op::Call && condition.text == "coalesce" && condition.path.empty()) {
    addConjuncts(condition.arguments[0], conjuncts);  // from `isTrue`: a call in the text has a path
  } else {
    conjuncts.push_back(&condition);
  }
}

std::vector<const ast::Expr*> firstConjuncts(const Rows& rows) {
  constexpr size_t kMostCompared = 16;
  std::vector<const ast::Expr*> conjuncts;
  for (size_t i = 0; i < std::min(rows.conditions.size(), kMostCompared); ++i)
    addConjuncts(*rows.conditions[i], conjuncts);
  conjuncts.resize(std::min(conjuncts.size(), kMostCompared));
  return conjuncts;
}

/// The literals that `==` or IN allows, spelled alike if they are equal. Empty if that cannot be told.
std::set<std::string> allowedValues(const ast::Expr& test) {
  std::set<std::string> values;
  if (test.op != Op::Operator || (test.text != "=" && test.text != "in")) return values;
  for (const ast::Expr& value : std::span(test.arguments).subspan(1)) {
    const bool isPlain = value.op == Op::Boolean || (value.op == Op::String && !parseTime(value.text));
    if (!isPlain && value.op != Op::Number) return {};
    values.insert(isPlain ? value.text : formatReal(parseReal(value.text).value_or(0) + 0.0));
  }
  return values;
}

bool contradicts(const ast::Expr& a, const ast::Expr& b) {
  if (a.op != Op::Operator) return false;
  if (a.text == "not") return sameTree(a.arguments[0], b);
  if (a.text == "<>")
    return b.op == Op::Operator && b.text == "=" && std::ranges::equal(a.arguments, b.arguments, sameTree);
  const std::set<std::string> first = allowedValues(a);
  const std::set<std::string> second = allowedValues(b);
  return !first.empty() && !second.empty() && sameTree(a.arguments[0], b.arguments[0]) &&
         std::ranges::none_of(first, [&](const std::string& value) { return second.contains(value); });
}

}  // namespace

std::vector<Dataset> splitUnions(std::vector<Dataset> datasets, Span span, Lowering& lowering) {
  std::set<const Origin*> origins;
  std::set<std::pair<std::string, const Origin*>> seen;
  const auto meetsAnother = [&](const Dataset& each) {
    return origins.insert(each.rows.origin.get()).second && readsTwice(each.rows, seen);
  };
  if (std::ranges::none_of(datasets, meetsAnother)) return datasets;
  std::vector<Dataset> parts;
  for (Dataset& dataset : datasets) addParts(std::move(dataset), parts, span, lowering);
  return parts;
}

bool areDisjoint(const Rows& a, const Rows& b) {
  const auto others = firstConjuncts(b);
  return std::ranges::any_of(firstConjuncts(a), [&](const ast::Expr* one) {
    return std::ranges::any_of(
        others, [&](const ast::Expr* other) { return contradicts(*one, *other) || contradicts(*other, *one); });
  });
}

}  // namespace rowrex::hamelin
