#pragma once

#include "plan/bind_window.h"
#include "translate/trino/expr_writer.h"

namespace rowrex::trino {

/// Writes the window functions of one SELECT. A window without a pattern is written out where it is used, since Trino
/// allows some functions no frame.
class WindowWriter {
 public:
  /// `input` is null without FROM. `expressions` writes what stands inside the windows and their functions.
  WindowWriter(ExprWriter& expressions, Relation* input, std::span<const ast::NamedWindow> named)
      : expressions_(expressions), translation_(expressions.translation()), input_(input), named_(named) {}

  /// For a call with OVER, or a window's measure. `aggregate` is the function, if it is one. Rows that tie are in
  /// `inputOrder`.
  Sql write(const ast::Expr& expr, const Registry::Entry* aggregate, const SortKeys& inputOrder);
  /// The WINDOW clause.
  std::string definitions() const { return listed("\nWINDOW ", definitions_); }

 private:
  struct WithPattern {
    std::string name;
    /// Each one's name.
    Sqls measures;
  };

  std::string keysText(const WindowParts& parts, const SortKeys& tieBreakers);
  std::string frameText(const ast::Frame* frame) const;
  const WithPattern& withPattern(const WindowParts& parts, const SortKeys& inputOrder);

  ExprWriter& expressions_;
  Translation& translation_;
  Relation* input_;
  NamedWindows named_;
  std::map<const ast::RowPattern*, WithPattern> patterns_;
  std::vector<std::string> definitions_;
};

}  // namespace rowrex::trino
