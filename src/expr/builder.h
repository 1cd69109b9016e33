#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "expr/expr.h"

namespace rowrex {

/// Makes expressions, folds the constant ones, and owns them all.
class ExprBuilder {
 public:
  explicit ExprBuilder(Host& host) : host_(host) {}

  Host& host() const { return host_; }
  Arena& arena() { return arena_; }
  /// The time of the first call, so that a query sees one instant.
  int64_t now();
  void setNow(int64_t time) { now_ = time; }
  /// Whether the same text might give other expressions next time, as it does once `now` has been called.
  bool isVolatile() const { return isVolatile_; }
  void markVolatile() { isVolatile_ = true; }
  /// A rough figure for the memory that the expressions hold.
  size_t bytes() const;

  /// What the value points to must outlive the builder, or be in its arena.
  const Expr* constant(Type type, Value value, Span span = {});
  const Expr* null(Type type = Kind::Null, Span span = {}) { return constant(type, {}, span); }
  const Expr* boolean(bool value, Span span = {}) { return constant(Kind::Boolean, Value::ofBoolean(value), span); }
  const Expr* integer(int64_t value, Span span = {}) { return constant(Kind::Bigint, Value::ofInteger(value), span); }
  const Expr* text(std::string_view text, Span span = {});
  const Expr* column(ColumnId id, Type type, Span span = {});

  /// The arguments must have the types that the body expects. `name` must outlive the builder.
  const Expr* call(std::string_view name, Body body, Type type, Exprs arguments, Span span, const void* data = nullptr);
  /// A call that is never folded, because its data is filled in later.
  const Expr* lateCall(std::string_view name, Body body, Type type, Exprs arguments, Span span, const void* data);

  /// Makes an object that lives as long as the expressions.
  template <class T, class... Arguments>
  T& own(Arguments&&... arguments) {
    const auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    owned_.push_back(object);
    return *object;
  }

 private:
  Host& host_;
  Arena arena_;
  std::optional<int64_t> now_;
  bool isVolatile_ = false;
  std::deque<Expr> exprs_;
  std::vector<std::shared_ptr<const void>> owned_;
};

}  // namespace rowrex
