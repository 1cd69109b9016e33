#include "plan/bind_window.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "plan/bind_match.h"
#include "plan/special_calls.h"

namespace rowrex {
namespace {

using Which = plan::WindowCall::Function;

struct WindowFunction {
  Signature signature;
  Which function;
};

const WindowFunction* windowFunctionNamed(std::string_view name) {
  static const auto kFunctions = std::to_array<WindowFunction>({
      {Signature("row_number() -> bigint"), Which::RowNumber},
      {Signature("rank() -> bigint"), Which::Rank},
      {Signature("dense_rank() -> bigint"), Which::DenseRank},
      {Signature("percent_rank() -> double"), Which::PercentRank},
      {Signature("cume_dist() -> double"), Which::CumeDist},
      {Signature("ntile(buckets: bigint) -> bigint"), Which::Ntile},
      {Signature("lag(value: T, offset?: bigint, default?: T) -> T"), Which::Lag},
      {Signature("lead(value: T, offset?: bigint, default?: T) -> T"), Which::Lead},
      {Signature("first_value(value: T) -> T"), Which::FirstValue},
      {Signature("last_value(value: T) -> T"), Which::LastValue},
      {Signature("nth_value(value: T, n: bigint) -> T"), Which::NthValue},
  });
  const auto found =
      std::ranges::find(kFunctions, name, [](const WindowFunction& entry) { return entry.signature.name(); });
  return found != kFunctions.end() ? &*found : nullptr;
}

bool sameOrder(const plan::Window& a, const plan::Window& b) {
  return sameExprs(a.partitionBy, b.partitionBy) &&
         std::ranges::equal(a.orderBy, b.orderBy, [](const plan::SortKey& x, const plan::SortKey& y) {
           return sameExpr(*x.value, *y.value) && x.order == y.order;
         });
}

}  // namespace

bool isWindowFunction(std::string_view name) { return windowFunctionNamed(name) != nullptr; }

NamedWindows::NamedWindows(std::span<const ast::NamedWindow> named) {
  for (const auto& [name, window] : named) {
    if (!named_.emplace(name.folded, partsOf(window)).second)
      compileError("duplicate_name", concat("WINDOW defines `", name.text, "` twice"), name.span);
  }
}

WindowParts NamedWindows::partsOf(const ast::Window& window) const {
  WindowParts parts;
  if (window.base) {
    const auto base = named_.find(window.base->folded);
    if (base == named_.end())
      compileError("invalid_window", concat("no window `", window.base->text, "`"), window.base->span);
    parts = base->second;
    const bool adds = !window.orderBy.empty() || window.frame || window.pattern;
    if (!window.partitionBy.empty() || (!window.orderBy.empty() && !parts.orderBy.empty()) ||
        (adds && parts.frame != nullptr)) {
      compileError("invalid_window",
                   concat("a window can add an order or a frame to `", window.base->text, "`, but not change it"),
                   window.span);
    }
  }
  if (!window.partitionBy.empty()) parts.partitionBy = window.partitionBy;
  if (!window.orderBy.empty()) parts.orderBy = window.orderBy;
  if (window.frame) parts.frame = &*window.frame;
  if (window.pattern) parts.pattern = &*window.pattern;
  parts.span = window.span;
  if (parts.pattern != nullptr &&
      (parts.frame == nullptr || parts.frame->isRange || parts.frame->begin.at != ast::FrameBound::At::CurrentRow)) {
    compileError("invalid_window", "a window with a pattern needs a ROWS frame that begins at the CURRENT ROW",
                 window.span, "write ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING before the pattern");
  }
  return parts;
}

size_t findMeasure(const ast::Name& name, const WindowParts& parts, Host& host) {
  std::vector<std::string> names;
  if (parts.pattern != nullptr) {
    for (const ast::NamedExpr& measure : parts.pattern->measures) names.push_back(measure.name.text);
  }
  const auto index = findName({&name, 1}, names, host);
  if (!index)
    compileError("unknown_column", concat("the window has no measure `", name.text, "`"), name.span,
                 suggestAmong(name.text, names, "measures"));
  return *index;
}

WindowBinder::WindowBinder(ExprBinder& expressions, std::span<const ast::NamedWindow> named)
    : expressions_(expressions), binder_(expressions.binder()), named_(named) {}

plan::Window& WindowBinder::windowFor(const Parts& parts) {
  plan::Window op{.partitionBy = expressions_.bindAll(parts.partitionBy),
                  .orderBy = expressions_.bindSortKeys(parts.orderBy)};
  for (Pending& known : windows_) {
    if (known.pattern == parts.pattern && (parts.pattern != nullptr || sameOrder(known.op, op))) return known.op;
  }
  binder_.countSource(parts.span);
  if (parts.pattern != nullptr) op.pattern = bindPattern(parts, op.orderBy);
  return windows_.emplace_back(std::move(op), parts.pattern).op;
}

plan::Window::RowPattern WindowBinder::bindPattern(const Parts& parts, std::span<plan::SortKey> orderBy) {
  for (const Pattern::Op op : {Pattern::Op::PartitionStart, Pattern::Op::PartitionEnd}) {
    if (const Pattern* anchor = parts.pattern->pattern.find(op))
      compileError("invalid_pattern", "a pattern in a window cannot use `^` or `$`", anchor->span);
  }
  return {bindRowPattern(binder_, *parts.pattern, expressions_.scope(), true, orderBy, inputColumns_),
          static_cast<uint32_t>(bindFrame(parts.frame).end), parts.pattern->seek};
}

plan::Frame WindowBinder::bindFrame(const ast::Frame* frame) {
  using At = ast::FrameBound::At;
  if (frame == nullptr) return {};
  const auto offsetOf = [&](const ast::FrameBound& bound) -> int64_t {
    if (bound.at == At::CurrentRow) return 0;
    const auto distance = static_cast<int64_t>(std::min<uint64_t>(
        bound.offset ? bindCount(binder_, *bound.offset, "a frame's offset") : UINT64_MAX, plan::Frame::kUnbounded));
    return bound.at < At::CurrentRow ? -distance : distance;
  };
  return {offsetOf(frame->begin), offsetOf(frame->end), frame->isRange};
}

const Expr* WindowBinder::bindMeasure(const ast::Name& name, const Parts& parts) {
  const size_t index = findMeasure(name, parts, binder_.builder().host());
  return binder_.read(windowFor(parts).pattern.value().clause.measures[index].id, name.span);
}

Type WindowBinder::bindFunction(const ast::Expr& call, plan::WindowCall& bound) {
  if (call.clauses->semantics != ast::CallClauses::Semantics::Unstated)
    compileError("invalid_call", "RUNNING and FINAL do not go with OVER", call.span);
  if (const WindowFunction* function = windowFunctionNamed(call.text)) {
    refuseAggregateClauses(call, function->function >= Which::Lag);
    bound.function = function->function;
    bound.ignoreNulls = call.clauses->ignoreNulls;
    bound.arguments = expressions_.bindAll(call.arguments);
    return resolveOverload(binder_.builder(), call.text, std::array{&function->signature}, bound.arguments, call.span)
        .resultType;
  }
  const Registry::Entry* entry = binder_.findFunction(call.text);
  if (entry == nullptr) refuseUnknownFunction(binder_, call);
  if (!entry->isAggregate()) compileError("invalid_call", concat("`", call.text, "` takes no OVER"), call.span);
  bound.aggregate = expressions_.bindAggregate(call, *entry);
  return bound.aggregate.type;
}

const Expr* WindowBinder::bind(const ast::Expr& expr) {
  const Parts parts = named_.partsOf(expr.clauses->over.value());
  if (expr.op == ast::Expr::Op::WindowMeasure) return bindMeasure(expr.path[0], parts);
  plan::WindowCall call{.frame = bindFrame(parts.frame), .span = expr.span};
  call.id = binder_.addColumn(bindFunction(expr, call));
  return binder_.read(windowFor(parts).calls.emplace_back(std::move(call)).id, expr.span);
}

bool WindowBinder::hasPattern() const {
  return std::ranges::any_of(windows_, [](const Pending& window) { return window.pattern != nullptr; });
}

void WindowBinder::rewriteInputs(FunctionRef<const Expr*(const Expr*)> rewrite) {
  const auto rewriteAll = [&](Exprs& exprs) { std::ranges::transform(exprs, exprs.begin(), rewrite); };
  for (Pending& window : windows_) {
    rewriteAll(window.op.partitionBy);
    for (plan::SortKey& key : window.op.orderBy) key.value = rewrite(key.value);
    for (plan::WindowCall& call : window.op.calls) {
      rewriteAll(call.arguments);
      rewriteAll(call.aggregate.inputs);
    }
  }
}

plan::Node* WindowBinder::finish(plan::Node* input) {
  input = binder_.project(input, std::move(inputColumns_));
  for (Pending& window : windows_) input = binder_.add(std::move(window.op), {input});
  return input;
}

}  // namespace rowrex
