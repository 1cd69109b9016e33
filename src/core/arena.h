#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/buffer.h"

namespace rowrex {

/// Memory for texts and arrays that is released all at once. What it hands out never moves.
class Arena {
 public:
  struct Mark {
    size_t block = 0;
    size_t used = 0;
  };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  Arena(Arena&&) = default;
  Arena& operator=(Arena&&) = default;
  ~Arena() = default;

  void* allocate(size_t bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    if (top_.block >= blocks_.size() || bytes > blocks_[top_.block].size() - top_.used) startBlock(bytes);
    top_.used += bytes;
    return blocks_[top_.block].data() + (top_.used - bytes);
  }

  Mark mark() const { return top_; }
  /// Releases, for reuse, all that was allocated since the mark.
  void rewind(Mark mark) { top_ = mark; }
  void clear() { top_ = {}; }

 private:
  void startBlock(size_t bytes) {
    const size_t block = top_.block + (top_.used > 0 ? 1 : 0);
    if (block == blocks_.size()) blocks_.emplace_back();
    if (blocks_[block].size() <= bytes) {
      blocks_[block] = Buffer<std::byte>(std::max(bytes, size_t{256} << std::min<size_t>(block, 12)));
    }
    top_ = {block, 0};
  }

  std::vector<Buffer<std::byte>> blocks_;
  Mark top_;
};

}  // namespace rowrex
