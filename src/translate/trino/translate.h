#pragma once

#include <functional>

#include "expr/registry.h"
#include "plan/catalog.h"
#include "syntax/ast.h"

namespace rowrex::trino {

/// Whether a known column's dots are part of its name, rather than the way into a ROW.
using IsFlat = std::function<bool(const std::string& table, const std::string& column)>;

struct Settings {
  /// Without it, Trino's clock tells the time.
  std::optional<int64_t> now;
  /// If the caller has named it, it exists.
  std::string timeColumn;
  IsFlat isFlat;
};

/// SQL that gives the query's result on Trino. A table without rows and column names is one whose columns are not
/// known.
std::string translate(const ast::Query& query, Catalog& catalog, const Registry& userFunctions, Host& host,
                      Settings settings);

}  // namespace rowrex::trino
