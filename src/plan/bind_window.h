#pragma once

#include <deque>

#include "core/function_ref.h"
#include "plan/expr_binder.h"

namespace rowrex {

/// ROW_NUMBER, LAG and the like, by their names in lower case.
bool isWindowFunction(std::string_view name);

/// A window's parts, from itself or from those that it extends.
struct WindowParts {
  std::span<const ast::Expr> partitionBy;
  std::span<const ast::SortKey> orderBy;
  const ast::Frame* frame = nullptr;
  const ast::RowPattern* pattern = nullptr;
  Span span;
};

/// What a WINDOW clause defines.
class NamedWindows {
 public:
  explicit NamedWindows(std::span<const ast::NamedWindow> named);

  WindowParts partsOf(const ast::Window& window) const;

 private:
  /// By their names in upper case.
  std::map<std::string, WindowParts> named_;
};

/// The place of a window's measure. Raises an error if there is none.
size_t findMeasure(const ast::Name& name, const WindowParts& parts, Host& host);

/// Collects the window functions of one SELECT. Those that partition and order alike share an operator.
class WindowBinder {
 public:
  /// `expressions` binds what stands inside the windows and their functions.
  WindowBinder(ExprBinder& expressions, std::span<const ast::NamedWindow> named);

  /// For a call with OVER, or a window's measure. Returns its column.
  const Expr* bind(const ast::Expr& expr);

  bool hasPattern() const;
  /// Replaces every expression that the windows read, as grouping has to.
  void rewriteInputs(FunctionRef<const Expr*(const Expr*)> rewrite);
  plan::Node* finish(plan::Node* input);

 private:
  using Parts = WindowParts;

  struct Pending {
    plan::Window op;
    const ast::RowPattern* pattern;
  };

  plan::Window& windowFor(const Parts& parts);
  plan::Window::RowPattern bindPattern(const Parts& parts, std::span<plan::SortKey> orderBy);
  plan::Frame bindFrame(const ast::Frame* frame);
  const Expr* bindMeasure(const ast::Name& name, const Parts& parts);
  Type bindFunction(const ast::Expr& call, plan::WindowCall& bound);

  ExprBinder& expressions_;
  Binder& binder_;
  NamedWindows named_;
  std::deque<Pending> windows_;
  std::vector<Computed> inputColumns_;
};

}  // namespace rowrex
