#include "exec/cells.h"

#include <algorithm>
#include <array>

#include "core/deadline.h"
#include "exec/cell_numbers.h"

namespace rowrex {
namespace {

[[gnu::noinline]] bool isAmong(std::string_view text, Texts words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return equalsIgnoringAsciiCase(text, word); });
}

/// What programs write for a missing value. Among text it is text: `NA` is also Namibia.
bool isNullMarker(std::string_view text) {
  static constexpr auto kMarkers = std::to_array<std::string_view>({"NA", "NaN", "NaT", "NULL", "\\N", "#N/A", "<NA>"});
  return !text.empty() && !isDigit(text.back()) && isAmong(text, kMarkers);
}

/// What people type where they have no value. It could also mean zero, so it is a stray, however often it occurs.
bool isPlaceholder(std::string_view text) {
  static constexpr auto kPlaceholders =
      std::to_array<std::string_view>({"n/a", "n.a.", "None", "nil", "-", "--", "–", "—", "?", ".", "..", "...", "*"});
  return isAmong(text, kPlaceholders) || (text.starts_with('#') && text.ends_with('!'));
}

bool isBoolean(std::string_view text) {
  static constexpr auto kBooleans = std::to_array<std::string_view>({"true", "false"});
  return text.empty() || isAmong(text, kBooleans);
}

Column booleanColumn(Texts cells) {
  ColumnBuilder builder(Kind::Boolean, cells.size());
  for (const std::string_view cell : cells)
    builder.append(cell.empty() ? Value() : Value::ofBoolean(asciiUpper(cell.front()) == 'T'));
  return builder.finish();
}

/// The cells for reading as anything but text: trimmed, and with the markers as NULL. Mostly no copy is needed.
class Values {
 public:
  explicit Values(Texts cells) : cells_(cells) {
    for (size_t row = 0; row < cells.size(); ++row) {
      const std::string_view cell = cells[row];
      if (cell.data() == nullptr ||
          (!cell.empty() && cell.front() > ' ' && (isDigit(cell.back()) || cell.back() == 'Z')))
        continue;
      const std::string_view value = trimSpaces(cell);
      const bool isNull = value.empty() || isNullMarker(value);
      if (!isNull && value.size() == cell.size()) continue;
      if (changed_.empty()) changed_.append(cells);
      changed_[row] = isNull ? std::string_view() : value;
    }
  }

  Texts texts() const { return changed_.empty() ? cells_ : Texts(changed_); }

 private:
  Texts cells_;
  Buffer<std::string_view> changed_;
};

int32_t codeOf(std::string_view cell, Dictionary& dictionary) {
  return cell.data() == nullptr ? 0 : dictionary.intern(cell);
}

/// Finds the codes of short texts without a look at the dictionary.
class CodeCache {
 public:
  /// V8 switches to optimised code only between calls.
  [[gnu::noinline]] void write(Texts texts, int32_t* codes, Dictionary& dictionary) {
    constexpr uint64_t kMix = 0x9E3779B97F4A7C15;
    Slot* slots = slots_.data();
    for (const std::string_view text : texts) {
      if (text.empty() || text.size() > 2 * sizeof(uint64_t)) {
        *codes++ = codeOf(text, dictionary);
        continue;
      }
      const Key key = keyOf(text);
      Slot& slot = slots[(key.head * kMix + key.tail) * kMix >> (64 - kSlotBits)];
      if (slot.key != key) slot = {key, dictionary.intern(text)};
      *codes++ = slot.code;
    }
  }

 private:
  /// The two ends, which may overlap, cover the whole text.
  struct Key {
    uint64_t head = 0;
    uint64_t tail = 0;
    size_t size = 0;

    bool operator==(const Key&) const = default;
  };
  struct Slot {
    Key key;
    int32_t code = 0;
  };
  static constexpr int kSlotBits = 13;

  template <class Word>
  static Key endsOf(std::string_view text) {
    Word head = 0;
    Word tail = 0;
    std::memcpy(&head, &text.front(), sizeof(Word));
    std::memcpy(&tail, &text[text.size() - sizeof(Word)], sizeof(Word));
    return {head, tail, text.size()};
  }
  [[gnu::always_inline]] static Key keyOf(std::string_view text) {
    if (text.size() >= 8) return endsOf<uint64_t>(text);
    if (text.size() >= 4) return endsOf<uint32_t>(text);
    return text.size() >= 2 ? endsOf<uint16_t>(text) : endsOf<uint8_t>(text);
  }

  Buffer<Slot> slots_{size_t{1} << kSlotBits, {}};
};

/// Fewer digits are more likely seconds, or a date without separators.
bool areMilliseconds(Texts sample) {
  return std::ranges::all_of(
      sample, [](std::string_view text) { return text.size() >= 12 && std::ranges::all_of(text, isDigit); });
}

Column readAsRequested(Texts cells, Texts sample, const CellStyle& style, const ColumnRequest& request, Type type) {
  if (type == Kind::Varchar) return textColumn(cells);
  const Values cleaned(cells);
  const Texts values = cleaned.texts();
  if (type.isTime() && !areMilliseconds(sample)) return readTimes(values, request, kStrayCellAdvice);
  std::optional<Column> numbers = type.isTime() || type.isNumber() ? readNumbers(values, style, request) : std::nullopt;
  return numbers ? std::move(*numbers) : textColumn(values);
}

}  // namespace

Column textColumn(Texts cells) {
  const auto dictionary = std::make_shared<Dictionary>();
  Column column{.type = Kind::Varchar, .narrow = Buffer<int32_t>(cells.size()), .dictionary = dictionary};
  constexpr size_t kFewCells = 10'000;
  if (cells.size() <= kFewCells) {
    std::ranges::transform(cells, column.narrow.data(),
                           [&](std::string_view cell) { return codeOf(cell, *dictionary); });
  } else {
    CodeCache cache;
    inTimedSlices(cells.size(), [&](size_t begin, size_t end) {
      cache.write(cells.subspan(begin, end - begin), &column.narrow[begin], *dictionary);
    });
  }
  column.deriveStates();
  return column;
}

Column readCells(Buffer<std::string_view> cells, const CellStyle& style, const ColumnRequest& request) {
  for (const std::string& null : style.nulls) std::ranges::replace(cells, null, std::string_view());
  const std::vector<std::string_view> sample = sampleTexts(cells.size(), [&](RowId row) {
    return isNullMarker(cells[row]) || isPlaceholder(cells[row]) ? std::string_view() : cells[row];
  });
  if (request.type) return readAsRequested(cells, sample, style, request, *request.type);

  if (sample.empty()) {
    const auto saysNothing = [&](std::string_view cell) {
      return cell.data() == nullptr || (style.areFirstOfMany && isNullMarker(cell));
    };
    if (std::ranges::all_of(cells, saysNothing)) return nullColumn(Kind::Null, cells.size());
  } else if (isMostlyTimes(sample)) {
    return readTimes(Values(cells).texts(), request, kStrayCellAdvice);
  } else if (isMostlyNumbers(sample, style)) {
    if (auto numbers = readNumbers(Values(cells).texts(), style, request)) return std::move(*numbers);
  } else if (!style.areStrings && std::ranges::all_of(sample, isBoolean)) {
    const Values values(cells);
    if (std::ranges::all_of(values.texts(), isBoolean)) return booleanColumn(values.texts());
  }
  return textColumn(cells);
}

}  // namespace rowrex
