#pragma once

#include <string>
#include <vector>

#include "core/column.h"

namespace rowrex {

/// The tables and parameters of one run. A column is loaded only when the query turns out to read it.
class Catalog {
 public:
  Catalog() = default;
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;
  virtual ~Catalog() = default;

  struct Shape {
    uint32_t rows = 0;
    /// With neither rows nor columns, a table has every column that is asked of it.
    std::vector<std::string> columnNames;
    /// The same goes for a table that says so.
    bool isOpen = false;
    /// Whether it may have more columns than these, of which there is at least one.
    bool isPartial = false;
  };

  /// `wanted` is the name that the query uses, which a catalog with a single unnamed table adopts.
  virtual std::vector<std::string> tableNames(const std::string& wanted) = 0;
  virtual Shape shapeOf(const std::string& table) = 0;
  /// May be partial, where finding all columns takes a pass over the rows.
  virtual Shape glanceAt(const std::string& table) { return shapeOf(table); }
  virtual ColumnPtr load(const std::string& table, const std::string& column) = 0;

  virtual std::vector<std::string> parameterNames() = 0;
  /// As a column of one row.
  virtual ColumnPtr parameter(const std::string& name) = 0;
};

}  // namespace rowrex
