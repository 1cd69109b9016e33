#include "expr/logic.h"

#include <algorithm>
#include <functional>

#include "core/text.h"
#include "expr/casts.h"
#include "expr/functions/arithmetic.h"
#include "expr/value_set.h"

namespace rowrex {
namespace {

using Sees = Body::Sees;

template <class Test>
Value compareIndirect(const Call& call) {
  const auto order = compareOrUnknown(call.type(0), call[0], call[1], Test()(-1, 0) != Test()(1, 0));
  return order ? Value::ofBoolean(Test()(*order, 0)) : Value();
}

/// Texts from one dictionary are equal if their cells are. NULL's cell points nowhere.
template <bool kEqual>
bool equateTexts(Cell a, Cell b) {
  return (a == b || (a != 0 && b != 0 && Value::ofInteger(a).text() == Value::ofInteger(b).text())) == kEqual;
}

struct Comparison {
  std::string_view op;
  Body integers;
  Body reals;
  Body texts;
  Body arrays;
};

template <class Test>
constexpr Comparison comparison(std::string_view op, Body texts = {compareIndirect<Test>}) {
  return {op,
          strictBody<compareNumbers<Test, int64_t>>(),
          strictBody<compareNumbers<Test, double>>(),
          texts,
          {compareIndirect<Test>}};
}

constexpr std::array kComparisons{comparison<std::equal_to<>>("=", strictBody<equateTexts<true>>()),
                                  comparison<std::not_equal_to<>>("<>", strictBody<equateTexts<false>>()),
                                  comparison<std::less<>>("<"),
                                  comparison<std::less_equal<>>("<="),
                                  comparison<std::greater<>>(">"),
                                  comparison<std::greater_equal<>>(">=")};

Value isDistinct(const Call& call) { return Value::ofBoolean(compareValues(call.type(0), call[0], call[1]) != 0); }
Value areDistinctIntegers(Value a, Value b) { return Value::ofBoolean(a.cell != b.cell || a.state != b.state); }
Value areDistinctTexts(Value a, Value b) { return Value::ofBoolean(equateTexts<false>(a.cell, b.cell)); }
Value isNull(Value value) { return Value::ofBoolean(value.isNull()); }
bool negate(bool value) { return !value; }

/// Of two operands that do not settle an AND or OR, at least one of which is not valid.
Value unsettled(Value a, Value b) { return a.state >= b.state ? a : b; }

Value both(Value a, Value b) {
  if (a.isValid() && b.isValid()) return Value::ofInteger(a.cell & b.cell);
  return a.isFalse() || b.isFalse() ? Value::ofBoolean(false) : unsettled(a, b);
}

Value either(Value a, Value b) {
  if (a.isValid() && b.isValid()) return Value::ofInteger(a.cell | b.cell);
  return a.isTrue() || b.isTrue() ? Value::ofBoolean(true) : unsettled(a, b);
}

Value choose(Value condition, Value then, Value otherwise) {
  if (condition.isFailed()) return condition;
  return condition.cell != 0 ? then : otherwise;
}

Value firstNotNull(Value a, Value b) { return a.isNull() ? b : a; }

/// Balanced, so that a long list is not a deep tree.
const Expr* connect(ExprBuilder& builder, std::string_view name, Body body, std::span<const Expr* const> operands,
                    Span span) {
  if (operands.size() == 1) return asCondition(builder, operands[0], asciiUpper(name));
  const size_t half = operands.size() / 2;
  return builder.call(name, body, Kind::Boolean,
                      {connect(builder, name, body, operands.first(half), span),
                       connect(builder, name, body, operands.subspan(half), span)},
                      span);
}

}  // namespace

std::optional<int> compareOrUnknown(Type type, Value a, Value b, bool needsOrder) {
  if (a.isNull() || b.isNull()) return std::nullopt;
  if (type == Kind::Double && !needsOrder) return a.real() == b.real() ? 0 : 1;
  if (type.kind() != Kind::Array) return compareValues(type, a, b);
  const auto left = a.elements();
  const auto right = b.elements();
  bool unknown = false;
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    const auto order = compareOrUnknown(type.element(), left[i], right[i], needsOrder);
    if (order ? *order != 0 : needsOrder) return order;
    unknown = unknown || !order;
  }
  if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
  return unknown ? std::nullopt : std::optional(0);
}

