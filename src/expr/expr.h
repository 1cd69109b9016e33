#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/host.h"
#include "core/relation.h"

namespace rowrex {

struct Expr;

/// Some rows' values while they are computed on.
struct Vector {
  const Cell* cells = nullptr;
  /// Null if all are valid.
  const State* states = nullptr;
  bool hasFailures = false;

  Value operator[](size_t row) const { return {cells[row], states != nullptr ? states[row] : State::Valid}; }
};

/// A function's view of one row: its arguments, and where to put what it makes.
struct Call {
  const Expr& expr;
  const Value* const* arguments;
  Arena& arena;
  Host& host;

  const Value& operator[](size_t index) const { return *arguments[index]; }
  size_t size() const;
  Type type(size_t index) const;
  template <class Data>
  const Data& data() const;

  Value text(std::string_view text) const { return Value::ofText(text, arena); }
  Value array(std::span<const Value> elements) const { return Value::ofArray(elements, arena); }
  Value fail(const char* code, std::string message, std::string suggestion = {}) const;
};

/// A function's view of many rows, none of which has failed.
struct KernelCall {
  const Vector* arguments;
  size_t count;
  Cell* cells;
  /// To be written by a function that is not strict. Null if no argument is NULL, and then no result may be.
  State* states;
};

/// What a function does.
struct Body {
  enum class Sees : uint8_t {
    Values,    ///< Strict: a NULL or failed argument is the result, and the function is not called.
    Nulls,     ///< A failed argument is the result.
    Failures,  ///< It may ignore a failed argument, as CASE does in a branch that it does not take.
  };

  Value (*run)(const Call&) = nullptr;
  Sees sees = Sees::Values;
  /// Optional. Returns false to leave the rows to `run`, which then says which one failed and why.
  bool (*kernel)(const KernelCall&) = nullptr;
  /// Optional. `run` without its overheads, for valid arguments and a valid result; in any other case it returns false.
  bool (*shortcut)(const Value* const* arguments, Value& result) = nullptr;
};

/// A typed expression. An ExprBuilder makes and owns it.
struct Expr {
  enum class Op : uint8_t { Constant, Column, Call };
  enum class Reads : uint8_t { NoColumn, OneColumn, ManyColumns };

  Op op = Op::Constant;
  Type type;
  Span span;
  Value constant;
  /// The column itself, or the only one that the expression reads.
  ColumnId column{};
  Reads reads = Reads::NoColumn;

  std::string_view name;
  Body body;
  std::vector<const Expr*> arguments;
  /// What the body needs beyond its arguments.
  const void* data = nullptr;

  uint32_t depth = 1;
  uint32_t size = 1;

  bool isConstant() const { return op == Op::Constant; }
  bool isCall(std::string_view function) const { return op == Op::Call && name == function; }
};

using Exprs = std::vector<const Expr*>;

/// A new column, and how to compute it.
struct Computed {
  ColumnId id;
  const Expr* value;
};

/// Whether two expressions compute the same, wherever they were written.
bool sameExpr(const Expr& a, const Expr& b);
bool sameExprs(const Exprs& a, const Exprs& b);
/// The operands of an AND, through any nesting; or the expression itself.
Exprs conjunctsOf(const Expr& condition);
/// Each column that the expression reads, once.
std::vector<ColumnId> columnsOf(const Expr& expr);

inline size_t Call::size() const { return expr.arguments.size(); }
inline Type Call::type(size_t index) const { return expr.arguments[index]->type; }
template <class Data>
const Data& Call::data() const {
  return *static_cast<const Data*>(expr.data);
}

/// Has the host compute a call from its arguments.
Value callHost(const Call& call, std::string_view function, Host::Callee callee = Host::Callee::BuiltIn);

/// Runs a call's body on one row.
inline Value invoke(const Call& call) {
  const Body& body = call.expr.body;
  if (body.sees == Body::Sees::Failures) return body.run(call);
  bool anyNull = false;
  for (size_t i = 0, count = call.size(); i < count; ++i) {
    if (call[i].isValid()) [[likely]]
      continue;
    if (call[i].isFailed()) return call[i];
    anyNull = true;
  }
  return anyNull && body.sees == Body::Sees::Values ? Value() : body.run(call);
}

}  // namespace rowrex
