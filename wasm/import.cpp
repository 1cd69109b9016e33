#include "import.h"

#include <emscripten/bind.h>

#include <algorithm>

#include "core/text.h"

namespace rowrex::wasm {
namespace {

template <class T, class Stored>
val resizedView(Buffer<Stored>& buffer, size_t size) {
  return guarded({}, [&] {
    buffer.resize(size);
    return val(emscripten::typed_memory_view(size, reinterpret_cast<T*>(buffer.data())));
  });
}

}  // namespace

val Draft::int32s(uint32_t rows) { return resizedView<int32_t>(column_.narrow, rows); }
val Draft::int64s(uint32_t rows) { return resizedView<int64_t>(column_.wide, rows); }
val Draft::doubles(uint32_t rows) { return resizedView<double>(column_.wide, rows); }
val Draft::nulls() { return resizedView<uint8_t>(column_.states, column_.size()); }
val Draft::textBytes(uint32_t bytes) { return resizedView<uint8_t>(bytes_, bytes); }
val Draft::textLengths(uint32_t count) { return resizedView<uint32_t>(lengths_, count); }

val Draft::addTexts() {
  return guarded({}, [&] {
    if (!dictionary_) {
      dictionary_ = std::make_shared<Dictionary>();
      codeOfSent_.push_back(0);
    }
    const char* next = bytes_.data();
    for (const uint32_t length : lengths_) {
      const char* begin = next;
      for (uint32_t units = 0; units < length; ++units) {
        const auto lead = static_cast<uint8_t>(*next);
        next += lead < 0x80 ? 1 : std::countl_one(lead);
        units += lead >= 0xF0 ? 1 : 0;
      }
      codeOfSent_.push_back(dictionary_->intern({begin, next}));
    }
    return val::undefined();
  });
}

Column Draft::finishTexts() {
  if (dictionary_->size() != codeOfSent_.size()) {
    for (int32_t& code : column_.narrow) code = codeOfSent_[code];
  }
  column_.type = Kind::Varchar;
  column_.dictionary = dictionary_;
  column_.deriveStates();
  return std::move(column_);
}

Column Draft::finishArrays(const Column& elements) const {
  ColumnBuilder builder(elements.type.array(), column_.size());
  Arena arena;
  Buffer<Value> values;
  RowId next = 0;
  for (RowId row = 0; row < column_.size(); ++row) {
    values.resize(column_.narrow[row]);
    for (Value& value : values) value = elements[next++];
    builder.append(column_[row].isNull() ? Value() : Value::ofArray(values, arena));
    arena.clear();
  }
  return builder.finish();
}

val Draft::finish(const std::string& kind, const std::string& label, const val& elements) {
  return guarded({}, [&] {
    if (kind == "string") {
      column_ = finishTexts();
    } else if (kind == "array") {
      column_ = finishArrays(*elements.as<const ColumnHandle&>().column);
    } else if (kind == "null") {
      column_ = nullColumn(Kind::Null, column_.size());
    } else if (kind == "number" || kind == "date") {
      column_.type = Kind::Double;
      markNaNsAsNull(column_);
      if (kind == "date") column_ = fromMilliseconds(column_, Kind::Timestamp, {label});
    } else if (kind == "bigint") {
      column_.type = Type(Kind::Bigint).markedFromBigInts();
    } else {
      column_.type = kind == "boolean" ? Kind::Boolean : Kind::Bigint;
    }
    return val(ColumnHandle{share(std::move(column_))});
  });
}

}  // namespace rowrex::wasm
