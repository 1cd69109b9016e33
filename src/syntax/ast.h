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

  /// What a Column stands for where the rows have no column of its name.
  enum class IfAbsent : uint8_t {
    Error,
    Null,
    /// NULL, so long as one of the Columns with this span is found: a name that only some tables of a union have.
    NullUnlessEverywhere,
    /// Its argument. This is also what it stands for where the columns are not known.
    Argument,
  };

  Op op = Op::Null;
  IfAbsent ifAbsent = IfAbsent::Error;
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

struct Within {
  Expr bound;
  /// What it measures, if the input has such a column. Else that is the first sort key.
  std::optional<Name> timeColumn;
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
  std::optional<Within> within;
  bool showsTimeouts = false;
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
  /// With one row per match: the output is the columns of the match's first row, and then the measures, each of which
  /// replaces any column of its name.
  bool keepsFirstRow = false;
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

/// Makes a SELECT list one of Hamelin's, which has no aggregates or windows. An item gives the column of its alias; or,
/// if its value is `*` or a name with fields under it (alone or as a CASE's results), a column under its alias for each
/// field. A column comes from the item with the longest alias that is or starts its name. Only `*` has no alias.
struct ByField {
  /// These count as aliases too, and give nothing.
  std::vector<Name> dropped;
  /// Bound, for the sake of their errors, but not computed.
  std::vector<Expr> checked;
  /// Names that the query assigns or drops, which must not fit two columns of the input.
  std::vector<Name> replaced;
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
  std::optional<ByField> byField;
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
  /// The terms' columns are paired by name, with NULLs where a term lacks one.
  bool unionByName = false;
  std::vector<SortKey> orderBy;
  std::optional<Expr> offset;
  std::optional<Expr> limit;
  Span span;
};

}  // namespace rowrex::ast
