// Hamelin's MATCH: a MATCH_RECOGNIZE over the rows of its datasets, with AFTER MATCH SKIP TO NEXT ROW.
#include <algorithm>
#include <set>

#include "core/text.h"
#include "syntax/hamelin/builder.h"
#include "syntax/pattern_nodes.h"

namespace rowrex::hamelin {

struct Builder::Variables {
  /// Quoted, so that they keep their case, and none is taken for the start of a field's name.
  std::vector<ast::Name> names;
  std::vector<Dataset> datasets;
  /// By a variable's name in upper case: its number, and its dataset's name.
  std::map<std::string, std::pair<VariableId, std::string>> known;
};

namespace {

/// What each variable's rows are, and the fields that they have as that variable.
struct Roles {
  Roles(const std::vector<Dataset>& datasets, const std::vector<ast::Name>& variables, Lowering& lowering)
      : variables(variables) {
    std::vector<std::vector<Alternative>> ofVariable(variables.size());
    for (const Dataset& each : datasets)
      ofVariable[each.variable].push_back(ofRow.emplace_back(shared(each.rows.condition(lowering)), &each.rows.fields));
    for (const std::vector<Alternative>& alternatives : ofVariable) {
      std::vector<ast::Expr> any;
      for (const Alternative& each : alternatives) any.push_back(lowering.copy(*each.condition));
      conditions.push_back(joinedBy("or", std::move(any)));
      fields.push_back(merged(alternatives, lowering));
    }
  }

  /// For a row whose variable is known, as the value of `label`.
  std::vector<Alternative> labelled(const ast::Expr& label) const {
    std::vector<Alternative> result;
    for (size_t i = 0; i < variables.size(); ++i) {
      const ast::Name& name = variables[i];
      result.push_back({shared(operation("=", listOf(label, text(name.text, name.span)), name.span)), &fields[i]});
    }
    return result;
  }

  std::optional<size_t> variableNamed(const ast::Name& name) const {
    const auto found = std::ranges::find(variables, name.folded, &ast::Name::folded);
    return found != variables.end() ? std::optional<size_t>(found - variables.begin()) : std::nullopt;
  }

  const std::vector<ast::Name>& variables;
  /// For a row before it is matched.
  std::vector<Alternative> ofRow;
  std::vector<ast::Expr> conditions;
  std::vector<Fields> fields;
};

/// Writes an AGG value as a measure.
class MeasureWriter {
 public:
  MeasureWriter(const Roles& roles, Span span, Lowering& lowering)
      : roles_(roles), labelled_(roles.labelled(call("classifier", {}, span))), lowering_(lowering) {}

  ast::Expr measure(ast::Expr value) const {
    rewrite(value, [&](ast::Expr& part) { countVariable(part); });
    rewrite(value, [&](ast::Expr& part) {
      if (part.op == Op::Column) return substitute(part, field(part));
      const bool isEnd = part.op == Op::Call && (part.text == "first" || part.text == "last");
      if (isEnd && part.arguments.size() == 1 && !readsRow(part.arguments[0])) part = ast::Expr(part.arguments[0]);
    });
    return value;
  }

 private:
  static bool readsRow(const ast::Expr& expr) {
    return expr.op == Op::Column || (expr.op == Op::Call && expr.text == "classifier") ||
           std::ranges::any_of(expr.arguments, readsRow);
  }

  ast::Name variableAt(size_t index, Span span) const {
    ast::Name name = roles_.variables[index];
    name.span = span;
    return name;
  }

  void countVariable(ast::Expr& part) const {
    if (part.op != Op::Call || part.text != "count" || part.arguments.size() != 1) return;
    ast::Expr& argument = part.arguments[0];
    const auto variable = argument.op == Op::Column ? roles_.variableNamed(oneName(argument.path)) : std::nullopt;
    if (variable) argument = {.op = Op::Star, .span = argument.span, .path = {variableAt(*variable, argument.span)}};
  }

  /// `failed.ip` is the `ip` of the rows of `failed`, unless the rows have a field of that whole name.
  ast::Expr field(const ast::Expr& reference) const {
    const PathView path = reference.path;
    auto whole = findAmong(labelled_, path, lowering_);
    const bool isNamed = std::ranges::any_of(roles_.fields, [&](const Fields& each) { return each.overrides(path); });
    const auto variable = path.size() > 1 && !isNamed ? roles_.variableNamed(path[0]) : std::nullopt;
    auto own = variable ? roles_.fields[*variable].find(path.subspan(1), lowering_) : std::nullopt;
    if (!whole && !own) refuseUnknownField(path, labelled_);
    if (!own || !variable) return std::move(*whole);  // NOLINT(bugprone-unchecked-optional-access): see above
    ast::Expr value = ofVariable(std::move(*own), variableAt(*variable, path[0].span));
    return whole && whole->op == Op::Column ? columnOr(column({oneName(whole->path)}), std::move(value))
                                            : std::move(value);
  }

