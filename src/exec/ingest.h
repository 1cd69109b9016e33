#pragma once

#include "core/column.h"
#include "core/run_context.h"
#include "exec/column_request.h"

namespace rowrex {

/// Turns NaN into NULL.
void markNaNsAsNull(Column& doubles);
/// From doubles that count milliseconds, to timestamps or intervals.
Column fromMilliseconds(const Column& doubles, Type type, const ColumnRequest& request);

/// From integers that count some unit, to the microseconds of `type`: times `factor`, then over `divisor`.
Column fromTimeUnits(Column counts, Type type, int64_t factor, int64_t divisor, const ColumnRequest& request);

/// Gives a caller's column its final type: the requested one, or else a date or timestamp if its texts spell those.
ColumnPtr settleType(ColumnPtr column, const ColumnRequest& request, Host& host);

}  // namespace rowrex
