#pragma once

// What all parts of Hamelin's lowering share.

#include <span>

#include "core/function_ref.h"
#include "syntax/field_names.h"
#include "syntax/nodes.h"

namespace rowrex::hamelin {

using Op = ast::Expr::Op;
using ast::oneName;
using IfAbsent = ast::Expr::IfAbsent;
using PathView = std::span<const ast::Name>;
/// Every use of a DEF copies its state, so that holds expressions by pointer.
using Shared = std::shared_ptr<const ast::Expr>;

/// Names helper columns, and keeps a short text from being written out as a huge tree.
class Lowering {
 public:
  explicit Lowering(Host& host) : host_(host) {}

  ast::Name name(std::string text, bool quoted, Span span) const {
    return makeName(std::move(text), quoted, span, host_);
  }
  /// A new column under `helpers()`.
  ast::Name helper(Span span);
  /// The field that all helper columns lie under.
  static ast::Name helpers() { return ast::helperField(); }
  /// What every source goes by, so that a table's name is never taken for the start of a field's.
  static ast::Name sourceAlias() { return {"_rows", "_ROWS"}; }

  ast::SourcePtr source(decltype(ast::Source::what) what, Span span);
  ast::Expr copy(const ast::Expr& expr);
  void charge(size_t parts, Span span);
  size_t parts() const { return parts_; }

 private:
  Host& host_;
  size_t helpers_ = 0;
  size_t sources_ = 0;
  size_t parts_ = 0;
};

Shared shared(ast::Expr expr);
ast::Expr column(ast::Path path, IfAbsent ifAbsent = IfAbsent::Error);
/// The column if there is one, and else the other value.
ast::Expr columnOr(ast::Expr column, ast::Expr otherwise);
ast::Expr text(std::string content, Span span);
ast::Expr call(const char* function, std::vector<ast::Expr> arguments, Span span);
ast::Expr operation(const char* op, std::vector<ast::Expr> operands, Span span);
/// `op` is "and" or "or". Of no operands, it is TRUE or FALSE.
ast::Expr joinedBy(const char* op, std::vector<ast::Expr> operands);
/// FALSE in place of NULL, which lets a condition guard what an AND puts after it.
ast::Expr isTrue(ast::Expr condition);
/// `parts` are conditions and results in turn. Where no condition holds, it is NULL.
ast::Expr choice(std::vector<ast::Expr> parts, Span span);
/// As a key, a bare number would be taken for a column's place.
ast::Expr asKey(ast::Expr value);

size_t sizeOf(const ast::Expr& expr);
/// Whether they are written alike, wherever they stand.
bool sameTree(const ast::Expr& a, const ast::Expr& b);
bool readsColumn(const ast::Expr& expr);
/// Calls `change` on each part, the innermost first.
void rewrite(ast::Expr& expr, FunctionRef<void(ast::Expr&)> change);

}  // namespace rowrex::hamelin
