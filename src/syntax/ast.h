#pragma once

// A query as it was written, before any name is looked up.

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/sorting.h"
#include "core/type.h"
#include "pattern/compiled_pattern.h"
#include "pattern/match_modes.h"

namespace rowrex::ast {

struct Name {
  std::string text;
  /// In upper case, whether it is quoted or not.
  std::string folded;
  bool quoted = false;
  Span span;

  /// What identifies a name that the query itself declares, such as a pattern variable.
  const std::string& key() const { return quoted ? text : folded; }
};

using Path = std::vector<Name>;

struct TypeName {
  Type type;
  /// The numbers in `VARCHAR(n)` and `DECIMAL(p, s)`.
  std::optional<int64_t> length;
  std::optional<int64_t> scale;
  /// In lower case.
  std::string name;
};

struct Query;
struct CallClauses;

struct Expr {
  enum class Op : uint8_t {
    Null,
    Boolean,
    Number,
    String,
    Parameter,
    Column,
    Star,      ///< As in `COUNT(A.*)`; `path` is what comes before it.
    Operator,  ///< `text` is "+", "and", "between", "case", …
    Call,
    Cast,  ///< `text` is "cast", "try_cast" or "literal".
    Interval,
    Subquery,  ///< `text` is "scalar", "exists" or "in".
    WindowMeasure,
  };

  Op op = Op::Null;
  Span span;
  /// A literal's content, or a parameter's, operator's or function's name; the last two in lower case.
  std::string text;
  std::vector<Expr> arguments;
  /// A column's name; or an interval's units.
  Path path;
  TypeName type;
  std::shared_ptr<const CallClauses> clauses;
  std::shared_ptr<const Query> query;
  uint32_t depth = 1;
};

struct SortKey {
  Expr value;
  SortOrder order;
};

struct NamedExpr {
  Name name;
  Expr value;
};

struct Subset {
  Name name;
  std::vector<Name> members;
};

struct AfterMatch {
  Skip skip = Skip::PastLastRow;
  Name target;
  Span span;
};

/// What MATCH_RECOGNIZE and a window with a pattern have in common.
struct RowPattern {
  std::vector<NamedExpr> measures;
  AfterMatch afterMatch;
  bool seek = false;
  Pattern pattern;
  /// In order of first appearance, which is how the pattern numbers them.
  std::vector<Name> variables;
  /// It depends on the text alone, so it is cached with the tree.
  std::shared_ptr<const CompiledPattern> compiled;
  std::vector<Subset> subsets;
  std::vector<NamedExpr> definitions;
};

struct FrameBound {
  enum class At : uint8_t { PartitionStart, Preceding, CurrentRow, Following, PartitionEnd };

  At at = At::CurrentRow;
  std::optional<Expr> offset;
};

struct Frame {
  bool isRange = false;
  FrameBound begin;
  FrameBound end;
  Span span;
};

struct Window {
  /// A named window that this one is, or extends.
  std::optional<Name> base;
  std::vector<Expr> partitionBy;
  std::vector<SortKey> orderBy;
  std::optional<Frame> frame;
  std::optional<RowPattern> pattern;
  Span span;
};

struct CallClauses {
  enum class Semantics : uint8_t { Unstated, Running, Final };

  Semantics semantics = Semantics::Unstated;
  bool distinct = false;
  std::vector<SortKey> orderBy;
  std::optional<Expr> filter;
  bool ignoreNulls = false;
  std::optional<Window> over;
};

struct Source;
using SourcePtr = std::shared_ptr<const Source>;

struct Alias {
  Name name;
  std::vector<Name> columns;
};

struct Join {
  bool keepsLeft = false;
  bool keepsRight = false;
  SourcePtr left;
  SourcePtr right;
  std::optional<Expr> on;
  std::vector<Name> usingColumns;
};

struct Recognize {
  SourcePtr input;
  std::vector<Expr> partitionBy;
  /// The text of each partition key.
  std::vector<std::string> partitionTexts;
  std::vector<SortKey> orderBy;
  RowsPerMatch rows = RowsPerMatch::One;
  RowPattern pattern;
};

/// What FROM can name.
struct Source {
  std::variant<Path, std::shared_ptr<const Query>, Join, Recognize> what;
  std::optional<Alias> alias;
  Span span;
};

struct SelectItem {
  Expr value;
  std::optional<Name> alias;
};

struct NamedWindow {
  Name name;
  Window window;
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  SourcePtr from;
  std::optional<Expr> where;
  std::vector<Expr> groupBy;
  std::optional<Expr> having;
  std::vector<NamedWindow> windows;
  std::optional<Expr> qualify;
};

struct Values {
  std::vector<std::vector<Expr>> rows;
};

struct QueryTerm {
  std::variant<Select, Values, std::shared_ptr<const Query>> what;
  /// Whether the UNION before it drops duplicates.
  bool distinct = false;
  Span span;
};

struct NamedQuery {
  Alias alias;
  std::shared_ptr<const Query> query;
};

struct Query {
  std::vector<NamedQuery> with;
  /// Joined by UNION.
  std::vector<QueryTerm> terms;
  std::vector<SortKey> orderBy;
  std::optional<Expr> offset;
  std::optional<Expr> limit;
  Span span;
};

}  // namespace rowrex::ast