  static ast::Expr ofVariable(ast::Expr value, const ast::Name& variable) {
    const Span span = value.span;
    rewrite(value, [&](ast::Expr& part) {
      if (part.op != Op::Column) return;
      part.path.insert(part.path.begin(), variable);
      part.path[0].span = part.path[1].span;
    });
    if (readsColumn(value)) return value;
    ast::Expr isAbsent = operation("is null", listOf(call("classifier", listOf(column({variable})), span)), span);
    return choice(listOf(negatedIf(true, std::move(isAbsent)), std::move(value)), span);
  }

  const Roles& roles_;
  std::vector<Alternative> labelled_;
  Lowering& lowering_;
};

/// The time that WITHIN measures as a column of the input, unless it is the first sort key.
std::optional<ast::Name> timeColumnOf(SharedRows& input, const ast::Expr& firstKey, Lowering& lowering) {
  if (!input.time || sameTree(*input.time, firstKey)) return std::nullopt;
  const ast::Expr& time = *input.time;
  if (time.op == Op::Column && (time.arguments.empty() || sameTree(time.arguments[0], firstKey)))
    return oneName(time.path);
  ast::Name name = lowering.helper(time.span);
  input.rows.helpers.push_back({name, shared(guarded(time, input.rows.condition(lowering), lowering))});
  return name;
}

/// The first parts of the names of all columns that the fields read, in upper case.
std::set<std::string> columnsReadBy(const Fields& fields, Lowering& lowering) {
  std::set<std::string> names;
  for (const Fields::Entry* entry : fields.entries()) {
    ast::Expr value = entry->value ? lowering.copy(*entry->value) : ast::Expr();
    rewrite(value, [&](const ast::Expr& part) {
      if (part.op == Op::Column) names.insert(part.path[0].folded.substr(0, part.path[0].folded.find('.')));
    });
  }
  return names;
}

/// A measure hides any column of its name, so it gets its own name only if no field needs such a column.
void addMeasures(std::vector<ast::NamedExpr> values, ast::RowPattern& pattern, Rows& output, Lowering& lowering) {
  const std::set<std::string> needed = columnsReadBy(output.fields, lowering);
  const auto entries = output.fields.entries();
  const bool passesAll = output.fields.isOpen() && entries[0]->value->op == Op::Star;
  std::set<std::string> used;
  for (ast::NamedExpr& each : values) {
    const ast::Name& name = each.name;
    const bool isFree =
        !needed.contains(name.folded.substr(0, name.folded.find('.'))) && used.insert(name.folded).second;
    ast::Name exact = isFree ? name : lowering.helper(name.span);
    pattern.measures.push_back({exact, std::move(each.value)});
    exact.quoted = true;
    output.hidesHelpers = output.hidesHelpers || !isFree;
    if (!isFree || !passesAll || entries.size() > 1) output.fields.set(name, shared(column({exact})));
  }
}

}  // namespace

Pattern Builder::variable(Parser::ElementContext* context, Variables& variables) {
  const ast::Name dataset = oneName(path(context->table()));
  ast::Name written = context->alias != nullptr ? name(context->alias) : dataset;
  written.quoted = true;
  const auto [entry, isNew] = variables.known.try_emplace(written.folded, variables.names.size(), dataset.folded);
  const auto& [id, itsDataset] = entry->second;
  if (itsDataset != dataset.folded)
    compileError("duplicate_name", concat("`", written.text, "` already names another part of the pattern"),
                 written.span);
  if (isNew) {
    variables.names.push_back(std::move(written));
    checkVariableCount(variables.names.size(), dataset.span);
    variables.datasets.push_back({id, table(context->table())});
  }
  return {.op = Pattern::Op::Variable, .variable = id, .span = dataset.span};
}

Pattern Builder::sequence(const std::vector<Parser::ElementContext*>& elements, Variables& variables) {
  Pattern all{.op = Pattern::Op::Sequence, .span = spanOf(elements.front()).through(spanOf(elements.back()))};
  for (auto* each : elements) {
    Pattern part = each->table() != nullptr ? variable(each, variables) : sequence(each->element(), variables);
    auto* quantifier = each->quantifier();
    all.children.push_back(quantifier == nullptr
                               ? std::move(part)
                               : repeated(std::move(part),
                                          {quantifier, quantifier->exactly, quantifier->atLeast, quantifier->atMost},
                                          spanOf(each)));
  }
  return all.children.size() == 1 ? std::move(all.children[0]) : std::move(all);
}

Rows Builder::match(Parser::MatchingContext* context) {
  const Span span = spanOf(*context->getStart());
  Variables variables;
  ast::Recognize clause{.keepsFirstRow = true};
  ast::RowPattern& pattern = clause.pattern;
  pattern.afterMatch.skip = Skip::ToNextRow;
  pattern.pattern = sequence(context->element(), variables);
  pattern.variables = variables.names;
  compilePattern(pattern, patternBytes_);

  auto* by = context->by() != nullptr ? context->by()->assignments() : nullptr;
  std::vector<Assignment> named = assignments({by, context->values}, true);
  const std::span<Assignment> byKeys = std::span(named).first(by != nullptr ? by->assignment().size() : 0);
  clause.orderBy =
      context->sort() != nullptr ? sortKeys(context->sort()) : std::vector<ast::SortKey>{{column({timeName(span)})}};
  MatchKeys keys;
  for (const Assignment& key : byKeys) keys.partition.push_back(key.value);
  for (const ast::SortKey& key : clause.orderBy) keys.order.push_back(key.value);
  const bool sortsByTime = keys.order[0].op == Op::Column && oneName(keys.order[0].path).text == timeColumn_;
  if (context->within() != nullptr && !sortsByTime) keys.time = timeName(spanOf(context->within()));

  SharedRows input = shareRows(std::move(variables.datasets), keys, span, lowering_);
  const Roles roles(input.datasets, variables.names, lowering_);
  for (size_t i = 0; i < variables.names.size(); ++i) {
    // The input has only rows of some dataset, so a lone variable takes them all.
    if (variables.names.size() > 1 && !sameTree(roles.conditions[i], joinedBy("and", {})))
      pattern.definitions.push_back({variables.names[i], roles.conditions[i]});
  }
  for (ast::SortKey& key : clause.orderBy) key.value = asKey(resolved(std::move(key.value), roles.ofRow, lowering_));
  for (ast::Expr& key : input.tieBreakers) clause.orderBy.push_back({std::move(key)});
  if (auto* within = context->within())
    pattern.within = {expression(within->expression()), timeColumnOf(input, clause.orderBy[0].value, lowering_)};

  const ast::Name label = lowering_.helper(span);
  Rows output{.fields = merged(roles.labelled(column({label})), lowering_)};
  if (std::ranges::count(roles.fields, roles.fields[0]) < std::ssize(roles.fields))
    pattern.measures.push_back({label, call("first", listOf(call("classifier", {}, span)), span)});
  if (pattern.pattern.canBeEmpty()) {
    // An empty match has no starting row.
    pattern.measures.push_back(
        {lowering_.helper(span), call("count", listOf(ast::Expr{.op = Op::Star, .span = span}), span)});
    output.keepWhere(operation(
        ">", listOf(column({pattern.measures.back().name}), ast::Expr{.op = Op::Number, .span = span, .text = "0"}),
        pattern.pattern.span));
  }
  output.hidesHelpers = !pattern.measures.empty() || input.rows.hidesHelpers || !input.rows.helpers.empty();
  for (const Assignment& key : byKeys) {
    clause.partitionBy.push_back(resolved(key.value, roles.ofRow, lowering_));
    clause.partitionTexts.push_back(key.name.text);
    const bool isField = key.value.op == Op::Column && oneName(key.value.path).text == key.name.text;
    if (!isField) output.fields.set(key.name, shared(lowering_.copy(clause.partitionBy.back())));
  }
  const MeasureWriter writer(roles, span, lowering_);
  std::vector<ast::NamedExpr> values;
  for (Assignment& each : std::span(named).subspan(byKeys.size()))
    values.push_back({each.name, writer.measure(std::move(each.value))});
  addMeasures(std::move(values), pattern, output, lowering_);

  clause.input = subquery(input.rows.unprojected(span, lowering_), lowering_);
  output.origin = Rows::of(lowering_.source(std::move(clause), span)).origin;
  return output;
}

}  // namespace rowrex::hamelin
