#include "core/column.h"

#include <algorithm>

#include "core/deadline.h"

namespace rowrex {
namespace {

template <class T>
Buffer<T> gather(const Buffer<T>& source, std::span<const RowId> rows, bool anyGaps, T gap) {
  Buffer<T> result(rows.size());
  const T* values = source.data();
  inTimedSlices(rows.size(), [&](size_t begin, size_t end) {
    const auto slice = rows.subspan(begin, end - begin);
    if (anyGaps) {
      std::ranges::transform(slice, &result[begin], [=](RowId row) { return row == kNoRow ? gap : values[row]; });
    } else {
      std::ranges::transform(slice, &result[begin], [=](RowId row) { return values[row]; });
    }
  });
  return result;
}

template <class T>
bool contains(std::span<const T> values, T wanted) {
  T found = 0;  // no early exit, so that the loop is vectorised
  for (const T value : values) found |= value == wanted ? 1 : 0;
  return found != 0;
}

template <class T>
Buffer<State> nullWhere(std::span<const T> values, T marker) {
  Buffer<State> states(values.size());
  std::ranges::transform(values, states.data(), [=](T value) { return value == marker ? State::Null : State::Valid; });
  return states;
}

}  // namespace

void Column::widen(RowId begin, size_t count, Cell* cells) const {
  if (!isNarrow()) {
    std::copy_n(wide.data() + begin, count, cells);
  } else if (dictionary) {
    const Cell* texts = dictionary->cells();
    std::transform(&narrow[begin], &narrow[begin] + count, cells, [=](int32_t code) { return texts[code]; });
  } else {
    std::copy_n(narrow.data() + begin, count, cells);
  }
}

void Column::deriveStates() {
  if (contains<int32_t>(narrow, 0)) states = nullWhere<int32_t>(narrow, 0);
}

bool hasGaps(std::span<const RowId> rows) { return contains(rows, kNoRow); }

Column take(const Column& column, std::span<const RowId> rows) {
  const bool anyGaps = hasGaps(rows);
  Column result{.type = column.type, .dictionary = column.dictionary, .storage = column.storage};
  if (column.isNarrow() || column.dictionary) {
    result.narrow = gather(column.narrow, rows, anyGaps, 0);
  } else {
    result.wide = gather<Cell>(column.wide, rows, anyGaps, 0);
  }
  if (column.mayHaveNulls()) {
    result.states = gather(column.states, rows, anyGaps, State::Null);
  } else if (anyGaps) {
    result.states = nullWhere(rows, kNoRow);
  }
  return result;
}

Column scatter(const Column& column, std::span<const RowId> places) {
  const auto moved = [places]<class T>(const Buffer<T>& source) {
    Buffer<T> result(source.size());
    T* values = result.data();
    inTimedSlices(source.size(), [=, from = source.data()](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) values[places[row]] = from[row];
    });
    return result;
  };
  return {column.type,          moved(column.narrow), moved(column.wide),
          moved(column.states), column.dictionary,    column.storage};
}

Column nullColumn(Type type, size_t size) { return take(ColumnBuilder(type).finish(), RowIds(size, kNoRow)); }

Column integerColumn(Buffer<int32_t> values) { return {.type = Kind::Bigint, .narrow = std::move(values)}; }

Column concatenate(Type type, std::span<const ColumnPtr> parts) {
  size_t size = 0;
  for (const ColumnPtr& part : parts) size += part->size();
  if (type == Kind::Varchar) {
    const auto dictionary = std::make_shared<Dictionary>();
    Column result{.type = type, .dictionary = dictionary};
    result.narrow.reserve(size);
    for (const ColumnPtr& part : parts) {
      Buffer<int32_t> recoded(part->dictionary->size(), 0);
      std::ranges::transform(part->narrow, result.narrow.extend(part->size()), [&](int32_t code) {
        if (code != 0 && recoded[code] == 0) recoded[code] = dictionary->intern((*part->dictionary)[code].text());
        return recoded[code];
      });
    }
    result.deriveStates();
    return result;
  }
  constexpr size_t kBatch = 1024;
  ColumnBuilder builder(type, size);
  Buffer<Cell> cells(kBatch);
  for (const ColumnPtr& part : parts) {
    for (RowId begin = 0; begin < part->size(); begin += kBatch) {
      const size_t count = std::min<size_t>(kBatch, part->size() - begin);
      Deadline::spend(count);
      part->widen(begin, count, cells.data());
      builder.append(cells.data(), part->mayHaveNulls() ? &part->states[begin] : nullptr, count);
    }
  }
  return builder.finish();
}

ColumnBuilder::ColumnBuilder(Type type, size_t expectedRows) : column_{.type = type} {
  if (type == Kind::Varchar) {
    column_.dictionary = dictionary_ = std::make_shared<Dictionary>();
    column_.narrow.reserve(expectedRows);
  } else {
    if (type.isIndirect()) column_.storage = storage_ = std::make_shared<Arena>();
    column_.wide.reserve(expectedRows);
  }
}

void ColumnBuilder::append(const Cell* cells, const State* states, size_t count) {
  if (states == nullptr && !column_.mayHaveNulls() && !column_.type.isIndirect()) {
    return column_.wide.append({cells, count});
  }
  for (size_t i = 0; i < count; ++i) append({cells[i], states != nullptr ? states[i] : State::Valid});
}

void ColumnBuilder::appendState(Value value) {
  if (!column_.mayHaveNulls()) column_.states = Buffer<State>(column_.size(), State::Valid);
  column_.states.push_back(value.orRaise().state);
}

void ColumnBuilder::appendIndirect(Value value) {
  if (dictionary_) {
    column_.narrow.push_back(value.isNull() ? 0 : dictionary_->intern(value.text()));
  } else {
    column_.wide.push_back(copyValue(column_.type, value, *storage_).cell);
  }
}

}  // namespace rowrex
