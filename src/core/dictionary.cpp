#include "core/dictionary.h"

#include "core/hash.h"

namespace rowrex {

uint64_t Dictionary::Hash::operator()(std::string_view text) const { return BytesHash()(text); }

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