const Expr* makeComparison(ExprBuilder& builder, std::string_view op, const Expr* left, const Expr* right, Span span) {
  Exprs operands{left, right};
  const Type type = unify(builder, operands, "compare", span);
  const Comparison& found = *std::ranges::find(kComparisons, op, &Comparison::op);
  const Body& direct = type == Kind::Double ? found.reals : found.integers;
  const Body& indirect = type == Kind::Varchar ? found.texts : found.arrays;
  return builder.call(found.op, type.isIndirect() ? indirect : direct, Kind::Boolean, std::move(operands), span);
}

const Expr* makeIsDistinct(ExprBuilder& builder, const Expr* left, const Expr* right, Span span) {
  Exprs operands{left, right};
  const Type type = unify(builder, operands, "compare", span);
  Body body{isDistinct, Sees::Nulls};
  if (type == Kind::Varchar) body = valueBody<areDistinctTexts>(Sees::Nulls);
  if (type != Kind::Double && !type.isIndirect()) body = valueBody<areDistinctIntegers>(Sees::Nulls);
  return builder.call("is distinct from", body, Kind::Boolean, std::move(operands), span);
}

const Expr* makeIsNull(ExprBuilder& builder, const Expr* value, Span span) {
  return builder.call("is null", valueBody<isNull>(Sees::Nulls), Kind::Boolean, {value}, span);
}

const Expr* makeIn(ExprBuilder& builder, const Expr* value, Exprs candidates, Span span) {
  constexpr size_t kMostCompared = 16;
  candidates.insert(candidates.begin(), value);
  const Type type = unify(builder, candidates, "compare", span);
  value = candidates.front();
  candidates.erase(candidates.begin());
  const auto isPlain = [](const Expr* candidate) { return candidate->isConstant() && !candidate->constant.isFailed(); };
  if (candidates.size() > kMostCompared && type.kind() != Kind::Array && std::ranges::all_of(candidates, isPlain)) {
    auto& set = builder.own<ValueSet>(type);
    for (const Expr* candidate : candidates) set.insert(candidate->constant);
    return builder.call("in", ValueSet::body(), Kind::Boolean, {value}, span, &set);
  }
  for (const Expr*& candidate : candidates) candidate = makeComparison(builder, "=", value, candidate, span);
  return makeOr(builder, candidates, span);
}

const Expr* asCondition(ExprBuilder& builder, const Expr* value, std::string_view user) {
  if (value->type == Kind::Boolean || value->type == Kind::Null) return coerce(builder, value, Kind::Boolean);
  compileError("type_mismatch", concat(user, " needs a condition, but this is of type ", value->type.name()),
               value->span, "compare it with something, as in `x > 0` or `x IS NOT NULL`");
}

const Expr* makeAnd(ExprBuilder& builder, std::span<const Expr* const> operands, Span span) {
  return operands.empty() ? builder.boolean(true)
                          : connect(builder, "and", valueBody<both>(Sees::Failures), operands, span);
}

const Expr* makeOr(ExprBuilder& builder, std::span<const Expr* const> operands, Span span) {
  return connect(builder, "or", valueBody<either>(Sees::Failures), operands, span);
}

const Expr* makeNot(ExprBuilder& builder, const Expr* operand, Span span) {
  return builder.call("not", strictBody<negate>(), Kind::Boolean, {asCondition(builder, operand, "NOT")}, span);
}

const Expr* makeCase(ExprBuilder& builder, const Exprs& conditions, Exprs results, Span span) {
  const Type type = unify(builder, results, "choose between", span);
  const Expr* result = results.back();
  for (size_t i = conditions.size(); i-- > 0;) {
    result = builder.call("if", valueBody<choose>(Sees::Failures), type,
                          {asCondition(builder, conditions[i], "WHEN"), results[i], result}, span);
  }
  return result;
}

const Expr* makeCoalesce(ExprBuilder& builder, Exprs values, Span span) {
  const Type type = unify(builder, values, "choose between", span);
  const Expr* result = values.back();
  for (size_t i = values.size() - 1; i-- > 0;) {
    result = builder.call("coalesce", valueBody<firstNotNull>(Sees::Failures), type, {values[i], result}, span);
  }
  return result;
}

}  // namespace rowrex
