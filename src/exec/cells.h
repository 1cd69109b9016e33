#pragma once

// Gives a type to a column of a text file. A sample of the cells says what the column is meant to hold, and then every
// cell has to fit: a stray one is an error, since falling back to text would change the order unnoticed.

#include <string>
#include <vector>

#include "exec/text_times.h"

namespace rowrex {

/// What the file and its reader's options say about the cells.
struct CellStyle {
  /// '.' or ',' if the caller has set it, else 0.
  char decimalMark = 0;
  /// What the rest of the file suggests for a column that reads either way, or 0.
  char likelyDecimalMark = 0;
  /// Texts that stand for NULL, in any column.
  std::vector<std::string> nulls;
  /// Whether the file says that they are all strings, as JSON can.
  bool areStrings = false;
  /// Whether they are a part of a stream, whose later cells will have to fit the same type.
  bool areFirstOfMany = false;
};

/// A cell without data is NULL. Where the request has a type, the result may still need `settleType` to reach it.
Column readCells(Buffer<std::string_view> cells, const CellStyle& style, const ColumnRequest& request);

/// Cells without data are NULL.
Column textColumn(Texts cells);

}  // namespace rowrex
