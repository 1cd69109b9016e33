// Hamelin's definitions, pipelines and commands.
#include <algorithm>
#include <ranges>
#include <set>

#include "core/text.h"
#include "syntax/hamelin/builder.h"

namespace rowrex::hamelin {
namespace {

using Parser = Builder::Parser;

/// The field in `timestamp@1h`, or null.
Parser::PathContext* truncatedField(Parser::ExpressionContext* context) {
  auto* operand = context->conjunction(0)->negation(0)->sum()->product(0)->operand(0);
  const bool isAll = operand->getStart() == context->getStart() && operand->getStop() == context->getStop();
  return isAll && operand->signs.empty() && operand->truncation != nullptr ? operand->primary()->path() : nullptr;
}

/// A name that an earlier assignment of the same command has given, and that the input lacks, means that value.
ast::Expr resolvedBeside(ast::Expr expr, const Fields& input, const Fields& earlier, Lowering& lowering) {
  rewrite(expr, [&](ast::Expr& part) {
    if (part.op != Op::Column) return;
    auto value = input.find(part.path, lowering);
    auto beside = input.overrides(part.path) && value ? std::nullopt : earlier.find(part.path, lowering);
    if (value && beside && value->op == Op::Column && !sameTree(*value, *beside))
      value = columnOr(std::move(*value), std::move(*beside));
    const Alternative only{.fields = &input};
    if (!value && !beside) refuseUnknownField(part.path, {&only, 1});
    substitute(part, std::move(value ? *value : *beside));
  });
  return expr;
}

/// What a field is, if it may also be one with fields under it. Null if those are all that it has.
Shared wholeField(const ast::Expr& field, Rows& rows, Lowering& lowering) {
  auto value = rows.fields.find(field.path, lowering);
  if (value) tolerateAbsence(*value, IfAbsent::Null);
  return value ? shared(std::move(*value)) : nullptr;
}

/// A group's rows keep their order, so FIRST and LAST are the ends of their list.
void spellOutEnds(ast::Expr& value, const std::vector<ast::SortKey>& order, Lowering& lowering) {
  rewrite(value, [&](ast::Expr& part) {
    if (part.op != Op::Call || (part.text != "first" && part.text != "last")) return;
    const Span span = part.span;
    if (part.arguments.size() != 1) compileError("invalid_call", concat("`", part.text, "` takes 1 argument"), span);
    ast::CallClauses clauses;
    for (const ast::SortKey& key : order) clauses.orderBy.push_back({lowering.copy(key.value), key.order});
    ast::Expr all = call("array_agg", std::move(part.arguments), span);
    all.clauses = std::make_shared<const ast::CallClauses>(std::move(clauses));
    ast::Expr place{.op = Op::Number, .span = span, .text = part.text == "first" ? "1" : "-1"};
    part = call("element_at", listOf(std::move(all), std::move(place)), span);
  });
}

}  // namespace

std::shared_ptr<const ast::Query> Builder::statement(Parser::StatementContext* context) {
  const auto definitions = context->definition();
  for (auto* definition : definitions) {
    const ast::Name defined = name(definition->tableName());
    Rows rows = pipeline(definition->pipeline(), definition->pipeline()->command());
    if (!definitions_.emplace(defined.folded, std::move(rows)).second)
      compileError("duplicate_name", concat("`", defined.text, "` is defined twice"), defined.span);
  }
  auto* main = context->pipeline();
  if (!definitions.empty() && definitions.back()->end == nullptr && main->projection() != nullptr) {
    compileError("syntax_error", concat("unexpected `", main->getStart()->getText(), "`"), spanOf(*main->getStart()),
                 "add `|` or `;` before it");
  }
  std::vector<Parser::CommandContext*> commands = main->command();
  auto* limit = commands.empty() ? nullptr : commands.back()->limit();
  if (limit != nullptr) commands.pop_back();
  ast::Query query = pipeline(main, commands).query(spanOf(main), lowering_);
  if (limit != nullptr) query.limit = expression(limit->expression());
  return std::make_shared<const ast::Query>(std::move(query));
}

Rows Builder::pipeline(Parser::PipelineContext* context, std::span<Parser::CommandContext* const> commands) {
  Rows rows{.origin = std::make_shared<const Origin>()};
  if (auto* from = context->from()) {
    std::vector<Rows> parts;
    for (auto* each : from->table()) parts.push_back(table(each));
    rows = Rows::unionOf(std::move(parts), spanOf(from), lowering_);
  } else if (context->matching() != nullptr) {
    rows = match(context->matching());
  } else {
    project(context->projection(), rows);
    const Span span = spanOf(context->projection());
    rows = Rows::of(subquery(rows.query(span, lowering_), lowering_));
  }
  for (auto* each : commands) command(each, rows);
  return rows;
}

Rows Builder::table(Parser::TableContext* context) {
  const ast::Path written = path(context);
  const ast::Name whole = oneName(written);
  if (const auto defined = definitions_.find(whole.folded); defined != definitions_.end())
    return defined->second.copy(whole.span, lowering_);
  const auto [known, isNew] = tables_.try_emplace(whole.text);
  if (isNew) known->second = Rows::of(lowering_.source(written, whole.span), whole.folded);
  return known->second;
}

void Builder::command(Parser::CommandContext* context, Rows& rows) {
  if (auto* where = context->where()) {
    rows.keepWhere(rows.resolve(expression(where->expression()), lowering_));
  } else if (context->projection() != nullptr) {
    project(context->projection(), rows);
  } else if (context->drop() != nullptr) {
    drop(context->drop(), rows);
  } else if (context->aggregation() != nullptr) {
    rows = aggregate(context->aggregation(), rows);
  } else if (context->within() != nullptr) {
    keepRecent(context->within(), rows);
  } else if (context->sort() != nullptr) {
    // Ties keep the order of any SORT before.
    std::vector<ast::SortKey> keys = sortKeys(context->sort());
    for (ast::SortKey& key : std::views::reverse(keys))
      rows.order.emplace_back(shared(asKey(rows.resolve(std::move(key.value), lowering_))), key.order);
  } else {
    ast::Query query = rows.unprojected(spanOf(context), lowering_);
    query.limit = expression(context->limit()->expression());
    rows = {.origin = Rows::of(subquery(std::move(query), lowering_)).origin,
            .hidesHelpers = rows.hidesHelpers || !rows.helpers.empty(),
            .order = std::move(rows.order),
            .fields = std::move(rows.fields)};
  }
}

void Builder::project(Parser::ProjectionContext* context, Rows& rows) {
  const bool selects = context->SELECT() != nullptr;
  std::vector<Assignment> written;
  if (selects) written = assignments({context->assignments()}, false);
  for (auto* each : selects ? std::vector<Parser::AssignmentContext*>() : context->assignments()->assignment()) {
    if (each->path() == nullptr)
      compileError("syntax_error", "this value has no name", spanOf(each), "put a name and `=` before it");
    written.push_back(assignment(each));
  }
  Fields assigned;
  for (Assignment& each : written) {
    const std::optional<ast::Name> field =
        each.value.op == Op::Column ? std::optional(oneName(each.value.path)) : std::nullopt;
    const bool hasParts = field && rows.fields.hasValuesUnder(*field);
    Shared value =
        hasParts ? wholeField(each.value, rows, lowering_)
                 : rows.remember(resolvedBeside(std::move(each.value), rows.fields, assigned, lowering_), lowering_);
    if (selects)
      assigned.add(each.name, std::move(value));
    else
      assigned.set(each.name, std::move(value));
    if (field) assigned.copyUnder(each.name, rows.fields, *field, lowering_);
  }
  if (selects) {
    rows.fields = std::move(assigned);
    return;
  }
  for (const Fields::Entry* entry : assigned.entries()) {
    if (rows.fields.isOpen() && !rows.fields.overrides({&entry->name, 1})) rows.replaced.push_back(entry->name);
    rows.fields.set(entry->name, entry->value);
  }
}

void Builder::drop(Parser::DropContext* context, Rows& rows) {
  for (auto* each : context->path()) {
    const ast::Path field = path(each);
    const ast::Name whole = oneName(field);
    if (!rows.fields.hasValuesUnder(whole)) rows.checked.push_back(shared(rows.resolve(column(field), lowering_)));
    if (!rows.fields.overrides(field)) rows.replaced.push_back(whole);
    rows.fields.set(whole, nullptr);
  }
}

Rows Builder::aggregate(Parser::AggregationContext* context, const Rows& rows) {
  const Span span = spanOf(context);
  auto* by = context->by() != nullptr ? context->by()->assignments() : nullptr;
  const size_t keys = by != nullptr ? by->assignment().size() : 0;
  ast::Query input = rows.unprojected(span, lowering_);
  ast::Select select;
  Fields fields;
  for (Assignment& each : assignments({by, context->values}, false)) {
    ast::Expr value = rows.resolve(std::move(each.value), lowering_);
    if (select.items.size() < keys) {
      value = asKey(std::move(value));
      select.groupBy.push_back(lowering_.copy(value));
    }
    spellOutEnds(value, input.orderBy, lowering_);
    ast::Name exact = each.name;
    exact.quoted = true;
    fields.add(each.name, shared(column({exact})));
    select.items.push_back({std::move(value), std::move(each.name)});
  }
  // There is one row even if nothing is aggregated.
  if (keys == 0) select.having = joinedBy("and", {});
  select.from = subquery(std::move(input), lowering_);
  Rows result = Rows::of(subquery(queryOf(std::move(select), span), lowering_));
  result.fields = std::move(fields);
  return result;
}

void Builder::keepRecent(Parser::WithinContext* context, Rows& rows) {
  const Span span = spanOf(context);
  const ast::Expr now = call("now", {}, span);
  const ast::Expr then = operation("+", listOf(now, expression(context->expression())), span);
  ast::Expr between = operation("between",
                                listOf(column({timeName(span)}), call("least", listOf(now, then), span),
                                       call("greatest", listOf(now, then), span)),
                                span);
  rows.keepWhere(rows.resolve(std::move(between), lowering_));
}

Builder::Assignment Builder::assignment(Parser::AssignmentContext* context) {
  ast::Expr value = expression(context->expression());
  if (context->path() != nullptr) return {oneName(path(context->path())), std::move(value)};
  ast::Name written =
      value.op == Op::Column ? oneName(value.path) : lowering_.name(sourceText(context), true, spanOf(context));
  return {std::move(written), std::move(value)};
}

std::vector<Builder::Assignment> Builder::assignments(std::initializer_list<Parser::AssignmentsContext*> lists,
                                                      bool keepsFields) {
  std::vector<Parser::AssignmentContext*> contexts;
  for (auto* list : lists) {
    if (list != nullptr) std::ranges::copy(list->assignment(), std::back_inserter(contexts));
  }
  std::vector<Assignment> result;
  std::set<std::string> taken;
  for (auto* each : contexts) taken.insert(result.emplace_back(assignment(each)).name.text);
  std::map<std::string, size_t> uses;
  for (size_t i = 0; i < result.size(); ++i) {
    ast::Name& given = result[i].name;
    auto* field = keepsFields || contexts[i]->path() != nullptr ? nullptr : truncatedField(contexts[i]->expression());
    if (field != nullptr && taken.insert(oneName(path(field)).text).second) given = oneName(path(field));
    size_t& suffix = uses[given.text];
    if (suffix++ == 0) continue;
    for (--suffix; !taken.insert(concat(given.text, "_", suffix)).second;) ++suffix;
    given = lowering_.name(concat(given.text, "_", suffix), given.quoted, given.span);
  }
  return result;
}

std::vector<ast::SortKey> Builder::sortKeys(Parser::SortContext* context) {
  std::vector<ast::SortKey> keys;
  for (auto* key : context->sortKey()) {
    keys.push_back({expression(key->expression()), {.descending = key->DESC() != nullptr}});
    if (keys.back().value.op == Op::Number)
      unsupported("a column's number in SORT", spanOf(key), "write the column's name");
  }
  return keys;
}

}  // namespace rowrex::hamelin
