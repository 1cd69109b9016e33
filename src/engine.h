#pragma once

#include <list>
#include <nlohmann/json_fwd.hpp>

#include "expr/user_functions.h"
#include "inspect/searched_rows.h"
#include "inspect/trace.h"
#include "plan/catalog.h"
#include "syntax/parse.h"
#include "translate/trino/translate.h"

namespace rowrex {

class KeptPlan;

/// The core's front door. Every failure is an Error, after which the engine is as it was.
class Engine {
 public:
  explicit Engine(Host& host) : host_(host) {}

  /// Parses the text and compiles its patterns, or finds them in the cache. Names and types are checked by each run,
  /// since they come with the data.
  std::shared_ptr<const ast::Query> compile(const QueryText& text);
  QueryResult run(const QueryText& text, Catalog& catalog, RunOptions options = {});
  /// The plan that `run` would execute.
  std::unique_ptr<plan::Query> bind(const ast::Query& query, Catalog& catalog, RunContext& context) const;
  nlohmann::json explain(const QueryText& text, Catalog& catalog, RunOptions options = {});
  /// SQL that gives the same result on Trino.
  std::string translate(const QueryText& text, Catalog& catalog, RunOptions options, trino::IsFlat isFlat);
  /// What to read and what to replace after a change from the parameter `changed.from` to `changed.to`.
  nlohmann::json planRefresh(const QueryText& text, Catalog& catalog);
  Host& host() const { return host_; }
  Trace trace(const QueryText& text, Catalog& catalog, RunOptions options, const TraceRequest& request);
  std::optional<SearchedRows> partitions(const QueryText& text, Catalog& catalog, RunOptions options);
  void defineFunction(const UserFunction& function);

 private:
  struct Cached {
    QueryText text;
    ParsedQuery parsed;
    /// Of the latest run, while that is not in use.
    std::shared_ptr<KeptPlan> plan;
  };

  Cached& cached(const QueryText& text);

  Host& host_;
  UserFunctions userFunctions_;
  /// The most recently used comes first.
  std::list<Cached> cache_;
  size_t cachedBytes_ = 0;
};

/// A diagnostic with its line, column and excerpt, and its span in UTF-16 units.
nlohmann::json describe(const Diagnostic& diagnostic, std::string_view queryText);
nlohmann::json describe(const Error& error, std::string_view queryText);

}  // namespace rowrex
