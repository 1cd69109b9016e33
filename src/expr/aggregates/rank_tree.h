#pragma once

// Finds the kth smallest of a changing set of keys. It is a binary trie without nodes of one child, in which every node
// counts the keys below it. An operation follows one path, of about log₂ n nodes and never more than 65, whatever the
// order of the keys. There is no balancing, so taking the latest key out again restores the tree exactly.

#include <array>
#include <bit>
#include <cstdint>

#include "core/buffer.h"

namespace rowrex {

class RankTree {
 public:
  uint32_t size() const { return nodes_.empty() ? 0 : nodes_[0].count; }
  void clear() { nodes_.clear(); }

  void push(uint64_t key) {
    const Node leaf{.key = key, .count = 1};
    if (nodes_.empty()) return nodes_.push_back(leaf);
    Node* node = nodes_.data();
    for (; widthOf(key ^ node->key) <= node->width; node = &nodes_[node->children[node->sideOf(key)]]) {
      ++node->count;
      if (node->width == 0) return;
    }
    const Node moved = *node;
    *node = {.key = key, .count = moved.count + 1, .width = widthOf(key ^ moved.key)};
    node->children[node->sideOf(moved.key)] = nodes_.size();
    node->children[node->sideOf(key)] = nodes_.size() + 1;
    nodes_.push_back(moved);
    nodes_.push_back(leaf);
  }

  /// The key must be the latest one that is still in the tree.
  void pop(uint64_t key) {
    if (size() == 1) return clear();
    for (Node* node = nodes_.data();;) {
      --node->count;
      if (node->width == 0) return;
      Node* child = &nodes_[node->children[node->sideOf(key)]];
      if (child->count == 1) {
        *node = nodes_[nodes_.size() - 2];
        return nodes_.resize(nodes_.size() - 2);
      }
      node = child;
    }
  }

  /// Ranks count from 0.
  uint64_t at(uint32_t rank) const {
    const Node* node = nodes_.data();
    while (node->width > 0) {
      const uint32_t smaller = nodes_[node->children[0]].count;
      node = &nodes_[node->children[rank < smaller ? 0 : 1]];
      if (rank >= smaller) rank -= smaller;
    }
    return node->key;
  }

 private:
  struct Node {
    /// Any of the keys below. They differ only in their lowest `width` bits.
    uint64_t key;
    uint32_t count;
    uint32_t width;
    std::array<uint32_t, 2> children;

    size_t sideOf(uint64_t other) const { return other >> (width - 1) & 1; }
  };

  static uint32_t widthOf(uint64_t bits) { return std::bit_width(bits); }

  Buffer<Node> nodes_;
};

}  // namespace rowrex
