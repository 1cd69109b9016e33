#pragma once

#include "expr/registry.h"
#include "plan/catalog.h"
#include "plan/plan.h"
#include "plan/time_range.h"
#include "syntax/ast.h"
#include "syntax/query_text.h"

namespace rowrex {

/// How to patch a query's stored result when the input has changed within a range of time.
class Refresh {
 public:
  /// A way from a table to the output.
  struct Path {
    std::string table;
    std::string timeColumn;
    /// The outermost first.
    std::vector<const plan::Recognize*> clauses;
  };

  /// Refuses a query whose result cannot be patched.
  Refresh(const QueryText& text, const ast::Query& query, Catalog& catalog, const Registry& userFunctions, Host& host);

  const std::vector<Path>& paths() const { return paths_; }
  /// The output column that holds the time at which a match starts.
  const std::string& startColumn() const { return start_->name; }
  /// What to read a range as whose ends were given in this type.
  Type timeType(Type given) const;

  /// The starts of all matches that the change may have made, altered or ended.
  TimeRange toReplace(const TimeRange& changed) const { return widened(changed, true); }
  /// The input that matches with those starts may take.
  TimeRange toRead(const TimeRange& replaced) const { return widened(replaced, false); }

 private:
  TimeRange widened(const TimeRange& range, bool towardsStarts) const;

  std::unique_ptr<plan::Query> plan_;
  const plan::OutputColumn* start_ = nullptr;
  std::vector<Path> paths_;
};

}  // namespace rowrex
