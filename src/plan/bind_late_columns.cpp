// A union by name, and the first row of a match, offer all columns of their input. Each joins the plan only when it is
// read, so that the others are neither loaded nor checked.
#include <algorithm>

#include "core/calendar.h"
#include "core/text.h"
#include "expr/casts.h"
#include "plan/bind_fields.h"
#include "plan/match_expr_binder.h"
#include "syntax/field_names.h"

namespace rowrex {
namespace {

/// The column that a part gives to one of the union's. Names that differ in case pair up where that is clear.
std::optional<ColumnId> columnOfPart(Binder& binder, const Scope& part, const Field& field, bool hasTwin) {
  const auto places = part.placesOf(field.folded);
  for (const size_t place : places) {
    if (part.fields[place].name == field.name || (places.size() == 1 && !hasTwin)) return part.fields[place].id;
  }
  const ast::Name name{field.name, field.folded, true};
  if (part.openTables.empty() || ast::isAtOrUnder(name, ast::helperField())) return std::nullopt;
  return binder.findColumn(part, {&name, 1});
}

void passOpenTables(const Scope& input, const Scope::OpenTable::Derive* derive, Scope& output) {
  for (const Scope::OpenTable& table : input.openTables)
    output.openTables.push_back({.scan = table.scan, .derive = derive});
}

/// In SQL such a column would be the last row's, and in the output it is the first's.
void refuseBareColumns(const Binder& binder, const ast::Expr& value) {
  if (value.op == ast::Expr::Op::Column && !timeUnitNamed(value.path[0].text))
    compileError("not_grouped", "in the AGG of a MATCH, a column must stand inside an aggregate", value.span,
                 "put it in one such as first() or last()");
  const Registry::Entry* entry = value.op == ast::Expr::Op::Call ? binder.findFunction(value.text) : nullptr;
  if (value.op == ast::Expr::Op::Call && (entry == nullptr || entry->isAggregate())) return;
  for (const ast::Expr& argument : value.arguments) refuseBareColumns(binder, argument);
}

}  // namespace

Bound bindUnionByName(Binder& binder, std::vector<Bound> parts, Span span) {
  std::vector<plan::Node*> inputs;
  for (const Bound& part : parts) inputs.push_back(part.node);
  Bound bound{binder.add(plan::Union{.parts = std::vector<Exprs>(parts.size())}, std::move(inputs))};
  auto& op = std::get<plan::Union>(bound.node->op);
  const auto& kept = binder.builder().own<std::vector<Bound>>(std::move(parts));
  const auto addLate = [&binder, &op, &kept, span](const Field& field, bool hasTwin) {
    return binder.addLateColumn([&binder, &op, &kept, span, field, hasTwin](ColumnId id) {
      Exprs values;
      for (const Bound& part : kept) {
        const auto column = columnOfPart(binder, part.scope, field, hasTwin);
        values.push_back(column ? binder.read(*column, span) : binder.builder().null());
      }
      const Type type = unify(binder.builder(), values, concat("put into `", field.name, "` both"), span);
      for (size_t i = 0; i < values.size(); ++i) op.parts[i].push_back(values[i]);
      op.ids.push_back(id);
      return type;
    });
  };
  const auto& derive = binder.builder().own<Scope::OpenTable::Derive>(
      [&binder, addLate](const std::string& name) { return addLate(binder.makeField(name, {}), false); });
  Scope& names = bound.scope;
  for (const Bound& part : kept) {
    for (const Field& field : part.scope.fields) {
      const auto places = names.placesOf(field.folded);
      const bool isListed =
          std::ranges::any_of(places, [&](size_t place) { return names.fields[place].name == field.name; });
      if (!isListed && (places.size() != 1 || part.scope.placesOf(field.folded).size() > 1))
        names.fields.push_back({field.name, field.folded});
    }
    checkColumnCount(names.fields.size(), span);
    passOpenTables(part.scope, &derive, names);
  }
  for (Field& field : names.fields) field.id = addLate(field, names.placesOf(field.folded).size() > 1);
  return bound;
}

Bound withFirstRow(Binder& binder, const ast::Recognize& written, plan::Node* node, const Scope& input) {
  auto& op = std::get<plan::Recognize>(node->op);
  const auto ofFirstRow = [&binder, &op](ColumnId column) {
    if (std::ranges::count(op.partitionBy, column, &Expr::column) > 0) return column;
    return binder.addLateColumn([&binder, &op, column](ColumnId id) {
      const Type type = binder.read(column)->type;
      const MatchValue& cell = op.clause.measureValues.emplace_back(
          MatchValue{.id = binder.addColumn(type), .navigation = {.fromFirst = true}, .column = column});
      op.clause.measures.push_back({id, binder.read(cell.id)});
      return type;
    });
  };
  Scope measures;
  for (size_t i = 0; i < written.pattern.measures.size(); ++i) {
    const auto& [name, value] = written.pattern.measures[i];
    refuseBareColumns(binder, value);
    measures.fields.push_back({name.text, name.folded, op.clause.measures[i].id});
  }
  Bound bound{node};
  for (const Field& field : input.fields) {
    const auto places = measures.placesOf(field.folded);
    if (places.empty() || (measures.fields[places[0]].name != field.name && input.placesOf(field.folded).size() > 1))
      bound.scope.fields.push_back({field.name, field.folded, ofFirstRow(field.id)});
  }
  std::ranges::move(measures.fields, std::back_inserter(bound.scope.fields));
  if (input.openTables.empty()) return bound;
  // There is no telling whether the time column is among its columns.
  if (written.pattern.within && written.pattern.within->timeColumn) input.readOpenTables();
  const auto& derive =
      binder.builder().own<Scope::OpenTable::Derive>([&binder, input, ofFirstRow](const std::string& text) {
        const ast::Name name{text, foldCase(text, binder.builder().host()), true};
        return ofFirstRow(binder.findColumn(input, {&name, 1}).value_or(kSourceRow));
      });
  passOpenTables(input, &derive, bound.scope);
  return bound;
}

}  // namespace rowrex
