// A SELECT's expressions are first bound over its input, with each aggregate and window function as a new column. If
// the query turns out to group, every part that equals a GROUP BY key is then replaced by that key's column, and any
// input column that is left over is an error.
#include <algorithm>

#include "core/text.h"
#include "plan/bind_window.h"

namespace rowrex {
namespace {

struct Item {
  Field field;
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
    aliases_ = Aliases::AfterColumns;
    for (const ast::Expr& key : select_.groupBy) addGroupKey(key);
    const Expr* having = select_.having ? asCondition(builder(), bind(*select_.having), "HAVING") : nullptr;
    if (having != nullptr && readsAny(*having, windowColumns_)) ExprBinder::bindWindowed(*select_.having);
    const Expr* qualify = select_.qualify ? asCondition(builder(), bind(*select_.qualify), "QUALIFY") : nullptr;
    aliases_ = Aliases::BeforeColumns;
    plan::Sort sort;
    for (const ast::SortKey& key : orderBy) sort.keys.push_back({bindKey(key.value), key.order});

    if (!grouping_.keys.empty() || !grouping_.aggregates.empty() || having != nullptr) {
      if (windows_.hasPattern())
        unsupported("a window pattern over grouped rows", items_[0].span, "group in a subquery");
      for (Item& item : items_) item.value = regroup(valueOf(item));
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
  enum class Aliases : uint8_t { Unknown, AfterColumns, BeforeColumns };

  static bool readsAny(const Expr& expr, const std::vector<ColumnId>& ids) {
    const std::vector<ColumnId> read = columnsOf(expr);
    return std::ranges::find_first_of(read, ids) != read.end();
  }

  const Expr* valueOf(Item& item) {
    if (item.value == nullptr) item.value = binder().read(item.field.id, item.span);
    return item.value;
  }

  void addItem(const ast::SelectItem& item) {
    const ast::Expr& value = item.value;
    if (value.op == ast::Expr::Op::Star) return addStar(value);
    std::string name = concat("_col", items_.size());
    if (value.op == ast::Expr::Op::Column || value.op == ast::Expr::Op::WindowMeasure) name = outputName(value.path);
    items_.push_back({binder().makeField(item.alias ? item.alias->text : name, {}), bind(value), value.span});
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
    for (const Field& field : part.fields) items_.push_back({field, nullptr, star.span});
    output_.openTables.insert(output_.openTables.end(), part.openTables.begin(), part.openTables.end());
  }

  const Expr* bindKey(const ast::Expr& key) {
    const auto ordinal = ordinalOf(key, items_.size());
    return ordinal ? valueOf(items_[*ordinal]) : bind(key);
  }

  void addGroupKey(const ast::Expr& written) {
    const Expr* key = bindKey(written);
    if (readsAny(*key, aggregateColumns_) || readsAny(*key, windowColumns_)) {
      compileError("misplaced_aggregate", "GROUP BY cannot use an aggregate or a window function", written.span);
    }
    grouping_.keys.push_back({binder().addColumn(key->type), key});
  }

  const Expr* findAlias(PathView path) {
    if (path.size() > 1) return nullptr;
    Scope named;
    for (size_t i = 0; i < items_.size(); ++i) {
      if (items_[i].field.folded != path[0].folded) continue;
      const auto isSame = [&](const Field& field) {
        return sameExpr(*valueOf(items_[static_cast<size_t>(field.id)]), *valueOf(items_[i]));
      };
      if (std::ranges::none_of(named.fields, isSame))
        named.fields.push_back({items_[i].field.name, path[0].folded, static_cast<ColumnId>(i)});
    }
    const Field* found = named.find(path);
    return found != nullptr ? valueOf(items_[static_cast<size_t>(found->id)]) : nullptr;
  }

  const Expr* bindColumn(PathView path) override {
    const bool aliasFirst = aliases_ == Aliases::BeforeColumns && !inWindow_;
    if (aliasFirst || (aliases_ != Aliases::Unknown && scope().find(path) == nullptr)) {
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
    const auto known =
        std::ranges::find_if(grouping_.aggregates, [&](const auto& other) { return sameAggregate(other.call, bound); });
    if (known != grouping_.aggregates.end()) return binder().read(known->id, call.span);
    aggregateColumns_.push_back(binder().addColumn(bound.type));
    grouping_.aggregates.push_back({aggregateColumns_.back(), std::move(bound)});
    return binder().read(aggregateColumns_.back(), call.span);
  }

  static bool sameAggregate(const AggregateCall& a, const AggregateCall& b) {
    return a.name == b.name && a.distinct == b.distinct && a.filtered == b.filtered && a.order == b.order &&
           sameExprs(a.inputs, b.inputs);
  }

  const Expr* bindWindowed(const ast::Expr& expr) override {
    if (std::exchange(inWindow_, true))
      compileError("misplaced_window", "a window function cannot stand inside another", expr.span);
    const Expr* column = windows_.bind(expr);
    inWindow_ = false;
    windowColumns_.push_back(column->column);
    return column;
  }

  /// The expression with each part that is one of `parts` replaced by its column. `onOther` gets any other column.
  template <class OnOther>
  const Expr* substitute(const Expr* expr, const std::vector<Computed>& parts, OnOther onOther) {
    if (expr->reads == Expr::Reads::NoColumn) return expr;
    for (const Computed& part : parts) {
      if (sameExpr(*part.value, *expr)) return builder().column(part.id, expr->type, expr->span);
    }
    if (expr->op == Expr::Op::Column) return onOther(expr);
    Exprs arguments;
    for (const Expr* argument : expr->arguments) arguments.push_back(substitute(argument, parts, onOther));
    return builder().lateCall(expr->name, expr->body, expr->type, std::move(arguments), expr->span, expr->data);
  }

  const Expr* regroup(const Expr* expr) {
    return substitute(expr, grouping_.keys, [&](const Expr* column) {
      if (readsAny(*column, aggregateColumns_) || readsAny(*column, windowColumns_)) return column;
      const auto field = std::ranges::find(scope().fields, column->column, &Field::id);
      compileError("not_grouped",
                   concat(field != scope().fields.end() ? concat("`", field->name, "`") : "this column",
                          " is neither grouped nor aggregated"),
                   column->span, "add it to GROUP BY, or put it in an aggregate such as MAX");
    });
  }

  void finishOutput(plan::Sort sort) {
    std::vector<Computed> computed;
    std::vector<Computed> selected;
    plan::Distinct distinct;
    for (Item& item : items_) {
      if (select_.distinct) valueOf(item);
      if (item.value != nullptr)
        selected.push_back({item.field.id = binder().columnFor(item.value, computed), item.value});
      if (select_.distinct) distinct.keys.push_back(binder().read(item.field.id));
      output_.fields.push_back(item.field);
    }
    for (plan::SortKey& key : sort.keys) {
      key.value = substitute(key.value, selected, [&](const Expr* column) {
        if (select_.distinct)
          compileError("not_grouped", "with SELECT DISTINCT, ORDER BY can use only what is selected", column->span);
        return column;
      });
    }
    node_ = binder().project(node_, std::move(computed));
    if (select_.distinct) node_ = binder().add(std::move(distinct), {node_});
    if (!sort.keys.empty()) node_ = binder().add(std::move(sort), {node_});
  }

  const ast::Select& select_;
  plan::Node* node_;
  WindowBinder windows_;
  std::vector<Item> items_;
  Scope output_;
  plan::Aggregate grouping_;
  std::vector<ColumnId> aggregateColumns_;
  std::vector<ColumnId> windowColumns_;
  Aliases aliases_ = Aliases::Unknown;
  bool inWindow_ = false;
};

}  // namespace

Bound bindSelect(Binder& binder, const ast::Select& select, std::span<const ast::SortKey> orderBy) {
  Bound input = select.from ? bindSource(binder, *select.from) : Bound{binder.add(plan::Union{.parts = {{}}})};
  if (select.where)
    input.node = addFilter(binder, input.node, ExprBinder(binder, input.scope, "WHERE").bindCondition(*select.where));
  return SelectBinder(binder, select, input).bindSelect(orderBy);
}

}  // namespace rowrex
