#include "inspect/source_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"

namespace rowrex {

SourceText::SourceText(std::string_view text) : text_(text) {
  // The lexer does not count a byte-order mark.
  Offset at = text.starts_with("\xEF\xBB\xBF") ? Offset{3, 1} : Offset{0, 0};
  for (offsets_.push_back(at); at.bytes < text.size(); offsets_.push_back(at)) {
    const uint32_t next = skipCodePoints(text, at.bytes, 1);
    at.units += countUtf16Units(text.substr(at.bytes, next - at.bytes));
    at.bytes = next;
  }
}

SourceText::Offset SourceText::offsetOf(int32_t codePoint) const {
  return offsets_[std::min<size_t>(codePoint, offsets_.size() - 1)];
}

std::string_view SourceText::textOf(Span span) const {
  if (!span.known() || span.end < span.begin) return {};
  return text_.substr(0, offsetOf(span.end).bytes).substr(offsetOf(span.begin).bytes);
}

nlohmann::json SourceText::describe(Span span) const {
  if (!span.known()) return nullptr;
  nlohmann::json result;
  result["start"] = offsetOf(span.begin).units;
  result["end"] = offsetOf(std::max(span.begin, span.end)).units;
  return result;
}

}  // namespace rowrex
