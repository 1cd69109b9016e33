#include "core/dictionary.h"

#include <cstring>

namespace rowrex {

uint64_t Dictionary::Hash::operator()(std::string_view text) const {
  const auto mixed = [](uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15;
    return bits ^ bits >> 32;
  };
  const auto wordAt = [&](size_t at) {
    uint64_t word = 0;
    std::memcpy(&word, &text[at], sizeof word);
    return word;
  };
  uint64_t hash = text.size();
  if (text.size() < sizeof hash) {
    for (const char byte : text) hash = hash << 8 | static_cast<uint8_t>(byte);
  } else {
    const size_t last = text.size() - sizeof hash;
    for (size_t at = 0; at < last; at += sizeof hash) hash = mixed(mixed(hash) ^ wordAt(at));
    hash = mixed(hash) ^ wordAt(last);
  }
  return mixed(mixed(hash));
}

int32_t Dictionary::intern(std::string_view text) {
  if (const auto found = codes_.find(text); found != codes_.end()) return found->second;
  const Value stored = Value::ofText(text, storage_);
  const auto code = static_cast<int32_t>(cells_.size());
  cells_.push_back(stored.cell);
  codes_.emplace(stored.text(), code);
  return code;
}

void Dictionary::reserve(size_t texts) {
  cells_.reserve(texts + 1);
  codes_.reserve(texts);
}

}  // namespace rowrex
