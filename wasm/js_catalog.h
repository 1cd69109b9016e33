#pragma once

#include "plan/catalog.h"

namespace rowrex::wasm {

/// Passes the core's questions on to the catalog of the query that is running. See wasm/src/catalog.ts.
class JsCatalog final : public Catalog {
 public:
  std::vector<std::string> tableNames(const std::string& wanted) override;
  Shape shapeOf(const std::string& table) override;
  Shape glanceAt(const std::string& table) override;
  ColumnPtr load(const std::string& table, const std::string& column) override;
  std::vector<std::string> parameterNames() override;
  ColumnPtr parameter(const std::string& name) override;
};

}  // namespace rowrex::wasm
