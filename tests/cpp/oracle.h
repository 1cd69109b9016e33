#pragma once

// A plain backtracker over the pattern tree. It shares nothing with the automata, so it shows their compiler's bugs
// too.

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <vector>

#include "pattern/pattern.h"

namespace rowrex::test {

struct OracleLabel {
  VariableId variable;
  bool excluded;
};

using OracleLabels = std::vector<OracleLabel>;

class Oracle {
 public:
  /// Whether the last of the labels fits its row.
  using Condition = std::function<bool(size_t start, const OracleLabels&)>;

  Oracle(size_t rows, Condition condition) : rows_(rows), condition_(std::move(condition)) {}

  std::optional<OracleLabels> matchAt(const Pattern& pattern, size_t start) {
    start_ = start;
    labels_.clear();
    return match(pattern, false, [] { return true; }) ? std::optional(labels_) : std::nullopt;
  }

 private:
  using Rest = std::function<bool()>;
  using Op = Pattern::Op;

  size_t row() const { return start_ + labels_.size(); }

  bool match(const Pattern& pattern, bool excluded, const Rest& rest) {
    switch (pattern.op) {
      case Op::PartitionStart: return row() == 0 && rest();
      case Op::PartitionEnd: return row() == rows_ && rest();
      case Op::Exclude: return match(pattern.children[0], true, rest);
      case Op::Repeat: return repeat(pattern, 0, excluded, rest);
      case Op::Alternation:
        return std::ranges::any_of(pattern.children,
                                   [&](const Pattern& child) { return match(child, excluded, rest); });
      case Op::Variable:
        if (row() == rows_) return false;
        labels_.push_back({pattern.variable, excluded});
        if (condition_(start_, labels_) && rest()) return true;
        labels_.pop_back();
        return false;
      case Op::Sequence:
      case Op::Permute: break;
    }
    std::vector<size_t> order(pattern.children.size());
    std::iota(order.begin(), order.end(), 0);
    do {
      if (inOrder(pattern, order, excluded, rest)) return true;
    } while (pattern.op == Op::Permute && std::ranges::next_permutation(order).found);
    return false;
  }

  bool inOrder(const Pattern& parent, std::span<const size_t> order, bool excluded, const Rest& rest) {
    if (order.empty()) return rest();
    return match(parent.children[order[0]], excluded,
                 [&] { return inOrder(parent, order.subspan(1), excluded, rest); });
  }

  bool repeat(const Pattern& loop, uint32_t done, bool excluded, const Rest& rest) {
    const auto again = [&, before = row()] {
      return done < loop.atMost && match(
                                       loop.children[0], excluded,
                                       [&] {
                                         const bool endsLoop = row() == before && done + 1 >= loop.atLeast;
                                         return endsLoop ? rest() : repeat(loop, done + 1, excluded, rest);
                                       });
    };
    if (done < loop.atLeast) return again();
    return loop.reluctant ? rest() || again() : again() || rest();
  }

  size_t rows_;
  Condition condition_;
  size_t start_ = 0;
  OracleLabels labels_;
};

}  // namespace rowrex::test
