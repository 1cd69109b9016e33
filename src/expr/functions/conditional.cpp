// Functions that choose among their arguments.
#include "expr/functions/support.h"
#include "expr/kernel.h"
#include "expr/logic.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

const Expr* ifThenElse(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCase(builder, {arguments[0]}, {arguments[1], arguments.size() > 2 ? arguments[2] : builder.null()}, span);
}

const Expr* nullIf(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCase(builder, {makeComparison(builder, "=", arguments[0], arguments[1], span)},
                  {builder.null(), arguments[0]}, span);
}

const Expr* ifNotNull(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCase(builder, {makeIsNull(builder, arguments[0], span)}, {arguments[2], arguments[1]}, span);
}

const Expr* decode(ExprBuilder& builder, Exprs arguments, Span span) {
  Exprs conditions;
  Exprs results;
  for (size_t i = 1; i + 1 < arguments.size(); i += 2) {
    conditions.push_back(makeNot(builder, makeIsDistinct(builder, arguments[0], arguments[i], span), span));
    results.push_back(arguments[i + 1]);
  }
  results.push_back(arguments.size() % 2 == 0 ? arguments.back() : builder.null());
  return makeCase(builder, conditions, std::move(results), span);
}

const Expr* zeroIfNull(ExprBuilder& builder, Exprs arguments, Span span) {
  return makeCoalesce(builder, {arguments[0], builder.integer(0)}, span);
}

const Expr* nullIfZero(ExprBuilder& builder, Exprs arguments, Span span) {
  return nullIf(builder, {arguments[0], builder.integer(0)}, span);
}

const Expr* typeOf(ExprBuilder& builder, Exprs arguments, Span span) {
  return builder.text(arguments[0]->type.name(), span);
}

Value nullIfFailed(Value value) { return value.isFailed() ? Value() : value; }

template <int kSign>
Value extreme(const Call& call) {
  Value best = call[0];
  for (size_t i = 1; i < call.size(); ++i) {
    if (beats(call.expr.type, call[i], best, kSign)) best = call[i];
  }
  return best;
}

constexpr auto kFunctions = std::to_array<Function>({
    {"coalesce(values: T...) -> T", "The first value that is not NULL.", {}, makeCoalesce},
    {"if(condition: boolean, then: T, otherwise?: T) -> T",
     "`then` if the condition is true, else `otherwise` or NULL.",
     {},
     ifThenElse},
    {"nullif(value: T, other: U) -> T", "NULL if the two are equal, else `value`.", {}, nullIf},
    {"nvl2(value: U, present: T, absent: T) -> T", "`absent` if the value is NULL, else `present`.", {}, ifNotNull},
    {"decode(value: any, search: any, results: any...) -> T",
     "The result that follows the first search value equal to `value`, where NULL equals NULL. A last argument without "
     "a partner is the default.",
     {},
     decode},
    {"zeroifnull(value: T) -> T", "0 for NULL, else the number.", {}, zeroIfNull},
    {"nullifzero(value: T) -> T", "NULL for 0, else the number.", {}, nullIfZero},
    {"typeof(value: any) -> varchar", "The name of the value's type.", {}, typeOf},
    {"try(value: T) -> T", "NULL where computing the value fails.", valueBody<nullIfFailed>(Body::Sees::Failures)},
    {"greatest(values: T...) -> T", "The largest value, or NULL if any is NULL.", {extreme<1>}},
    {"least(values: T...) -> T", "The smallest value, or NULL if any is NULL.", {extreme<-1>}},
});

constexpr auto kAliases = std::to_array<Alias>({{"nvl", "coalesce"}, {"ifnull", "coalesce"}, {"iff", "if"}});

}  // namespace

void addConditionalFunctions(Registry& registry) { registry.add("Conditionals", kFunctions, kAliases); }

}  // namespace rowrex
