#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.h"
#include "core/time_text.h"
#include "core/value.h"

namespace rowrex {

/// How a caller wants a column read.
struct ColumnRequest {
  /// For errors, as in "column `price`".
  std::string label;
  std::optional<Type> type;
  DateOrder dateOrder = DateOrder::Unknown;
  /// For errors, as in "in row 3". Without it, a row is named by its index.
  std::function<std::string(RowId)> placeOf;
  /// Whether the type is only that of a stream's earlier rows, and so no licence to drop anything.
  bool isTypeAssumed = false;

  std::string place(RowId row) const { return placeOf ? placeOf(row) : concat("at index ", row); }

  [[noreturn]] void refuse(std::string_view cell, RowId row, std::string_view problem, std::string advice = {}) const {
    inputError("invalid_value", concat(label, " has ", quoteForMessage(cell), " ", place(row), ", which ", problem),
               std::move(advice));
  }
};

}  // namespace rowrex
