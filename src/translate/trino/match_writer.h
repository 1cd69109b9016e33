#pragma once

#include "plan/match_expr_binder.h"
#include "translate/trino/expr_writer.h"

namespace rowrex::trino {

/// Writes what MATCH_RECOGNIZE and a window with a pattern have in common. As in the binder, a navigation moves to the
/// columns inside it.
class MatchWriter : public ExprWriter {
 public:
  /// Which rows of the match the measures see.
  enum class Sight : uint8_t {
    Whole,     ///< The only output row is the match's last.
    Running,   ///< Those up to the output row.
    AllFinal,  ///< All of them from every output row, so each read must say FINAL.
  };

  /// `input` is no join, and gets the helper columns that are needed.
  MatchWriter(Translation& translation, Relation& input, const ast::RowPattern& pattern,
              std::span<const ast::SortKey> orderBy, Sight sight);

  /// From AFTER MATCH through DEFINE.
  std::string writePattern();
  /// A column of the input, as a pattern must name it.
  std::string plainName(ColumnId id);

 private:
  Sql writeColumn(const ast::Expr& column) override;
  Sql writeRead(ColumnId id) override;
  Sql writeCall(const ast::Expr& call) override;
  Sql writeIn(const Sql& value, const Relation& candidates, Span span) override;

  Sql writePatternFunction(PatternFunction function, const ast::Expr& call);
  Sql writeNavigation(const ast::Expr& call, int64_t direction);
  Sql writeAggregate(const ast::Expr& call, const Registry::Entry& entry);
  /// What is read from one row of the variable, as seen from here. The variable is empty for all rows.
  Sql navigated(const std::string& variable, const std::string& read, Type type);
  std::optional<Sql> writeWithin();
  uint64_t offsetOf(const ast::Expr& call, uint64_t otherwise) const;

  /// A navigation or aggregate whose argument is being written.
  struct Enclosing {
    bool isAggregate = false;
    bool fromFirst = false;
    bool final = false;
    uint64_t logicalOffset = 0;
    int64_t physicalOffset = 0;
    std::string variable;
  };

  Relation& input_;
  const ast::RowPattern& pattern_;
  std::span<const ast::SortKey> orderBy_;
  PatternNames names_;
  Sight sight_;
  Enclosing enclosing_;
  /// Of the column that is being written.
  std::string variable_;
};

}  // namespace rowrex::trino
