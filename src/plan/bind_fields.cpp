// Hamelin's SELECT lists: see ast::ByField.
#include "plan/bind_fields.h"

#include <algorithm>

#include "core/merge_sort.h"
#include "core/text.h"
#include "plan/expr_binder.h"
#include "syntax/field_names.h"

namespace rowrex {
namespace {

using Op = ast::Expr::Op;
using IfAbsent = ast::Expr::IfAbsent;

bool isName(const ast::Expr& value) { return value.op == Op::Star || value.op == Op::Column; }
ast::Name nameOf(const ast::Expr& name) { return name.path.empty() ? ast::Name() : ast::oneName(name.path); }
ast::Name nameOf(const Field& field) { return {field.name, field.folded, true}; }

/// What a value may turn out to be: itself, or a CASE's results.
template <class Value>
void addOutcomes(Value& value, std::vector<Value*>& outcomes) {
  if (!ast::isCase(value)) return outcomes.push_back(&value);
  for (size_t i = 1; i < value.arguments.size(); i += 2) addOutcomes(value.arguments[i], outcomes);
}

class FieldLister {
 public:
  FieldLister(Binder& binder, const Scope& input, const ast::Select& select, MayHave mayHave)
      : binder_(binder), input_(input), items_(select.items), mayHave_(mayHave) {
    for (size_t i = 0; i < input.fields.size(); ++i) places_.emplace(input.fields[i].folded, i);
    for (const ast::SelectItem& item : items_) {
      if (item.alias) owners_.emplace(item.alias->folded, Owner{&*item.alias, &item});
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only such a SELECT comes here
    for (const ast::Name& name : select.byField->dropped) owners_.emplace(name.folded, Owner{&name});
  }

  void check(const ast::ByField& byField, ExprBinder& expressions) const {
    for (const ast::Name& name : byField.replaced) refuseTwins(name);
    for (const ast::Expr& value : byField.checked) {
      if (value.op != Op::Column || !isPresent(value)) expressions.bind(value);
    }
  }

  std::vector<ast::NamedExpr> list() {
    for (const ast::SelectItem& item : items_) add(item);
    return std::move(columns_);
  }

 private:
  struct Owner {
    const ast::Name* name;
    /// Null if the name is dropped.
    const ast::SelectItem* item = nullptr;
  };

  void refuseTwins(const ast::Name& name) const {
    if (name.quoted || places_.count(name.folded) < 2) return;
    compileError("ambiguous_name", concat("`", name.text, "` could mean more than one column"), name.span,
                 "put it in backticks");
  }

  /// The fields under a name, in the input's order.
  std::vector<const Field*> fieldsUnder(const ast::Name& name) const {
    std::vector<const Field*> fields;
    const std::string prefix = name.text.empty() ? "" : name.folded + ".";
    for (auto each = places_.lower_bound(prefix); each != places_.end() && each->first.starts_with(prefix); ++each) {
      const Field& field = input_.fields[each->second];
      if (ast::isAtOrUnder(nameOf(field), name)) fields.push_back(&field);
    }
    mergeSort(fields);
    return fields;
  }

  bool isPresent(const ast::Expr& column) const {
    const bool found = knows(column.path) || !fieldsUnder(nameOf(column)).empty();
    if (found) binder_.noteLookup(input_, column, true);
    return found;
  }

  /// The item or drop with the longest name that is or starts this one.
  const Owner* ownerOf(const ast::Name& name) const {
    for (size_t end = name.folded.size(); end > 0 && end != std::string::npos; end = name.folded.rfind('.', end - 1)) {
      const Owner* found = nullptr;
      for (auto [each, last] = owners_.equal_range(name.folded.substr(0, end)); each != last; ++each) {
        const ast::Name& written = *each->second.name;
        if (name.text.starts_with(written.text) || (found == nullptr && !written.quoted)) found = &each->second;
      }
      if (found != nullptr) return found;
    }
    return nullptr;
  }

  void add(const ast::SelectItem& item) {
    if (!done_.insert(&item).second) return;
    const ast::Name alias = item.alias.value_or(ast::Name());
    std::vector<const ast::Expr*> outcomes;
    addOutcomes(item.value, outcomes);
    bool isColumn = false;
    std::vector<ast::Name> rests;
    std::set<std::string> listed;
    for (const ast::Expr* outcome : outcomes) {
      const ast::Name prefix = isName(*outcome) ? nameOf(*outcome) : ast::Name();
      const std::vector<const Field*> fields = isName(*outcome) ? fieldsUnder(prefix) : std::vector<const Field*>();
      for (const Field* field : fields) {
        ast::Name rest = ast::restOf(nameOf(*field), prefix);
        if (listed.insert(rest.text).second) rests.push_back(std::move(rest));
      }
      isColumn = isColumn || (item.alias && isOneColumn(*outcome, !fields.empty()));
    }
    if (isColumn) addColumn(alias, item.value, {});
    for (const ast::Name& rest : rests) {
      const ast::Name name = ast::nestedName(alias, rest);
      const Owner* owner = ownerOf(name);
      // What replaces a column takes its place.
      if (owner == nullptr || owner->item == &item)
        addColumn(name, item.value, rest);
      else if (owner->item != nullptr)
        add(*owner->item);
    }
  }

  bool isOneColumn(const ast::Expr& outcome, bool hasFields) const {
    if (outcome.op != Op::Column) return outcome.op != Op::Star;
    if (hasFields) binder_.noteLookup(input_, outcome, true);
    return knows(outcome.path) || (!hasFields && (outcome.ifAbsent != IfAbsent::Null || mayHave_(outcome.path)));
  }

  /// The field `rest` under a value.
  void addColumn(const ast::Name& name, const ast::Expr& value, const ast::Name& rest) {
    checkColumnCount(columns_.size() + 1, value.span);
    ast::Expr& field = columns_.emplace_back(name, value).value;
    std::vector<ast::Expr*> outcomes;
    addOutcomes(field, outcomes);
    for (ast::Expr* outcome : rest.text.empty() ? std::span<ast::Expr*>() : outcomes) {
      ast::Path path = std::move(outcome->path);
      path.push_back(rest);
      *outcome =
          isName(*outcome)
              ? ast::Expr{.op = Op::Column, .ifAbsent = IfAbsent::Null, .span = outcome->span, .path = std::move(path)}
              : ast::Expr();
    }
  }

  bool knows(PathView path) const { return input_.find(path) != nullptr; }

  Binder& binder_;
  const Scope& input_;
  const std::vector<ast::SelectItem>& items_;
  MayHave mayHave_;
  /// Both by names in upper case.
  std::multimap<std::string, size_t> places_;
  std::multimap<std::string, Owner> owners_;
  std::set<const ast::SelectItem*> done_;
  std::vector<ast::NamedExpr> columns_;
};

}  // namespace

std::vector<ast::NamedExpr> listFields(Binder& binder, const Scope& input, const ast::Select& select, MayHave mayHave) {
  return FieldLister(binder, input, select, mayHave).list();
}

Bound bindByField(Binder& binder, const ast::Select& select, const Bound& input,
                  std::span<const ast::SortKey> orderBy) {
  ExprBinder expressions(binder, input.scope, "SET or SELECT");
  const auto mayHave = [&](PathView) { return !input.scope.openTables.empty(); };
  FieldLister fields(binder, input.scope, select, mayHave);
  fields.check(*select.byField, expressions);  // NOLINT(bugprone-unchecked-optional-access)
  Bound output;
  std::vector<Computed> computed;
  for (const auto& [name, value] : fields.list()) {
    // A column that only passes through is not loaded unless something reads it.
    const Field* plain = value.op == Op::Column ? input.scope.find(value.path) : nullptr;
    output.scope.fields.push_back(
        {name.text, name.folded, plain != nullptr ? plain->id : binder.columnFor(expressions.bind(value), computed)});
  }
  output.node = binder.project(input.node, std::move(computed));
  if (!orderBy.empty())
    output.node = binder.add(plan::Sort{ExprBinder(binder, input.scope, "SORT").bindSortKeys(orderBy)}, {output.node});
  // Further out, a name may turn out to be that of a field under one that was selected.
  const bool takesAll = std::ranges::any_of(select.items, [](const ast::SelectItem& item) { return !item.alias; });
  if (takesAll || binder.queryDepth > 1) output.scope.openTables = input.scope.openTables;
  return output;
}

}  // namespace rowrex
