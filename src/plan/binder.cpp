#include "plan/binder.h"

#include <algorithm>

#include "core/limits.h"
#include "core/number.h"
#include "core/text.h"
#include "plan/expr_binder.h"

namespace rowrex {
namespace {

std::unique_ptr<plan::Query> bindOnce(const ast::Query& query, Catalog& catalog, const Registry& userFunctions,
                                      Host& host, std::optional<int64_t> now, bool mayGlance) {
  auto result = std::make_unique<plan::Query>(host);
  if (now) result->builder.setNow(*now);
  Binder binder(*result, catalog, userFunctions);
  binder.mayGlance = mayGlance;
  const Bound bound = bindQuery(binder, query);
  result->root = bound.node;
  bound.scope.readOpenTables();

  std::vector<std::string> names = outputNames(bound.scope);
  for (size_t i = 0; i < names.size(); ++i) {
    const ColumnId id = bound.scope.fields[i].id;
    result->columns.push_back({std::move(names[i]), binder.read(id)->type, id});
  }
  binder.refuseNamesNeverFound();
  // A catalog checks the rows when it reads them, or else when it looks for all columns.
  for (const plan::Node& node : result->nodes) {
    if (const auto* scan = std::get_if<plan::Scan>(&node.op); scan != nullptr && scan->columns.empty())
      catalog.shapeOf(scan->table);
  }
  return result;
}

}  // namespace

std::unique_ptr<plan::Query> bindStatement(const ast::Query& query, Catalog& catalog, const Registry& userFunctions,
                                           Host& host, std::optional<int64_t> now) {
  try {
    return bindOnce(query, catalog, userFunctions, host, now, true);
  } catch (const Scope::NeedsAllColumns&) {
    return bindOnce(query, catalog, userFunctions, host, now, false);
  }
}

std::vector<std::string> outputNames(const Scope& output) {
  std::vector<std::string> names;
  ankerl::unordered_dense::map<std::string, size_t> uses;
  for (const Field& field : output.fields) uses[field.name] = 0;
  for (const Field& field : output.fields) {
    std::string& name = names.emplace_back(field.name);
    if (uses[field.name]++ == 0) continue;
    for (--uses[field.name]; uses.contains(name); ++uses[field.name]) name = concat(field.name, "_", uses[field.name]);
    uses[name] = 1;
  }
  return names;
}

Binder::Binder(plan::Query& query, Catalog& catalog, const Registry& userFunctions)
    : query_(query), catalog_(catalog), userFunctions_(userFunctions) {
  addColumn(Kind::Bigint);  // kSourceRow
}

const Registry::Entry* Binder::findFunction(std::string_view name) const {
  const Registry::Entry* entry = userFunctions_.find(name);
  if (entry == nullptr) return Registry::builtIn().find(name);
  builder().markVolatile();  // a call with constant arguments is folded
  return entry;
}

ColumnId Binder::addColumn(Type type) {
  columns_.push_back({.type = type});
  return static_cast<ColumnId>(columns_.size() - 1);
}

ColumnId Binder::addLateColumn(std::function<Type(ColumnId)> make) {
  const ColumnId id = addColumn(Kind::Null);
  columns_.back().make = std::move(make);
  return id;
}

ColumnId Binder::addSourceColumn(plan::Scan& scan, std::string name) {
  return addLateColumn([this, &scan, name = std::move(name)](ColumnId id) {
    scan.columns.push_back({id, catalog_.load(scan.table, name), name});
    return scan.columns.back().column->type;
  });
}

const Expr* Binder::read(ColumnId id, Span span) {
  const auto index = static_cast<size_t>(id);
  if (const auto make = std::exchange(columns_[index].make, nullptr)) {
    const Type type = make(id);  // which may add columns
    columns_[index].type = type;
  }
  return builder().column(id, columns_[index].type, span);
}

ColumnId Binder::columnFor(const Expr* value, std::vector<Computed>& columns) {
  if (value->op == Expr::Op::Column) return value->column;
  return columns.emplace_back(addColumn(value->type), value).id;
}

const Expr* Binder::withSharedSet(const Expr* in, Exprs operands) {
  if (!in->isCall("in")) return in;
  const Expr* written = builder().lateCall(in->name, {}, in->type, std::move(operands), in->span, nullptr);
  const void* set = setOfList_.try_emplace(inLists_.add(written, addColumn(in->type)), in->data).first->second;
  query_.inLists[set] = written;
  return builder().lateCall(in->name, in->body, in->type, in->arguments, in->span, set);
}

std::optional<ColumnId> Binder::findColumn(const Scope& scope, PathView path) {
  if (const Field* field = scope.find(path)) return field->id;
  for (size_t split = path.size(); split-- > 0;) {
    for (const Scope::OpenTable& table : scope.openTables) {
      if (!qualifies(path.first(split), table.qualifier)) continue;
      for (const Scope::OpenTable& other : scope.openTables) {
        const bool isSame = table.derive != nullptr ? other.derive == table.derive : other.scan == table.scan;
        if (!isSame && qualifies(path.first(split), other.qualifier))
          other.scan->namesAreGuessed = table.scan->namesAreGuessed = true;
      }
      const std::string name = dotted(path.subspan(split));
      const void* owner = table.derive != nullptr ? static_cast<const void*>(table.derive) : table.scan;
      const auto [known, isNew] = openColumns_.try_emplace({owner, foldCase(name, builder().host())});
      if (isNew) known->second = table.derive != nullptr ? (*table.derive)(name) : addSourceColumn(*table.scan, name);
      return known->second;
    }
  }
  // Snowflake and PostgreSQL call the columns of VALUES `column1`, `column2`, …
  const std::string_view last = path.back().folded;
  const auto number = last.starts_with("COLUMN") ? parseInteger(last.substr(6)) : std::nullopt;
  if (!number || *number < 1) return std::nullopt;
  ast::Path renamed(path.begin(), path.end());
  renamed.back() = {concat("_col", *number - 1), concat("_COL", *number - 1)};
  const Field* field = scope.find(renamed);
  return field != nullptr ? std::optional(field->id) : std::nullopt;
}

void Binder::widen(Scope& scope, size_t columns) {
  while (!scope.openTables.empty() && scope.fields.size() < columns) {
    for (const Scope::OpenTable& table : scope.openTables) table.scan->namesAreGuessed = true;
    const std::string name = concat("_col", scope.fields.size());
    scope.fields.push_back(makeField(name, addSourceColumn(*scope.openTables[0].scan, name)));
  }
}

const std::set<std::string>& Binder::parameterNames() {
  if (parameterNames_) return *parameterNames_;
  const std::vector<std::string> names = catalog_.parameterNames();
  return parameterNames_.emplace(names.begin(), names.end());
}

void Binder::refuseUnknownColumn(const Scope& scope, PathView path) const {
  if (std::ranges::any_of(enclosing, [&](const ExprBinder* outer) { return outer->knows(path); })) {
    unsupported("a correlated subquery", spanOf(path), "use a join");
  }
  throw Error(Phase::Compile, unknownColumn(scope, path));
}

void Binder::noteLookup(const Scope& scope, const ast::Expr& column, bool found) {
  if (!found && column.ifAbsent != ast::Expr::IfAbsent::NullUnlessEverywhere) return;
  const auto [lookup, isNew] = lookups_.try_emplace(column.path.back().span.begin);
  if (found)
    lookup->second.reset();
  else if (isNew)
    lookup->second = unknownColumn(scope, column.path);
}

void Binder::refuseNamesNeverFound() const {
  for (const auto& [place, error] : lookups_) {
    if (error) throw Error(Phase::Compile, *error);
  }
}

Diagnostic Binder::unknownColumn(const Scope& scope, PathView path) const {
  const std::string written = dotted(path);
  const Scope qualified = path.size() > 1 ? scope.expand(path.first(path.size() - 1)) : Scope();
  const std::vector<std::string> names = qualified.fields.empty() ? scope.names() : qualified.names();
  std::string advice = suggestAmong(qualified.fields.empty() ? written : path.back().text, names, "columns");
  if (path.size() > 1 && qualified.fields.empty() && scope.find(path.last(1)) != nullptr) {
    advice = concat("nothing here goes by `", dotted(path.first(path.size() - 1)), "`; did you mean `",
                    path.back().text, "`?");
  } else if (const auto known = advice_.find(path.back().folded); known != advice_.end()) {
    advice = known->second;
  } else if (path.size() == 1 && path[0].quoted && didYouMean(written, names).empty()) {
    advice = concat("double quotes are for names; write text as ", quoteForMessage(written));
  }
  return {"unknown_column", concat("no column `", written, "`"), spanOf(path), advice};
}

Field Binder::makeField(std::string name, ColumnId id) const {
  std::string folded = foldCase(name, builder().host());
  return {std::move(name), std::move(folded), id};
}

plan::Node* Binder::project(plan::Node* input, std::vector<Computed> columns) {
  return columns.empty() ? input : add(plan::Project{std::move(columns)}, {input});
}

void Binder::countSource(Span span) {
  // A WITH query is bound anew for each use, so a short text can stand for a huge plan.
  if (++sources_ > kMaxSources) refuseLargePlan(span);
}

}  // namespace rowrex
