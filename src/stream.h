#pragma once

#include "engine.h"
#include "exec/ingest.h"
#include "exec/stream_runner.h"

namespace rowrex {

/// A query over rows that are pushed to it. Its columns and their types become known as rows come, so it binds the
/// query again whenever it learns of one that matters.
class Stream {
 public:
  /// A column of the pushed rows.
  struct SourceColumn {
    std::string name;
    /// How to read it as the type that it has.
    ColumnRequest request;
    /// Whether that type is the caller's choice, not that of the first values.
    bool isDeclared = false;
  };

  struct Push {
    uint32_t rows = 0;
    /// Columns that no earlier push had. They take the next indexes.
    std::vector<std::string> newColumns;
    /// Whether the rows may lack columns that later ones have.
    bool isSparse = false;
    /// A column's values, as they came or in its type.
    std::function<ColumnPtr(uint32_t index, const SourceColumn&)> load;
  };

  /// `declared` has the parameters, and for any column of any table no values, in the type that the caller chose.
  Stream(Engine& engine, const QueryText& text, Catalog& declared, RunOptions runOptions, StreamOptions options,
         DateOrder dateOrder);
  ~Stream();

  /// Each gives the rows that it has settled. If there are none and the columns are as in the last result without rows,
  /// it gives nothing. After an Error, the stream is as it was; after `bad_alloc`, it can only be destroyed.
  std::optional<QueryResult> push(const Push& push);
  std::optional<QueryResult> advanceTo(const ColumnPtr& time);
  std::optional<QueryResult> end();

 private:
  struct Binding;
  class SourceCatalog;

  ColumnPtr conform(ColumnPtr values, SourceColumn& column);
  SourceColumn sourceColumn(const std::string& table, const std::string& name) const;
  std::unique_ptr<Binding> bind(std::span<const SourceColumn> columns, bool isSparse,
                                const std::function<Type(uint32_t)>& typeOf);
  std::optional<QueryResult> pushToNewBinding(const Push& push);
  std::optional<QueryResult> resultOf(const std::optional<Relation>& output);

  Engine& engine_;
  std::shared_ptr<const ast::Query> query_;
  Catalog& declared_;
  /// For each step.
  std::optional<double> timeoutMs_;
  StreamOptions options_;
  DateOrder dateOrder_;
  RunContext context_;
  std::vector<SourceColumn> columns_;
  std::unique_ptr<Binding> binding_;
  bool gaveEmptyResult_ = false;
  /// Of the current push, by index.
  std::vector<ColumnPtr> loaded_;
};

}  // namespace rowrex
