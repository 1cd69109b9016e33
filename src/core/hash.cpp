#include "core/hash.h"

#include <cstring>

namespace rowrex {

uint64_t BytesHash::operator()(std::string_view bytes) const {
  constexpr auto kMix = WordHash::mixed;
  const auto read = [&](size_t at, auto word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    return uint64_t{word};
  };
  const size_t size = bytes.size();
  uint64_t hash = kMix(size);
  if (size >= sizeof(uint64_t)) {
    const size_t last = size - sizeof(uint64_t);
    for (size_t at = 0; at < last; at += sizeof(uint64_t)) hash = kMix(kMix(hash ^ read(at, uint64_t{})));
    hash ^= read(last, uint64_t{});
  } else if (size >= sizeof(uint32_t)) {
    hash ^= read(0, uint32_t{}) << 32 | read(size - sizeof(uint32_t), uint32_t{});
  } else {
    for (const char byte : bytes) hash = hash << 8 | static_cast<uint8_t>(byte);
  }
  return WordHash()(hash);
}

}  // namespace rowrex
