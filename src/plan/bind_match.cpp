#include "plan/bind_match.h"

#include <algorithm>

#include "core/text.h"
#include "plan/bind_fields.h"
#include "plan/bind_within.h"
#include "plan/match_expr_binder.h"
#include "plan/warnings.h"

namespace rowrex {
namespace {

void addSets(MatchClause& clause, const ast::RowPattern& pattern, const PatternNames& names) {
  const size_t variables = pattern.variables.size();
  clause.sets.emplace_back(variables, 1);
  for (size_t variable = 0; variable < variables; ++variable) {
    clause.variables.push_back(pattern.variables[variable].key());
    clause.sets.emplace_back(variables, 0)[variable] = 1;
  }
  for (const ast::Subset& subset : pattern.subsets) {
    auto& members = clause.sets.emplace_back(variables, 0);
    for (const ast::Name& member : subset.members) members[names.requireVariable(member)] = 1;
  }
}

/// Whether it is NULL as soon as any of its columns is.
bool isStrict(const Expr& expr) {
  return expr.body.sees == Body::Sees::Values &&
         std::ranges::all_of(expr.arguments, [](const Expr* argument) { return isStrict(*argument); });
}

void addConjunct(const MatchClause& clause, bool inWindow, const Expr* conjunct, Condition& condition) {
  bool readsMatch = false;
  bool readsNeighbours = false;
  for (const ColumnId id : columnsOf(*conjunct)) {
    const MatchValue& value = valueWithId(clause.conditionValues, id);
    readsMatch = readsMatch || value.source != MatchValue::Source::Cell || !value.navigation.startsAtCurrentRow();
    readsNeighbours = readsNeighbours || value.navigation.physicalOffset != 0;
  }
  // In a window, a neighbour outside the frame is NULL, so the walk has to test it. If NULL can only make the conjunct
  // fail, its value in the whole partition still rules rows out.
  const bool dependsOnFrame = inWindow && readsNeighbours;
  if (readsMatch || dependsOnFrame) condition.ofMatch.push_back(conjunct);
  if (!readsMatch && (!dependsOnFrame || isStrict(*conjunct))) condition.ofRow.push_back(conjunct);
}

void bindDefinitions(Binder& binder, const ast::RowPattern& pattern, const Scope& input,
                     MatchExprBinder::Shared shared) {
  MatchClause& clause = shared.clause;
  clause.conditions.resize(pattern.variables.size());
  std::vector<bool> defined(pattern.variables.size());
  for (const ast::NamedExpr& definition : pattern.definitions) {
    const VariableId variable = shared.names.requireVariable(definition.name);
    if (defined[variable])
      compileError("duplicate_name", concat("`", definition.name.text, "` is defined twice"), definition.name.span,
                   "join the two conditions with AND");
    defined[variable] = true;
    const bool isAnd = definition.value.op == ast::Expr::Op::Operator && definition.value.text == "and";
    for (const ast::Expr& written : isAnd ? std::span(definition.value.arguments) : std::span(&definition.value, 1)) {
      MatchExprBinder expressions(binder, input, shared, variable);
      const Expr* condition = expressions.bindCondition(written);
      warnOfSelfComparison(written, expressions.cellReads(), clause.variables[variable], binder.query().warnings);
      warnOfUnmatchedVariables(clause, shared.names, variable, *condition, binder.query().warnings);
      for (const Expr* conjunct : conjunctsOf(*condition)) {
        if (!(conjunct->isConstant() && conjunct->constant.isTrue()))
          addConjunct(clause, shared.inWindow, conjunct, clause.conditions[variable]);
      }
    }
  }
}

/// The input's field for a key that is a plain column.
const Field* fieldOf(const Scope& input, const ast::Expr& key) {
  return key.op == ast::Expr::Op::Column ? input.find(key.path) : nullptr;
}

/// The standard's order: partition keys, for ALL ROWS the order keys, the measures, and for ALL ROWS all other columns.
Scope outputScope(Binder& binder, const ast::Recognize& written, const plan::Recognize& op, const Scope& input) {
  const bool allRows = written.rows != RowsPerMatch::One;
  Scope output;
  std::set<const Field*> placed;
  const auto place = [&](const Field* field) {
    if (field == nullptr || !placed.insert(field).second) return;
    output.fields.push_back({field->name, field->folded, field->id});
  };
  for (size_t i = 0; i < op.partitionBy.size(); ++i) {
    const Field* field = fieldOf(input, written.partitionBy[i]);
    place(field);
    if (field == nullptr && !allRows)
      output.fields.push_back(binder.makeField(op.partitionNames[i], op.partitionBy[i]->column));
  }
  for (size_t i = 0; allRows && i < written.orderBy.size(); ++i) place(fieldOf(input, written.orderBy[i].value));
  for (size_t i = 0; i < op.clause.measures.size(); ++i) {
    const ast::Name& name = written.pattern.measures[i].name;
    output.fields.push_back({name.text, name.folded, op.clause.measures[i].id});
  }
  if (!allRows) {
    for (const Field& field : input.fields)
      binder.explainName(field.folded,
                         "ONE ROW PER MATCH gives only the partition keys and the measures; add it to MEASURES");
    return output;
  }
  for (const Field& field : input.fields) place(field.hidden ? nullptr : &field);
  for (const Scope::OpenTable& table : input.openTables) output.openTables.push_back({.scan = table.scan});
  return output;
}

}  // namespace

MatchClause bindRowPattern(Binder& binder, const ast::RowPattern& pattern, const Scope& input, bool inWindow,
                           std::span<plan::SortKey> orderBy, std::vector<Computed>& inputColumns) {
  const PatternNames names(pattern);
  MatchClause clause{.pattern = pattern.compiled, .patternSpan = pattern.pattern.span};
  if (pattern.within) clause.within = bindWithin(binder, *pattern.within, input, orderBy, inputColumns);
  clause.showsTimeouts = pattern.showsTimeouts;
  addSets(clause, pattern, names);
  const ast::AfterMatch& after = pattern.afterMatch;
  clause.afterMatch = {.skip = after.skip, .setName = after.target.text, .span = after.span};
  if (after.target.folded == "ROW" && !names.find(after.target))
    compileError("unknown_variable", "no variable `ROW` in the pattern", after.span,
                 "write SKIP PAST LAST ROW or SKIP TO NEXT ROW");
  if (after.skip == Skip::ToFirst || after.skip == Skip::ToLast) clause.afterMatch.set = names.require(after.target);

  for (const ast::Name& variable : pattern.variables)
    binder.explainName(variable.folded,
                       "it is a pattern variable, which goes before a column, as in A.price or COUNT(A.*)");
  std::map<MatchExprBinder::ValueKey, ColumnId> knownValues;
  const MatchExprBinder::Shared shared{names, clause, inWindow, inputColumns, knownValues};
  MatchExprBinder measures(binder, input, shared, std::nullopt);
  for (const ast::NamedExpr& measure : pattern.measures) {
    const Expr* value = measures.bind(measure.value);
    clause.measures.push_back({binder.addColumn(value->type), value});
    binder.explainName(measure.name.folded, "it is a measure, which only the query around the pattern can read");
  }
  bindDefinitions(binder, pattern, input, shared);
  warnOfShadowedBranches(clause, binder.query().warnings);
  return clause;
}

Bound bindRecognize(Binder& binder, const ast::Recognize& written, Span span) {
  const Bound input = bindSource(binder, *written.input, written.rows == RowsPerMatch::One && !written.keepsFirstRow);
  if (const Pattern* exclusion = written.pattern.pattern.find(Pattern::Op::Exclude);
      exclusion != nullptr && written.rows == RowsPerMatch::AllWithUnmatched) {
    compileError("invalid_pattern", "a pattern cannot exclude rows under WITH UNMATCHED ROWS", exclusion->span);
  }
  plan::Recognize op;
  std::vector<Computed> inputColumns;
  for (size_t i = 0; i < written.partitionBy.size(); ++i) {
    const ast::Expr& key = written.partitionBy[i];
    op.partitionBy.push_back(binder.read(
        binder.columnFor(ExprBinder(binder, input.scope, "PARTITION BY").bind(key), inputColumns), key.span));
    const Field* field = fieldOf(input.scope, key);
    const bool isColumn = key.op == ast::Expr::Op::Column;
    op.partitionNames.push_back(field != nullptr ? field->name
                                                 : (isColumn ? key.path.back().text : written.partitionTexts[i]));
  }
  op.orderBy = ExprBinder(binder, input.scope, "ORDER BY").bindSortKeys(written.orderBy);
  op.clause = bindRowPattern(binder, written.pattern, input.scope, false, op.orderBy, inputColumns);
  op.clause.rowsPerMatch = written.rows;
  const std::vector<std::string> inputNames = outputNames(input.scope);
  for (size_t i = 0; i < inputNames.size(); ++i) op.inputNames.emplace(input.scope.fields[i].id, inputNames[i]);

  plan::Node* rows = binder.project(input.node, std::move(inputColumns));
  if (written.keepsFirstRow) return withFirstRow(binder, written, binder.add(std::move(op), {rows}), input.scope);
  Scope output = outputScope(binder, written, op, input.scope);
  if (output.fields.empty() && output.openTables.empty()) {
    compileError("column_count", "this MATCH_RECOGNIZE has no output columns", span,
                 "add MEASURES, PARTITION BY or ALL ROWS PER MATCH");
  }
  return {binder.add(std::move(op), {rows}), std::move(output)};
}

}  // namespace rowrex
