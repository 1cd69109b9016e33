// Queries, their sources and their windows.
#include <algorithm>

#include "core/limits.h"
#include "core/text.h"
#include "syntax/tree_builder.h"

namespace rowrex {
namespace {

using Sql = TreeBuilder::Sql;

/// In `a ASOF JOIN b`, the first word would otherwise pass for an alias of `a`, and the join for an inner one.
void checkJoinKind(Sql::SourceContext* left, Sql::JoinContext* join) {
  if (join->NATURAL() != nullptr) unsupported("NATURAL JOIN", spanOf(join), "name the columns with USING");
  auto* alias = left->recognized().empty() ? left->tableAlias() : left->recognized().back()->tableAlias();
  if (alias == nullptr || alias->AS() != nullptr) return;
  // Before LEFT or the like, only ASOF is more likely a kind of join than an alias.
  if (join->getStart()->getType() != Sql::JOIN && !equalsIgnoringAsciiCase(alias->getText(), "ASOF")) return;
  for (const char* kind : {"OUTER", "ASOF", "SEMI", "ANTI", "POSITIONAL"}) {
    if (equalsIgnoringAsciiCase(alias->getText(), kind))
      unsupported(concat(kind, " JOIN"), spanOf(alias), "a join is INNER, LEFT, RIGHT, FULL or CROSS");
  }
}

}  // namespace

std::shared_ptr<const ast::Query> TreeBuilder::query(Sql::QueryContext* context) {
  ast::Query result{.orderBy = orderBy(context->orderBy()), .span = spanOf(context)};
  if (auto* with = context->with()) {
    if (with->RECURSIVE() != nullptr) unsupported("WITH RECURSIVE", spanOf(*with->RECURSIVE()->getSymbol()));
    for (auto* named : with->namedQuery()) {
      result.with.push_back({{name(named->name()), names(named->nameList())}, query(named->query())});
    }
  }
  for (auto* term : context->queryTerm()) result.terms.push_back(queryTerm(term));
  size_t next = 1;
  for (auto* op : context->setOperator()) {
    if (op->UNION() == nullptr)
      unsupported(asciiUpper(op->getStart()->getText()), spanOf(op), "use IN, NOT IN or a join");
    result.terms[next++].distinct = op->ALL() == nullptr;
  }
  for (auto* each : context->paging()) paging(each, result);
  return std::make_shared<const ast::Query>(std::move(result));
}

void TreeBuilder::paging(Sql::PagingContext* context, ast::Query& query) {
  const bool isOffset = context->OFFSET() != nullptr;
  std::optional<ast::Expr>& target = isOffset ? query.offset : query.limit;
  if (target)
    compileError("syntax_error", concat("the query has a second ", isOffset ? "OFFSET" : "LIMIT"), spanOf(context));
  if (context->amount() != nullptr) {
    target = literal(*context->amount()->getStart());
  } else if (context->FETCH() != nullptr) {
    target = {.op = ast::Expr::Op::Number, .span = spanOf(context), .text = "1"};
  }
}

ast::QueryTerm TreeBuilder::queryTerm(Sql::QueryTermContext* context) {
  const Span span = spanOf(context);
  if (context->select() != nullptr) return {.what = select(context->select()), .span = span};
  if (context->query() != nullptr) return {.what = query(context->query()), .span = span};
  if (context->values() != nullptr) return {.what = values(context->values()), .span = span};
  return {.what = ast::Select{.items = {{{.op = ast::Expr::Op::Star, .span = span}}},
                              .from = makeSource({.what = path(context->path()), .span = span})},
          .span = span};
}

ast::Values TreeBuilder::values(Sql::ValuesContext* context) {
  ast::Values result;
  for (auto* row : context->expression()) result.rows.push_back(fieldsOf(expression(row)));
  return result;
}

ast::Select TreeBuilder::select(Sql::SelectContext* context) {
  ast::Select result{.distinct = context->DISTINCT() != nullptr};
  for (auto* item : context->selectItem()) {
    result.items.push_back({item->star() != nullptr ? star(item->star()) : expression(item->expression())});
    if (item->alias != nullptr || item->bareAlias != nullptr) result.items.back().alias = name(*item->getStop());
  }
  for (auto* each : context->joined()) {
    const ast::SourcePtr next = joined(each);
    result.from =
        result.from ? makeSource({.what = ast::Join{.left = result.from, .right = next}, .span = next->span}) : next;
  }
  result.where = optionalExpression(context->where);
  for (auto* key : context->groupKeys) std::ranges::move(fieldsOf(expression(key)), std::back_inserter(result.groupBy));
  result.having = optionalExpression(context->having);
  for (auto* named : context->namedWindow()) result.windows.push_back({name(named->name()), window(named->window())});
  result.qualify = optionalExpression(context->qualify);
  return result;
}

ast::SourcePtr TreeBuilder::makeSource(ast::Source source) {
  // A chain of joins is a deep tree, though the text does not nest.
  if (++sources_ > kMaxSources) refuseLargePlan(source.span);
  return std::make_shared<const ast::Source>(std::move(source));
}

ast::SourcePtr TreeBuilder::joined(Sql::JoinedContext* context) {
  auto* left = context->source();
  ast::SourcePtr result = source(left);
  for (auto* join : context->join()) {
    const Span span = spanOf(join);
    checkJoinKind(std::exchange(left, join->source()), join);
    const bool hasCondition = join->ON() != nullptr || join->USING() != nullptr;
    if (hasCondition == (join->CROSS() != nullptr)) {
      compileError("syntax_error", hasCondition ? "a CROSS JOIN takes no condition" : "this join needs ON or USING",
                   span);
    }
    const bool full = join->FULL() != nullptr;
    result = makeSource(
        {.what = ast::Join{full || join->LEFT() != nullptr, full || join->RIGHT() != nullptr, result,
                           source(join->source()), optionalExpression(join->expression()), names(join->nameList())},
         .span = span});
  }
  return result;
}

ast::SourcePtr TreeBuilder::source(Sql::SourceContext* context) {
  ast::Source first{.span = spanOf(context)};
  if (context->path() != nullptr) {
    first.what = path(context->path());
    first.span = spanOf(context->path());
  } else if (context->query() != nullptr) {
    first.what = query(context->query());
  } else if (context->values() != nullptr) {
    ast::Query rows{.span = first.span};
    rows.terms.push_back({.what = values(context->values()), .span = first.span});
    first.what = std::make_shared<const ast::Query>(std::move(rows));
  } else {
    first = *joined(context->joined());
  }
  if (context->tableAlias() != nullptr) first.alias = alias(context->tableAlias());
  ast::SourcePtr result = makeSource(std::move(first));
  for (auto* clause : context->recognized()) {
    result = makeSource({recognize(clause, result), alias(clause->tableAlias()), spanOf(*clause->getStart())});
  }
  return result;
}

std::optional<ast::Alias> TreeBuilder::alias(Sql::TableAliasContext* context) {
  if (context == nullptr) return std::nullopt;
  return ast::Alias{name(context->name()), names(context->nameList())};
}

std::vector<ast::Expr> TreeBuilder::partitionBy(Sql::PartitionByContext* context) {
  return context != nullptr ? expressions(context->expression()) : std::vector<ast::Expr>();
}

std::vector<ast::SortKey> TreeBuilder::orderBy(Sql::OrderByContext* context) {
  std::vector<ast::SortKey> keys;
  if (context == nullptr) return keys;
  for (auto* key : context->sortKey()) {
    keys.push_back({expression(key->expression()), {key->DESC() != nullptr, key->FIRST() != nullptr}});
  }
  return keys;
}

ast::Window TreeBuilder::window(Sql::WindowContext* context) {
  ast::Window result{.partitionBy = partitionBy(context->partitionBy()),
                     .orderBy = orderBy(context->orderBy()),
                     .span = spanOf(context)};
  if (context->name() != nullptr) result.base = name(context->name());
  if (context->frame() != nullptr) result.frame = frame(context->frame());
  if (context->rowPattern() != nullptr) {
    result.pattern = rowPattern(context->rowPattern(), context->measures());
  } else if (context->measures() != nullptr) {
    compileError("invalid_window", "a window with MEASURES needs a PATTERN", spanOf(context->measures()));
  }
  return result;
}

ast::Window TreeBuilder::over(Sql::OverContext* context) {
  if (context->window() != nullptr) return window(context->window());
  return {.base = name(context->name()), .span = spanOf(context->name())};
}

ast::Frame TreeBuilder::frame(Sql::FrameContext* context) {
  using At = ast::FrameBound::At;
  const auto bounds = context->frameBound();
  ast::Frame result{.isRange = context->RANGE() != nullptr, .begin = frameBound(bounds[0]), .span = spanOf(context)};
  if (bounds.size() > 1) result.end = frameBound(bounds[1]);
  if (context->GROUPS() != nullptr) unsupported("a GROUPS frame", result.span, "use a ROWS frame");
  if (result.isRange && (result.begin.offset || result.end.offset))
    unsupported("a RANGE frame with an offset", result.span, "use a ROWS frame");
  if (result.begin.at > result.end.at || result.begin.at == At::PartitionEnd || result.end.at == At::PartitionStart) {
    compileError("invalid_window", "this frame ends before it begins", result.span);
  }
  return result;
}

ast::FrameBound TreeBuilder::frameBound(Sql::FrameBoundContext* context) {
  using At = ast::FrameBound::At;
  const bool preceding = context->PRECEDING() != nullptr;
  if (context->CURRENT() != nullptr) return {At::CurrentRow};
  if (context->UNBOUNDED() != nullptr) return {preceding ? At::PartitionStart : At::PartitionEnd};
  return {preceding ? At::Preceding : At::Following, expression(context->expression())};
}

}  // namespace rowrex
