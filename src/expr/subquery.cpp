#include "expr/subquery.h"

#include "core/text.h"
#include "expr/value_set.h"

namespace rowrex {

const Expr* SubqueryResult::makeScalar(ExprBuilder& builder, Type type, Span span) const {
  return builder.lateCall("subquery", {scalar}, type, {}, span, this);
}

const Expr* SubqueryResult::makeExists(ExprBuilder& builder, Span span) const {
  return builder.lateCall("exists", {exists}, Kind::Boolean, {}, span, this);
}

const Expr* SubqueryResult::makeIn(ExprBuilder& builder, const Expr* value, Span span) {
  set_ = &builder.own<ValueSet>(value->type);
  return builder.lateCall("in", ValueSet::body(), Kind::Boolean, {value}, span, set_);
}

void SubqueryResult::fill(uint32_t rows, ColumnPtr column) {
  rows_ = rows;
  column_ = std::move(column);
  if (set_ != nullptr) set_->fill(column_);
}

Value SubqueryResult::scalar(const Call& call) {
  const auto& result = call.data<SubqueryResult>();
  if (result.rows_ <= 1) return result.rows_ == 1 ? (*result.column_)[0] : Value();
  return call.fail("subquery_not_scalar", concat("a subquery that stands for one value has ", result.rows_, " rows"),
                   "add LIMIT 1, or an aggregate");
}

Value SubqueryResult::exists(const Call& call) { return Value::ofBoolean(call.data<SubqueryResult>().rows_ > 0); }

}  // namespace rowrex
