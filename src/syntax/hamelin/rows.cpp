#include "syntax/hamelin/rows.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace rowrex::hamelin {
namespace {

constexpr size_t kLargestInlinedValue = 256;

bool canFail(const ast::Expr& expr) {
  static constexpr std::string_view kSafe = "|and|or|not|is null|in|between|case|=|<>|<|<=|>|>=|";
  const bool isSafe =
      expr.op == Op::Column || (expr.op == Op::Operator && kSafe.find("|" + expr.text + "|") != std::string_view::npos);
  return isSafe ? std::ranges::any_of(expr.arguments, canFail) : readsColumn(expr);
}

ast::Select selectAll(ast::SourcePtr from, Span span) {
  return {.items = {{{.op = Op::Star, .span = span}}}, .from = std::move(from), .byField = ast::ByField()};
}

/// In SQL's ORDER BY, an alias goes before a column of the same name.
void qualifyHiddenColumns(ast::Query& query, const ast::Select& select) {
  std::set<std::string> aliases;
  for (const ast::SelectItem& item : select.items) {
    if (item.alias && !sameTree(item.value, column({*item.alias}))) aliases.insert(item.alias->folded);
  }
  for (ast::SortKey& key : query.orderBy) {
    rewrite(key.value, [&](ast::Expr& part) {
      if (part.op != Op::Column || !aliases.contains(oneName(part.path).folded)) return;
      part.path.insert(part.path.begin(), Lowering::sourceAlias())->span = part.span;
    });
  }
}

}  // namespace

ast::Query queryOf(ast::Select select, Span span) {
  ast::Query query{.span = span};
  query.terms.push_back({.what = std::move(select), .span = span});
  return query;
}

ast::SourcePtr subquery(ast::Query query, Lowering& lowering) {
  const Span span = query.span;
  return lowering.source(std::make_shared<const ast::Query>(std::move(query)), span);
}

ast::Expr guarded(ast::Expr value, const ast::Expr& condition, Lowering& lowering) {
  const Span span = value.span;
  return canFail(value) ? choice(listOf(lowering.copy(condition), std::move(value)), span) : std::move(value);
}

Rows Rows::of(ast::SourcePtr source, std::string table) {
  return {.origin = std::make_shared<const Origin>(std::move(source), std::move(table)), .fields = Fields::all()};
}

Rows Rows::unionOf(std::vector<Rows> parts, Span span, Lowering& lowering) {
  if (parts.size() == 1) return std::move(parts[0]);
  ast::Query all{.unionByName = true, .span = span};
  for (const Rows& part : parts)
    all.terms.push_back({.what = std::make_shared<const ast::Query>(part.query(span, lowering)), .span = span});
  return {.origin = std::make_shared<const Origin>(subquery(std::move(all), lowering), "", std::move(parts)),
          .fields = Fields::all()};
}

Rows Rows::copy(Span span, Lowering& lowering) const {
  lowering.charge(
      1 + helpers.size() + conditions.size() + order.size() + fields.size() + checked.size() + replaced.size(), span);
  return *this;
}

ast::Expr Rows::resolve(ast::Expr expr, Lowering& lowering) const {
  const Alternative only{.fields = &fields};
  return resolved(std::move(expr), {&only, 1}, lowering);
}

ast::Expr Rows::condition(Lowering& lowering) const {
  std::vector<ast::Expr> all;
  for (const Shared& each : conditions) all.push_back(lowering.copy(*each));
  return joinedBy("and", std::move(all));
}

void Rows::keepWhere(ast::Expr condition) {
  // NULL AND an error is that error, but an earlier WHERE must keep its rows from a later one.
  for (const bool needsGuards = canFail(condition); needsGuards && guards < conditions.size(); ++guards)
    conditions[guards] = shared(isTrue(*conditions[guards]));
  conditions.push_back(shared(std::move(condition)));
}

Shared Rows::remember(ast::Expr value, Lowering& lowering) {
  if (sizeOf(value) <= kLargestInlinedValue) return checked.emplace_back(shared(std::move(value)));
  const ast::Name name = lowering.helper(value.span);
  helpers.push_back({name, shared(guarded(std::move(value), condition(lowering), lowering))});
  return shared(column({name}));
}

void Rows::adopt(const Rows& other) {
  for (const Helper& helper : other.helpers) {
    if (std::ranges::count(helpers, helper.value, &Helper::value) == 0) helpers.push_back(helper);
  }
  hidesHelpers = hidesHelpers || other.hidesHelpers;
  checked.insert(checked.end(), other.checked.begin(), other.checked.end());
  replaced.insert(replaced.end(), other.replaced.begin(), other.replaced.end());
}

ast::Query Rows::unprojected(Span span, Lowering& lowering) const {
  ast::SourcePtr from = origin->source;
  for (const Helper& helper : helpers) {
    ast::Select extended = selectAll(from, span);
    extended.items.push_back({lowering.copy(*helper.value), helper.name});
    from = subquery(queryOf(std::move(extended), span), lowering);
  }
  ast::Select select = selectAll(from, span);
  if (!conditions.empty()) select.where = condition(lowering);
  ast::ByField& byField = select.byField.emplace(ast::ByField{.replaced = replaced});
  for (const Shared& value : checked) byField.checked.push_back(lowering.copy(*value));
  ast::Query query = queryOf(std::move(select), span);
  for (const auto& [value, direction] : std::views::reverse(order))
    query.orderBy.push_back({lowering.copy(*value), direction});
  return query;
}

ast::Query Rows::query(Span span, Lowering& lowering) const {
  ast::Query query = unprojected(span, lowering);
  auto& select = std::get<ast::Select>(query.terms[0].what);
  std::vector<ast::Name>& dropped = select.byField->dropped;  // NOLINT(bugprone-unchecked-optional-access): set above
  select.items.clear();
  if (fields.isOpen() && (hidesHelpers || !helpers.empty())) dropped.push_back(Lowering::helpers());
  for (const Fields::Entry* entry : fields.entries()) {
    const ast::Name& name = entry->name;
    if (entry->value)
      select.items.push_back({lowering.copy(*entry->value), name.text.empty() ? std::nullopt : std::optional(name)});
    // Without an entry above it, a dropped field would not be there anyway.
    else if (fields.isOpen() || name.text.find('.') != std::string::npos)
      dropped.push_back(name);
  }
  qualifyHiddenColumns(query, select);
  return query;
}

}  // namespace rowrex::hamelin
