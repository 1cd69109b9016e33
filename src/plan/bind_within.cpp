#include "plan/bind_within.h"

#include "core/text.h"
#include "plan/special_calls.h"

namespace rowrex {
namespace {

[[noreturn]] void refuseBound(std::string_view problem, Span span, std::string advice = {}) {
  compileError("invalid_within", concat("the bound of WITHIN ", problem), span, std::move(advice));
}

/// A column is no constant, whether there is one of that name or not.
class BoundBinder final : public ExprBinder {
 public:
  using ExprBinder::ExprBinder;

 private:
  const Expr* bindColumn(PathView path) override {
    if (const Expr* call = bindBareFunction(*this, path)) return call;
    refuseBound("must be a constant", spanOf(path));
  }
};

}  // namespace

Distance bindBound(Binder& binder, const ast::Expr& bound) {
  const Scope nothing;
  const Expr* value = BoundBinder(binder, nothing, "WITHIN").bind(bound);
  if (!value->isConstant()) refuseBound("must be a constant that can be computed", bound.span);
  if (!value->constant.isValid()) refuseBound(value->constant.isNull() ? "is NULL" : "cannot be computed", bound.span);
  const Type type = value->type;
  if (!type.isNumber() && type != Kind::Interval && type != Kind::Months) {
    refuseBound(concat("must be an interval or a number, not ", type.name()), bound.span,
                "write it as in WITHIN INTERVAL '5' MINUTE, or in Hamelin WITHIN 5m");
  }
  if (type == Kind::Double ? !(value->constant.real() > 0) : value->constant.integer() <= 0)
    refuseBound("must be greater than zero", bound.span);
  return {type, value->constant.cell};
}

Within bindWithin(Binder& binder, const ast::Within& written, const Scope& input, std::span<plan::SortKey> orderBy,
                  std::vector<Computed>& inputColumns) {
  const Span span = written.bound.span;
  Within within{.bound = bindBound(binder, written.bound), .span = span};
  const Field* timeField = written.timeColumn ? input.find({&*written.timeColumn, 1}) : nullptr;
  if (timeField == nullptr && orderBy.empty())
    compileError("invalid_within", "WITHIN needs an ORDER BY, whose first key it measures", span);
  const Expr* key = timeField != nullptr ? binder.read(timeField->id) : orderBy[0].value;
  // A table without columns has the time column too, if the sort key will not do.
  const bool needsOther = written.timeColumn && timeField == nullptr && !key->type.isTime() && key->type != Kind::Null;
  if (const auto open = needsOther ? binder.findColumn(input, {&*written.timeColumn, 1}) : std::nullopt)
    key = binder.read(*open);
  within.isSorted = !orderBy.empty() && sameExpr(*key, *orderBy[0].value);
  within.key = binder.columnFor(key, inputColumns);
  within.timeline = {key->type, within.isSorted ? orderBy[0].order : SortOrder()};
  if (within.isSorted) orderBy[0].value = binder.read(within.key, orderBy[0].value->span);

  const std::string measured = timeField != nullptr ? concat("`", timeField->name, "`") : "the first sort key";
  if (!Timeline::suits(key->type) && key->type != Kind::Null) {
    compileError("invalid_within",
                 concat("WITHIN measures ", measured, ", which must be a time or a number, not ", key->type.name()),
                 span);
  }
  if (!within.timeline.takes(within.bound.type)) {
    refuseBound(concat("is of type ", within.bound.type.name(), ", but ", measured, " is of type ", key->type.name()),
                span,
                key->type.isNumber() ? "write a number, or read the key as a timestamp with the `types` option"
                                     : "write an interval with its unit");
  }
  return within;
}

}  // namespace rowrex
