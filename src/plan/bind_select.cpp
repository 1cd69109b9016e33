// A SELECT's expressions are first bound over its input, with each aggregate and window function as a new column. If
// the query turns out to group, every part that equals a GROUP BY key is then replaced by that key's column, and any
// input column that is left over is an error.
#include <algorithm>

#include "core/text.h"
#include "plan/bind_fields.h"
#include "plan/bind_window.h"
#include "plan/expr_index.h"
#include "plan/special_calls.h"

namespace rowrex {
namespace {

/// What computes the output's field at the same place.
struct Item {
  /// Null for a column of `*` until it is needed, so that a subquery's unused columns are never loaded.
  const Expr* value = nullptr;
  Span span;
};

class SelectBinder : public ExprBinder {
 public:
  SelectBinder(Binder& binder, const ast::Select& select, const Bound& input)
      : ExprBinder(binder, input.scope, "a SELECT"),
        select_(select),
        node_(input.node),
        windows_(*this, select.windows) {}

  Bound bindSelect(std::span<const ast::SortKey> orderBy) {
    for (const ast::SelectItem& item : select_.items) addItem(item);
    bindGroupBy();
    const Expr* having = select_.having ? asCondition(builder(), bind(*select_.having), "HAVING") : nullptr;
    if (having != nullptr && readsAny(*having, windowColumns_))
      compileError("misplaced_window", "a window function cannot stand in HAVING", select_.having->span, "use QUALIFY");
    const Expr* qualify = select_.qualify ? asCondition(builder(), bind(*select_.qualify), "QUALIFY") : nullptr;
    aliasesFirst_ = true;
    plan::Sort sort;
    for (const ast::SortKey& key : orderBy) sort.keys.push_back({bindKey(key.value), key.order});

    if (!grouping_.keys.empty() || !grouping_.aggregates.empty() || having != nullptr) {
      if (windows_.hasPattern())
        unsupported("a window pattern over grouped rows", items_[0].span, "group in a subquery");
      for (size_t i = 0; i < items_.size(); ++i) items_[i].value = regroup(valueOf(i));
      for (plan::SortKey& key : sort.keys) key.value = regroup(key.value);
      windows_.rewriteInputs([&](const Expr* expr) { return regroup(expr); });
      if (having != nullptr) having = regroup(having);
      if (qualify != nullptr) qualify = regroup(qualify);
      node_ = binder().add(std::move(grouping_), {node_});
      output_.openTables.clear();
    }
    if (having != nullptr) node_ = binder().add(plan::Filter{having}, {node_});
    node_ = windows_.finish(node_);
    if (qualify != nullptr) node_ = binder().add(plan::Filter{qualify}, {node_});
    finishOutput(std::move(sort));
    return {node_, std::move(output_)};
  }

 private:
  static bool readsAny(const Expr& expr, const std::set<ColumnId>& ids) {
    return std::ranges::any_of(columnsOf(expr), [&](ColumnId id) { return ids.contains(id); });
  }

  bool readsAggregateOrWindow(const Expr& expr) const {
    return readsAny(expr, aggregateColumns_) || readsAny(expr, windowColumns_);
  }

  const Expr* valueOf(size_t place) {
    Item& item = items_[place];
    if (item.value == nullptr) item.value = binder().read(output_.fields[place].id, item.span);
    return item.value;
  }

  void addItem(const ast::SelectItem& item) {
    const ast::Expr& value = item.value;
    if (value.op == ast::Expr::Op::Star) return addStar(value);
    std::string name = concat("_col", items_.size());
    if (value.op == ast::Expr::Op::Column || value.op == ast::Expr::Op::WindowMeasure) name = outputName(value.path);
    items_.push_back({bind(value), value.span});
    output_.fields.push_back(binder().makeField(item.alias ? item.alias->text : name, {}));
  }

  /// As written, without its table: all of `user.name`, if that is the column's name.
  std::string outputName(PathView path) const {
    const Field* field = path.size() > 1 ? scope().find(path) : nullptr;
    size_t parts = 1;
    while (field != nullptr && parts < path.size() &&
           foldCase(dotted(path.last(parts)), builder().host()) != field->folded)
      ++parts;
    return dotted(path.last(parts));
  }

