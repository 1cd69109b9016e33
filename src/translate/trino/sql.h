#pragma once

// Pieces of Trino's SQL.

#include <string>

#include "core/sorting.h"
#include "expr/builder.h"

namespace rowrex::trino {

/// An expression as text.
struct Sql {
  enum class Binding : uint8_t { Tight, Operator, Logic };

  std::string text;
  /// Stands in for it where the registry picks an overload: its value if it is constant, else a column of its type.
  const Expr* shape = nullptr;
  Binding binding = Binding::Tight;
  /// `a - b` of unknown types, which is an interval wherever it is no number.
  bool isDifference = false;

  Type type() const { return shape->type; }
  bool isConstant() const { return shape->isConstant(); }
  bool isUnknown() const { return !isConstant() && type() == Kind::Null; }
  /// In parentheses if it needs them beside an operator.
  std::string operand() const;
};

using Sqls = std::vector<Sql>;

/// Not a constant. The type of NULL stands for one that is not known.
Sql opaque(ExprBuilder& builder, std::string text, Type type);
Sql literal(const Expr* constant);
/// Puts the arguments into a form: `@1` is the first, `#1` the first as an operand, `@*` all of them, and `@+` all but
/// the first.
Sql fill(ExprBuilder& builder, std::string_view form, const Sqls& arguments, Type type);
/// `connective` is "AND" or "OR".
Sql connect(ExprBuilder& builder, std::string_view connective, const Sqls& conditions);
Exprs shapesOf(const Sqls& values);

struct SortKey {
  std::string text;
  SortOrder order;
};

using SortKeys = std::vector<SortKey>;

std::string quotedName(std::string_view name);
std::string typeName(Type type);
/// `before`, then the items with commas between them; nothing without items.
std::string listed(std::string_view before, const std::vector<std::string>& items);
std::string listed(std::string_view before, const SortKeys& keys);
/// Indents each line by the parentheses around it.
std::string indented(std::string_view query);

/// Raises an error if the text is longer than Trino accepts.
void checkLength(std::string_view text);
[[noreturn]] void refuse(std::string_view feature, Span span, std::string suggestion = {});

}  // namespace rowrex::trino
