#pragma once

#include "syntax/hamelin/fields.h"

namespace rowrex::hamelin {

struct Rows;

/// A table, or what a command that makes new rows has made.
struct Origin {
  /// Null for one row without columns.
  ast::SourcePtr source;
  /// A table's name, in upper case.
  std::string table;
  /// What a union is made of.
  std::vector<Rows> parts;
};

/// A pipeline so far. WHERE, SET, SELECT, DROP and SORT are only noted, in terms of the origin's columns, so that MATCH
/// can tell which datasets are views of the same rows.
struct Rows {
  struct Helper {
    ast::Name name;
    Shared value;
  };

  /// All rows and columns of a source.
  static Rows of(ast::SourcePtr source, std::string table = {});
  /// Pairs the parts' columns by name.
  static Rows unionOf(std::vector<Rows> parts, Span span, Lowering& lowering);

  Rows copy(Span span, Lowering& lowering) const;
  ast::Expr resolve(ast::Expr expr, Lowering& lowering) const;
  /// Whether a row of the origin is one of these.
  ast::Expr condition(Lowering& lowering) const;

  void keepWhere(ast::Expr condition);
  /// Has the binder look at a value whether or not anything reads it. A large one becomes a helper column, or else
  /// `SET x = x * x` would double the tree each time.
  Shared remember(ast::Expr value, Lowering& lowering);
  /// Takes over the helper columns and checks of other rows of the same origin.
  void adopt(const Rows& other);

  /// The origin's columns and the helpers, for these rows in their order.
  ast::Query unprojected(Span span, Lowering& lowering) const;
  ast::Query query(Span span, Lowering& lowering) const;

  std::shared_ptr<const Origin> origin;
  /// Each may read those before it.
  std::vector<Helper> helpers;
  /// Whether the origin itself has helper columns.
  bool hidesHelpers = false;
  std::vector<Shared> conditions;
  /// How many of the conditions can no longer be NULL.
  size_t guards = 0;
  /// The most significant comes last.
  std::vector<std::pair<Shared, SortOrder>> order;
  Fields fields;
  std::vector<Shared> checked;
  std::vector<ast::Name> replaced;
};

ast::Query queryOf(ast::Select select, Span span);
ast::SourcePtr subquery(ast::Query query, Lowering& lowering);
/// The value where the condition holds. Elsewhere, it cannot fail.
ast::Expr guarded(ast::Expr value, const ast::Expr& condition, Lowering& lowering);

}  // namespace rowrex::hamelin