  void addStar(const ast::Expr& star) {
    const Scope part = scope().expand(star.path);
    if (!star.path.empty() && part.fields.empty() && part.openTables.empty()) {
      compileError("unknown_table", concat("no table `", dotted(star.path), "`"), star.span);
    }
    if (!select_.from) compileError("unknown_table", "`*` needs a FROM", star.span);
    checkColumnCount(items_.size() + part.fields.size(), star.span);
    items_.resize(items_.size() + part.fields.size(), {nullptr, star.span});
    output_.fields.insert(output_.fields.end(), part.fields.begin(), part.fields.end());
    for (const Scope::OpenTable& table : part.openTables) {
      if (std::ranges::count(output_.openTables, table.scan, &Scope::OpenTable::scan) == 0)
        output_.openTables.push_back(table);
    }
  }

  const Expr* bindKey(const ast::Expr& key) {
    const auto ordinal = ordinalOf(key, output_);
    return ordinal ? valueOf(*ordinal) : bind(key);
  }

  void bindGroupBy() {
    const std::vector<ast::Expr>& keys = select_.groupBy;
    if (keys.size() == 1 && isBareWord(keys[0]) && keys[0].path[0].folded == "ALL" && !knows(keys[0].path)) {
      for (size_t i = 0; i < items_.size(); ++i) {
        if (!readsAggregateOrWindow(*valueOf(i))) addGroupKey(valueOf(i));
      }
      return;
    }
    for (const ast::Expr& written : keys) {
      const Expr* key = bindKey(written);
      if (readsAggregateOrWindow(*key))
        compileError("misplaced_aggregate", "GROUP BY cannot use an aggregate or a window function", written.span);
      addGroupKey(key);
    }
  }

  void addGroupKey(const Expr* key) {
    const ColumnId id = binder().addColumn(key->type);
    if (keyIndex_.add(key, id) == id) grouping_.keys.push_back({id, key});
  }

  const Expr* findAlias(PathView path) {
    if (path.size() > 1) return nullptr;
    // The same value under the same name twice is no ambiguity.
    Scope named;
    ExprIndex values;
    for (const size_t place : output_.placesOf(path[0].folded))
      named.fields.push_back(
          {output_.fields[place].name, path[0].folded, values.add(valueOf(place), static_cast<ColumnId>(place))});
    const Field* found = named.find(path);
    return found != nullptr ? valueOf(static_cast<size_t>(found->id)) : nullptr;
  }

  const Expr* bindColumn(PathView path) override {
    if (aliasesFirst_ || !knows(path)) {
      const Expr* alias = findAlias(path);
      if (alias != nullptr && !(inWindow_ && readsAny(*alias, windowColumns_))) return alias;
    }
    return ExprBinder::bindColumn(path);
  }

  const Expr* bindCall(const ast::Expr& call) override {
    const Registry::Entry* entry = binder().findFunction(call.text);
    if (entry == nullptr || !entry->isAggregate() || call.clauses->semantics != ast::CallClauses::Semantics::Unstated)
      return ExprBinder::bindCall(call);
    if (!call.arguments.empty() && call.arguments[0].op == ast::Expr::Op::Star && !call.arguments[0].path.empty()) {
      compileError("invalid_call", "only in MEASURES and DEFINE can a name stand before this `*`", call.span);
    }
    AggregateCall bound = ExprBinder(binder(), scope(), "another aggregate").bindAggregate(call, *entry);
    const ColumnId id = aggregateIndex_.add(asOneExpression(bound), binder().addColumn(bound.type));
    if (aggregateColumns_.insert(id).second) grouping_.aggregates.push_back({id, std::move(bound)});
    return binder().read(id, call.span);
  }

  /// Never evaluated, but equal for equal aggregates.
  const Expr* asOneExpression(const AggregateCall& call) {
    Exprs parts = call.inputs;
    for (const bool flag : {call.distinct, call.filtered}) parts.push_back(builder().boolean(flag));
    for (const auto& [descending, nullsFirst] : call.order)
      parts.push_back(builder().integer((descending ? 2 : 0) + (nullsFirst ? 1 : 0)));
    return builder().lateCall(call.name, {}, call.type, std::move(parts), call.span, nullptr);
  }

