#pragma once

// The logical plan: a tree of operators over columns that are named by id.

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "expr/builder.h"
#include "expr/subquery.h"
#include "match/clause.h"

namespace rowrex::plan {

struct SortKey {
  const Expr* value;
  SortOrder order;
};

struct Scan {
  struct Read {
    ColumnId id;
    ColumnPtr column;
    std::string name;
  };

  std::string table;
  uint32_t rows = 0;
  /// Only the columns that the query reads.
  std::vector<Read> columns;
  /// For a table without column names: the query would also read columns that it does not name.
  bool readsAll = false;
  /// For such a table: some of `columns` stand for a place, or might be another table's.
  bool namesAreGuessed = false;
};

/// Its inputs one after the other or, without inputs, one row for each part.
struct Union {
  std::vector<ColumnId> ids;
  /// For each part, an expression for each column.
  std::vector<Exprs> parts;
};

struct Filter {
  const Expr* condition;
};

/// Adds columns, and keeps those of its input.
struct Project {
  std::vector<Computed> columns;
};

struct Recognize {
  /// Plain columns.
  Exprs partitionBy;
  std::vector<std::string> partitionNames;
  std::vector<SortKey> orderBy;
  MatchClause clause;
  /// Later conditions on the keys alone. A partition that fails one need not be searched.
  Exprs partitionFilter;
  /// Of the input's columns, read or not.
  std::map<ColumnId, std::string> inputNames;
};

struct Aggregate {
  struct Output {
    ColumnId id;
    AggregateCall call;
  };

  std::vector<Computed> keys;
  std::vector<Output> aggregates;
};

/// Keeps the first of each set of rows with equal keys.
struct Distinct {
  Exprs keys;
};

/// Where a window's frame begins and ends, in rows from the current one.
struct Frame {
  static constexpr int64_t kUnbounded = INT32_MAX;

  int64_t begin = -kUnbounded;
  int64_t end = 0;
  /// Whether an offset of 0 takes in the rows that tie with the current one.
  bool withPeers = true;
};

struct WindowCall {
  enum class Function : uint8_t {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumeDist,
    Ntile,
    Lag,
    Lead,
    FirstValue,
    LastValue,
    NthValue,
    Aggregate
  };

  ColumnId id{};
  Function function = Function::Aggregate;
  Exprs arguments;
  bool ignoreNulls = false;
  Frame frame;
  AggregateCall aggregate;
  Span span;
};

/// Adds columns, and keeps its input's rows and their order.
struct Window {
  Exprs partitionBy;
  std::vector<SortKey> orderBy;
  std::vector<WindowCall> calls;

  /// With a pattern, each row's frame is its match, and the measures are columns too.
  struct RowPattern {
    MatchClause clause;
    uint32_t rowsFollowing = 0;
    bool seek = false;
  };
  std::optional<RowPattern> pattern;
};

struct Join {
  bool keepsLeft = false;
  bool keepsRight = false;
  /// Pairwise equal.
  Exprs leftKeys;
  Exprs rightKeys;
  /// The rest of the condition.
  Exprs residual;
  std::vector<ColumnId> leftColumns;
  std::vector<ColumnId> rightColumns;
};

struct Sort {
  std::vector<SortKey> keys;
};

struct Limit {
  uint64_t offset = 0;
  uint64_t count = UINT64_MAX;
};

struct Node {
  std::variant<Scan, Union, Filter, Project, Recognize, Aggregate, Distinct, Window, Join, Sort, Limit> op;
  std::vector<Node*> inputs;
};

/// An uncorrelated subquery, which runs once before the query around it.
struct Subquery {
  const Node* root;
  /// Null for EXISTS.
  const Expr* value;
  SubqueryResult* result;
};

struct OutputColumn {
  std::string name;
  Type type;
  ColumnId id;
};

struct Query {
  explicit Query(Host& host) : builder(host) {}

  ExprBuilder builder;
  std::deque<Node> nodes;
  const Node* root = nullptr;
  std::vector<OutputColumn> columns;
  /// Inner ones first.
  std::vector<Subquery> subqueries;
  std::vector<Diagnostic> warnings;
  /// By the data of an IN that has become a set: the call with its value and its list.
  std::map<const void*, const Expr*> inLists;
};

}  // namespace rowrex::plan
