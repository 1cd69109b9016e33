#pragma once

#include <optional>

#include "core/column.h"
#include "core/run_context.h"
#include "core/time_text.h"

namespace rowrex {

/// How a caller wants a column read.
struct ColumnRequest {
  /// For errors, as in "column `price`".
  std::string label;
  std::optional<Type> type;
  DateOrder dateOrder = DateOrder::Unknown;
};

/// Turns NaN into NULL.
void markNaNsAsNull(Column& doubles);
/// From doubles that count milliseconds, to timestamps or intervals.
Column fromMilliseconds(const Column& doubles, Type type, const ColumnRequest& request);

/// Gives a caller's column its final type: the requested one, or else a date or timestamp if its texts spell those.
ColumnPtr settleType(ColumnPtr column, const ColumnRequest& request, Host& host);

}  // namespace rowrex
