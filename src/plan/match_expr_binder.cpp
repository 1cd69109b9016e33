// A navigation moves to the columns inside it, as in Trino: `PREV(price * qty)` is `PREV(price) * PREV(qty)`.
#include "plan/match_expr_binder.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "expr/logic.h"

namespace rowrex {
namespace {

using Source = MatchValue::Source;
using Semantics = ast::CallClauses::Semantics;

/// The first part of a ValueKey, which says whose value it is.
constexpr int64_t kOfConditions = 0;
constexpr int64_t kOfMeasures = 1;
constexpr int64_t kOfAggregate = 2;

}  // namespace

PatternFunction patternFunctionNamed(std::string_view name) {
  using enum PatternFunction;
  static constexpr auto kNames =
      std::to_array<std::pair<std::string_view, PatternFunction>>({{"prev", Prev},
                                                                   {"lag", Prev},
                                                                   {"next", Next},
                                                                   {"lead", Next},
                                                                   {"first", First},
                                                                   {"first_value", First},
                                                                   {"last", Last},
                                                                   {"last_value", Last},
                                                                   {"classifier", Classifier},
                                                                   {"match_number", MatchNumber},
                                                                   {"match_timed_out", TimedOut},
                                                                   {"match_sequence_number", RowInMatch},
                                                                   {"match_row_number", RowInMatch}});
  const auto found = std::ranges::find(kNames, name, [](const auto& entry) { return entry.first; });
  return found != kNames.end() ? found->second : None;
}

bool isLogical(const ast::Expr& expr) {
  if (expr.op != ast::Expr::Op::Call || expr.clauses->over) return false;
  const PatternFunction function = patternFunctionNamed(expr.text);
  return function == PatternFunction::First || function == PatternFunction::Last;
}

bool isPatternFunction(std::string_view name) { return patternFunctionNamed(name) != PatternFunction::None; }

PatternNames::PatternNames(const ast::RowPattern& pattern) : variables_(pattern.variables.size()) {
  const auto add = [&](const ast::Name& name) {
    names_.push_back(name.key());
    if (!sets_.emplace(name.key(), names_.size()).second)
      compileError("duplicate_name", concat("`", name.text, "` already names a pattern variable or SUBSET"), name.span);
  };
  for (const ast::Name& variable : pattern.variables) add(variable);
  for (const ast::Subset& subset : pattern.subsets) add(subset.name);
}

std::optional<SetId> PatternNames::find(const ast::Name& name) const {
  const auto found = sets_.find(name.key());
  return found != sets_.end() ? std::optional(found->second) : std::nullopt;
}

SetId PatternNames::require(const ast::Name& name) const {
  if (const auto set = find(name)) return *set;
  compileError("unknown_variable", concat("no variable `", name.text, "` in the pattern"), name.span,
               suggestAmong(name.text, names_, "variables"));
}

VariableId PatternNames::requireVariable(const ast::Name& name) const {
  const SetId set = require(name);
  if (set > variables_)
    compileError("unknown_variable",
                 concat("`", name.text, "` is a SUBSET, and a variable of the pattern is needed here"), name.span);
  return set - 1;
}

const MatchValue& valueWithId(std::span<const MatchValue> values, ColumnId id) {
  return *std::ranges::lower_bound(values, id, {}, &MatchValue::id);  // they are added in order
}

MatchExprBinder::MatchExprBinder(Binder& binder, const Scope& input, Shared shared, std::optional<VariableId> defined)
    : ExprBinder(binder, input, defined ? "DEFINE" : "MEASURES"), shared_(shared), defined_(defined) {}

bool MatchExprBinder::knows(PathView path) const {
  return ExprBinder::knows(path) ||
         (path.size() > 1 && shared_.names.find(path[0]) && ExprBinder::knows(path.subspan(1)));
}

const Expr* MatchExprBinder::bindColumn(PathView path) {
  // Snowflake lets CLASSIFIER and its kin go without parentheses.
  const std::string name = asciiLower(path[0].text);
  if (path.size() == 1 && !path[0].quoted && patternFunctionNamed(name) >= PatternFunction::Classifier &&
      !binder().findColumn(scope(), path)) {
    return bindCall({.op = ast::Expr::Op::Call,
                     .span = path[0].span,
                     .text = name,
                     .clauses = std::make_shared<ast::CallClauses>()});
  }
  std::optional<SetId> set = path.size() > 1 ? shared_.names.find(path[0]) : std::nullopt;
  // A column `user.name` is still itself beside a variable USER.
  if (set && scope().find(path.subspan(1)) == nullptr && scope().find(path) != nullptr) set.reset();
  if (!set && path.size() > 1 && !binder().findColumn(scope(), path) && scope().find(path.subspan(1)) != nullptr)
    shared_.names.require(path[0]);
  const Expr* column = ExprBinder::bindColumn(set ? path.subspan(1) : path);
  if (column->op != Expr::Op::Column) return column;
  const Expr* read = readThrough(set.value_or(kAllVariables), {.source = Source::Cell, .column = column->column},
                                 column->type, spanOf(path));
  if (!enclosing_ || enclosing_->aggregateReads == nullptr) {
    const bool isTestedRow = defined_ && shared_.clause.sets[set.value_or(kAllVariables)][*defined_] != 0;
    cellReads_.push_back({read->column, isTestedRow, enclosing_ && enclosing_->explicitLast,
                          enclosing_ ? enclosing_->call->span : read->span});
  }
  return read;
}

const Expr* MatchExprBinder::readThrough(SetId set, MatchValue value, Type type, Span span) {
  if (enclosing_ && !(followsAggregate_ && set == kAllVariables)) {
    if (enclosing_->set.value_or(set) != set) {
      compileError("invalid_navigation",
                   concat("all columns inside ", asciiUpper(enclosing_->call->text),
                          " must name the same variable, or all name none"),
                   span);
    }
    enclosing_->set = set;
  }
  if (enclosing_ && enclosing_->aggregateReads != nullptr) return intern(std::move(value), type, span);
  if (enclosing_) value.navigation = enclosing_->navigation;
  // The tested row already counts as its variable's last.
  const bool isTestedRow =
      defined_ && value.navigation.startsAtCurrentRow() && shared_.clause.sets[set][*defined_] != 0;
  value.navigation.set = isTestedRow ? kAllVariables : set;
  return intern(std::move(value), type, span);
}

const Expr* MatchExprBinder::intern(MatchValue value, Type type, Span span) {
  std::vector<MatchValue>* values = defined_ ? &shared_.clause.conditionValues : &shared_.clause.measureValues;
  int64_t list = defined_ ? kOfConditions : kOfMeasures;
  if (enclosing_ && enclosing_->aggregateReads != nullptr) {
    values = enclosing_->aggregateReads;
    list = kOfAggregate;
  }
  const Navigation& way = value.navigation;
  const ValueKey key{list,
                     static_cast<int64_t>(value.source),
                     static_cast<int64_t>(value.column),
                     way.set,
                     way.fromFirst ? 1 : 0,
                     way.logicalOffset,
                     way.physicalOffset,
                     way.final ? 1 : 0};
  const auto [known, isNew] = shared_.knownValues.try_emplace(key);
  if (isNew || value.source == Source::Aggregate) {
    known->second = value.id = binder().addColumn(type);
    values->push_back(std::move(value));
  }
  return builder().column(known->second, type, span);
}

const Expr* MatchExprBinder::bindCall(const ast::Expr& call) {
  const PatternFunction function = patternFunctionNamed(call.text);
  if (function == PatternFunction::None) {
    const Registry::Entry* entry = binder().findFunction(call.text);
    return entry != nullptr && entry->isAggregate() ? bindMatchAggregate(call, *entry) : ExprBinder::bindCall(call);
  }
  const auto asWritten = [&](const Expr* value) {
    return value->op == Expr::Op::Column ? builder().column(value->column, value->type, call.span) : value;
  };
  if (isLogical(call)) return asWritten(bindLogical(call, 0));
  if (call.clauses->semantics != Semantics::Unstated) return ExprBinder::bindCall(call);
  refuseAggregateClauses(call);
  if (function == PatternFunction::Prev || function == PatternFunction::Next)
    return asWritten(bindPhysical(call, function == PatternFunction::Prev ? -1 : 1));
  if (function == PatternFunction::Classifier) return bindClassifier(call);
  checkArgumentCount(call, 0, 0);
  if (function == PatternFunction::RowInMatch) {
    if (enclosing_ && enclosing_->aggregateReads == nullptr) refuseNesting(call);
    return rowCount(kAllVariables, false, call.span);
  }
  if (shared_.inWindow)
    compileError("invalid_navigation", concat("a pattern in a window has no ", asciiUpper(call.text)), call.span);
  if (function == PatternFunction::MatchNumber) return intern({.source = Source::MatchNumber}, Kind::Bigint, call.span);
  if (defined_)
    compileError("invalid_navigation", "MATCH_TIMED_OUT cannot stand in DEFINE, where the attempt is not over yet",
                 call.span, "use it in MEASURES");
  if (!shared_.clause.showsTimeouts) return builder().boolean(false, call.span);
  return makeIsNull(builder(), intern({.source = Source::MatchNumber}, Kind::Bigint, call.span), call.span);
}

const Expr* MatchExprBinder::bindClassifier(const ast::Expr& call) {
  checkArgumentCount(call, 0, 1);
  SetId set = kAllVariables;
  for (const ast::Expr& argument : call.arguments) {
    if (argument.op != ast::Expr::Op::Column || argument.path.size() != 1)
      compileError("invalid_call", "CLASSIFIER takes the name of a variable or SUBSET", argument.span);
    set = shared_.names.require(argument.path[0]);
  }
  return readThrough(set, {.source = Source::Classifier}, Kind::Varchar, call.span);
}

const Expr* MatchExprBinder::bindPhysical(const ast::Expr& call, int direction) {
  const bool takesDefault = call.text == "lag" || call.text == "lead";
  checkArgumentCount(call, 1, takesDefault ? 3 : 2);
  refuseNesting(call);
  const int32_t offset = offsetOf(call, 1) * direction;
  const ast::Expr& argument = call.arguments[0];
  if (isLogical(argument) && call.arguments.size() < 3) return bindLogical(argument, offset);
  enclosing_ = {.call = &call, .navigation = {.physicalOffset = offset}};
  const Expr* value = bindNavigated(argument);
  if (call.arguments.size() < 3) {
    enclosing_.reset();
    return value;
  }
  // The default is for a row that does not exist, not for a NULL. A column that is never NULL tells them apart.
  const ColumnId present = binder().columnFor(builder().boolean(true), shared_.inputColumns);
  const Expr* exists = readThrough(enclosing_->set.value_or(kAllVariables), {.source = Source::Cell, .column = present},
                                   Kind::Boolean, call.span);
  enclosing_.reset();
  return makeCase(builder(), {exists}, {value, bind(call.arguments[2])}, call.span);
}

const Expr* MatchExprBinder::bindLogical(const ast::Expr& call, int32_t physicalOffset) {
  checkArgumentCount(call, 1, 2);
  refuseAggregateClauses(call);
  refuseNesting(call);
  const bool fromFirst = patternFunctionNamed(call.text) == PatternFunction::First;
  const auto offset = static_cast<uint32_t>(offsetOf(call, 0));
  enclosing_ = {.call = &call,
                .navigation = {.fromFirst = fromFirst,
                               .logicalOffset = offset,
                               .physicalOffset = physicalOffset,
                               .final = isFinal(call)},
                .explicitLast = !fromFirst && offset == 0 && physicalOffset == 0};
  const Expr* value = bindNavigated(call.arguments[0]);
  enclosing_.reset();
  return value;
}

const Expr* MatchExprBinder::bindNavigated(const ast::Expr& argument) {
  const Expr* value = bind(argument);
  if (enclosing_ && !enclosing_->set) {
    compileError("invalid_navigation",
                 concat(asciiUpper(enclosing_->call->text), " needs a column or CLASSIFIER() to read"), argument.span);
  }
  return value;
}

const Expr* MatchExprBinder::bindMatchAggregate(const ast::Expr& call, const Registry::Entry& entry) {
  refuseNesting(call);
  // Each aggregate has reads of its own.
  shared_.knownValues.erase(shared_.knownValues.lower_bound({kOfAggregate}), shared_.knownValues.end());
  MatchValue value{.source = Source::Aggregate, .navigation = {.final = isFinal(call)}};
  Enclosing& enclosing = enclosing_.emplace(Enclosing{.call = &call, .aggregateReads = &value.aggregateReads});
  if (call.arguments.size() == 1 && call.arguments[0].op == ast::Expr::Op::Star && !call.arguments[0].path.empty()) {
    if (call.arguments[0].path.size() > 1)
      compileError("invalid_call", "only a variable or SUBSET can stand before `.*`", call.span);
    enclosing.set = shared_.names.require(call.arguments[0].path[0]);
  }
  value.aggregate = bindAggregate(call, entry, [&] { followsAggregate_ = true; });
  value.navigation.set = enclosing.set.value_or(kAllVariables);
  followsAggregate_ = false;
  enclosing_.reset();
  if (value.aggregate.name == "count" && value.aggregate.inputs.empty())
    return rowCount(value.navigation.set, value.navigation.final, call.span);
  const Type type = value.aggregate.type;
  return intern(std::move(value), type, call.span);
}

const Expr* MatchExprBinder::rowCount(SetId set, bool final, Span span) {
  return intern({.source = Source::RowCount, .navigation = {.set = set, .final = final}}, Kind::Bigint, span);
}

int32_t MatchExprBinder::offsetOf(const ast::Expr& call, int32_t otherwise) {
  if (call.arguments.size() < 2) return otherwise;
  // No table has as many rows, so all larger offsets mean the same.
  return static_cast<int32_t>(std::min<uint64_t>(
      bindCount(binder(), call.arguments[1], concat("the offset of ", asciiUpper(call.text))), INT32_MAX));
}

bool MatchExprBinder::isFinal(const ast::Expr& call) const {
  const bool final = call.clauses->semantics == Semantics::Final;
  if (final && defined_)
    compileError("invalid_navigation", "FINAL cannot stand in DEFINE, where the match is not complete yet", call.span,
                 "remove FINAL");
  return final;
}

void MatchExprBinder::refuseNesting(const ast::Expr& call) const {
  if (!enclosing_) return;
  const bool inAggregate = enclosing_->aggregateReads != nullptr;
  compileError("invalid_navigation",
               concat(asciiUpper(call.text), " cannot stand inside ", asciiUpper(enclosing_->call->text)), call.span,
               inAggregate ? "compute the inner value in a subquery, with a window function such as LAG or ROW_NUMBER"
                           : "only FIRST and LAST nest, directly inside PREV or NEXT, as in PREV(FIRST(A.price))");
}

}  // namespace rowrex
