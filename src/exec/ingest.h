#pragma once

#include "core/column.h"
#include "core/run_context.h"
#include "exec/text_times.h"

namespace rowrex {

/// From doubles that count milliseconds, to timestamps or intervals.
Column fromMilliseconds(Column doubles, Type type, const ColumnRequest& request);

/// From integers that count some unit, to the microseconds of `type`: times `factor`, then over `divisor`.
Column fromTimeUnits(Column counts, Type type, int64_t factor, int64_t divisor, const ColumnRequest& request);

/// Whether a caller's texts are to be read as times. `textAt` gives an empty one for NULL.
bool spellsTimes(size_t rows, const std::function<std::string_view(RowId)>& textAt, const ColumnRequest& request);
/// Reads each text once. `places` says which one each row has, with kNoRow for NULL. Without any, each row has its own.
Column readTimesAt(Texts texts, std::span<const RowId> places, const ColumnRequest& request);
/// Those two, for a column of text.
ColumnPtr settleText(ColumnPtr column, const ColumnRequest& request);

/// Gives a caller's column its final type: the requested one, or else a date or timestamp if its texts spell those.
ColumnPtr settleType(ColumnPtr column, const ColumnRequest& request, Host& host);

}  // namespace rowrex
