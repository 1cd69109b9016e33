#pragma once

// A filter whose literals have been read and checked against the columns' types: what the translators start from.

#include <map>

#include "syntax/ast.h"

namespace rowrex::filter {

/// Type names by column, for as many columns as the caller knows.
using Types = std::map<std::string, std::string>;

/// A column or a literal.
struct Operand {
  bool isColumn = false;
  /// Null for NULL, and for a column whose type is not known.
  Kind kind = Kind::Null;
  /// A column's name, a text, or an integer's digits, of which there may be more than a bigint has.
  std::string text;
  /// Of any number.
  double real = 0;
  /// A boolean or a time.
  int64_t cell = 0;
  /// A `timestamptz` column, or a time beside one.
  bool zoned = false;
  Span span;

  bool isNull() const { return !isColumn && kind == Kind::Null; }
  bool isTime() const { return Type(kind).isTime(); }
};

struct Filter {
  enum class Op : uint8_t {
    And,
    Or,
    Not,
    Value,  ///< A boolean on its own.
    Compare,
    Is,  ///< The second operand is NULL, TRUE or FALSE.
    In,
    Between,
    Like,  ///< With the escape character as a third operand, if there is one.
  };

  Op op = Op::Value;
  Span span;
  /// Of AND, OR and NOT.
  std::vector<Filter> parts;
  /// Of the others, with the tested one first.
  std::vector<Operand> operands;
  /// One of = <> < <= > >=.
  std::string comparison;
  /// As in NOT IN and IS NOT.
  bool negated = false;
};

Filter checkFilter(const ast::Expr& written, const Types& types);

/// The type in which the operand compares with a value of another, or an error.
Type comparedType(Type type, const Operand& operand, Span span);

/// A number as Python prints it.
std::string numberText(const Operand& number);
/// `2024-03-10` or `2024-03-10 14:05:00.000`.
std::string timeText(const Operand& time);
/// Any literal as standard SQL.
std::string sqlLiteral(const Operand& literal);

/// For a filter that a backend has no way to say.
[[noreturn]] void refuseTranslation(std::string message, Span span, std::string suggestion = {});

}  // namespace rowrex::filter
