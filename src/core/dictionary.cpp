#include "core/dictionary.h"

namespace rowrex {

int32_t Dictionary::intern(std::string_view text) {
  const auto [entry, isNew] = codes_.try_emplace(text, static_cast<int32_t>(cells_.size()));
  if (!isNew) return entry->second;
  try {
    const Value stored = Value::ofText(text, storage_);
    cells_.push_back(stored.cell);
    entry->first = stored.text();  // an equal key, which lasts
  } catch (...) {
    codes_.erase(entry);
    throw;
  }
  return entry->second;
}

void Dictionary::reserve(size_t texts) {
  cells_.reserve(texts + 1);
  codes_.reserve(texts);
}

}  // namespace rowrex