  const Expr* bindWindowed(const ast::Expr& expr) override {
    if (std::exchange(inWindow_, true))
      compileError("misplaced_window", "a window function cannot stand inside another", expr.span);
    const Expr* column = windows_.bind(expr);
    inWindow_ = false;
    windowColumns_.insert(column->column);
    return column;
  }

  /// The expression with each part that is one of `parts` replaced by its column. `onOther` gets any other column.
  template <class OnOther>
  const Expr* substitute(const Expr* expr, ExprIndex& parts, OnOther onOther) {
    if (expr->reads == Expr::Reads::NoColumn) return expr;
    if (const auto id = parts.find(*expr)) return builder().column(*id, expr->type, expr->span);
    if (expr->op == Expr::Op::Column) return onOther(expr);
    Exprs arguments;
    for (const Expr* argument : expr->arguments) arguments.push_back(substitute(argument, parts, onOther));
    return builder().lateCall(expr->name, expr->body, expr->type, std::move(arguments), expr->span, expr->data);
  }

  const Expr* regroup(const Expr* expr) {
    return substitute(expr, keyIndex_, [&](const Expr* column) {
      if (readsAggregateOrWindow(*column)) return column;
      const auto field = std::ranges::find(scope().fields, column->column, &Field::id);
      compileError("not_grouped",
                   concat(field != scope().fields.end() ? concat("`", field->name, "`") : "this column",
                          " is neither grouped nor aggregated"),
                   column->span, "add it to GROUP BY, or put it in an aggregate such as MAX");
    });
  }

  void finishOutput(plan::Sort sort) {
    std::vector<Computed> computed;
    ExprIndex selected;
    plan::Distinct distinct;
    for (size_t i = 0; i < items_.size(); ++i) {
      if (items_[i].value == nullptr && !select_.distinct) continue;
      const ColumnId id = output_.fields[i].id = binder().columnFor(valueOf(i), computed);
      selected.add(valueOf(i), id);
      if (select_.distinct) distinct.keys.push_back(binder().read(id));
    }
    for (plan::SortKey& key : sort.keys) {
      key.value = substitute(key.value, selected, [&](const Expr* column) {
        if (select_.distinct && output_.openTables.empty())
          compileError("not_grouped", "with SELECT DISTINCT, ORDER BY can use only what is selected", column->span);
        return column;
      });
    }
    node_ = binder().project(node_, std::move(computed));
    if (select_.distinct) output_.readOpenTables();
    if (select_.distinct) node_ = binder().add(std::move(distinct), {node_});
    if (!sort.keys.empty()) node_ = binder().add(std::move(sort), {node_});
  }

  const ast::Select& select_;
  plan::Node* node_;
  WindowBinder windows_;
  std::vector<Item> items_;
  Scope output_;
  plan::Aggregate grouping_;
  ExprIndex keyIndex_;
  ExprIndex aggregateIndex_;
  std::set<ColumnId> aggregateColumns_;
  std::set<ColumnId> windowColumns_;
  /// An alias goes before a column of the same name only in ORDER BY.
  bool aliasesFirst_ = false;
  bool inWindow_ = false;
};

}  // namespace

Bound bindSelect(Binder& binder, const ast::Select& select, std::span<const ast::SortKey> orderBy) {
  const auto isStar = [](const ast::SelectItem& item) { return item.value.op == ast::Expr::Op::Star; };
  const bool readsByName = !select.byField && std::ranges::none_of(select.items, isStar);
  Bound input = select.from ? bindSource(binder, *select.from, readsByName) : bindOneRow(binder);
  for (const ast::SelectItem& item : select.items) {
    if (item.alias)
      binder.explainName(item.alias->folded, "an alias of the SELECT list cannot be used here; repeat its expression");
  }
  if (select.where)
    input.node = addFilter(binder, input.node, ExprBinder(binder, input.scope, "WHERE").bindCondition(*select.where));
  if (select.byField) return bindByField(binder, select, input, orderBy);
  return SelectBinder(binder, select, input).bindSelect(orderBy);
}

}  // namespace rowrex
