#pragma once

// Comparisons, three-valued logic and conditionals: the operators that work on values of every type.

#include "expr/builder.h"

namespace rowrex {

/// `op` is one of = <> < <= > >=.
const Expr* makeComparison(ExprBuilder& builder, std::string_view op, const Expr* left, const Expr* right, Span span);
const Expr* makeIsDistinct(ExprBuilder& builder, const Expr* left, const Expr* right, Span span);
const Expr* makeIsNull(ExprBuilder& builder, const Expr* value, Span span);
const Expr* makeIn(ExprBuilder& builder, const Expr* value, Exprs candidates, Span span);

/// Raises an error that names `user`, as in "WHERE", unless the value is boolean.
const Expr* asCondition(ExprBuilder& builder, const Expr* value, std::string_view user);
const Expr* makeAnd(ExprBuilder& builder, std::span<const Expr* const> operands, Span span);
const Expr* makeOr(ExprBuilder& builder, std::span<const Expr* const> operands, Span span);
const Expr* makeNot(ExprBuilder& builder, const Expr* operand, Span span);

/// `results` has one more entry than `conditions`: the ELSE.
const Expr* makeCase(ExprBuilder& builder, const Exprs& conditions, Exprs results, Span span);
const Expr* makeCoalesce(ExprBuilder& builder, Exprs values, Span span);

/// The right side of an IN.
class ValueSet {
 public:
  explicit ValueSet(Type type) : type_(type), values_(0, {type}, {type}) {}

  /// What the value points to must outlive the set.
  void insert(Value value);
  /// For a call with this set as its data.
  static Body body();

 private:
  static Value contains(const Call& call);

  Type type_;
  /// Texts and arrays are kept whole. Any other value is identified by its hash.
  ankerl::unordered_dense::set<Value, ValueHash, ValueEqual> values_;
  ankerl::unordered_dense::set<uint64_t> hashes_;
  /// Arrays with a NULL inside, which are equal to nothing, but not unequal to everything.
  std::vector<Value> incomplete_;
  bool hasNull_ = false;
};

}  // namespace rowrex
