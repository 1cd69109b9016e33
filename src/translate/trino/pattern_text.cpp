// Trino does not follow Perl's rule for a loop whose body can be empty, so such loops are written without one.
//
// The ways through a body, in order of preference, are those that take rows (P), then the empty one, then more that
// take rows (Q). An empty round leaves the loop. So the loop X is `P X | () | Q X`, which is `P* (Q P*)*?`. For
// example,
// `(A? | B)*` becomes `A* (B A*)*?`. A bounded loop with both P and Q has no such short form, and is written out.
//
// An empty way may hold an anchor. `^` can pass only in the first round, and `$` only where no row is left to prefer,
// so writing out the first round is enough to deal with both.
#include "translate/trino/pattern_text.h"

#include <algorithm>
#include <numeric>

#include "core/text.h"
#include "translate/trino/sql.h"

namespace rowrex::trino {
namespace {

using Op = Pattern::Op;
using Patterns = std::vector<Pattern>;

/// For each part of the pattern, since writing loops out can double its size at every level.
constexpr size_t kMostAddedParts = 20'000;

size_t sizeOf(const Pattern& pattern) {
  size_t size = 1;
  for (const Pattern& child : pattern.children) size += sizeOf(child);
  return size;
}

bool isNothing(const Pattern& pattern) { return pattern.op == Op::Sequence && pattern.children.empty(); }

class LoopRewriter {
 public:
  explicit LoopRewriter(const Pattern& whole) : span_(whole.span), mostParts_(sizeOf(whole) + kMostAddedParts) {}

  Pattern rewrite(const Pattern& pattern) {
    if (pattern.op == Op::Repeat && pattern.atMost == 0) return {};
    Pattern result{pattern.op, {}, pattern.variable, pattern.atLeast, pattern.atMost, pattern.reluctant};
    for (const Pattern& child : pattern.children) result.children.push_back(rewrite(child));
    const bool loops = result.op == Op::Repeat && result.atMost > 1;
    return checked(loops && result.children[0].canBeEmpty() ? rewriteLoop(result) : std::move(result));
  }

 private:
  Pattern checked(Pattern pattern) const {
    if (sizeOf(pattern) > mostParts_) refuseSize();
    return pattern;
  }

  [[noreturn]] void refuseSize() const {
    refuse("so large a loop whose body can be empty", span_,
           "make each round take a row, as in `(A | B)*` for `(A? B?)*`");
  }

  Pattern group(Op op, Patterns parts) const {
    if (op == Op::Sequence) std::erase_if(parts, isNothing);
    return checked(parts.size() == 1 ? std::move(parts[0]) : Pattern{op, std::move(parts)});
  }

  static Pattern repeat(const Pattern& body, uint32_t atLeast, uint32_t atMost, bool reluctant) {
    if (atMost == 0) return {};
    if (atLeast == 1 && atMost == 1) return body;
    return {Op::Repeat, {body}, 0, atLeast, atMost, reluctant};
  }

  static uint32_t oneLess(uint32_t bound) { return bound == kUnbounded ? bound : bound - 1; }

  /// Keeps a list of ways short: neighbours that take rows are one way, and no empty way counts after a plain one.
  void add(Patterns& ways, Pattern way) const {
    if (way.canBeEmpty()) {
      if (std::ranges::none_of(ways, isNothing)) ways.push_back(std::move(way));
    } else if (!ways.empty() && !ways.back().canBeEmpty()) {
      ways.back() = group(Op::Alternation, {std::move(ways.back()), std::move(way)});
    } else {
      ways.push_back(std::move(way));
    }
    if (ways.size() > kMostWays) refuseSize();
  }

  /// A rewritten pattern as alternatives, each of which either always takes rows, or is nothing but anchors.
  Patterns waysOf(const Pattern& pattern) {
    if (!pattern.canBeEmpty() || pattern.children.empty()) return {pattern};
    Patterns ways;
    const auto addAll = [&](const Pattern& part) {
      for (Pattern& way : waysOf(part)) add(ways, std::move(way));
    };
    const Patterns& parts = pattern.children;
    if (pattern.op == Op::Alternation) {
      std::ranges::for_each(parts, addAll);
    } else if (pattern.op == Op::Exclude) {
      for (Pattern& way : waysOf(parts[0])) add(ways, way.canBeEmpty() ? way : Pattern{Op::Exclude, {way}});
    } else if (pattern.op == Op::Repeat) {
      if (pattern.reluctant && pattern.atLeast == 0) add(ways, {});
      addAll(repeat(parts[0], 1, pattern.atMost, pattern.reluctant));
      if (pattern.atLeast == 0) add(ways, {});
    } else if (pattern.op == Op::Permute) {
      std::vector<size_t> order(parts.size());
      std::iota(order.begin(), order.end(), 0);
      for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
        Patterns sequence;
        for (const size_t index : order) sequence.push_back(parts[index]);
        addAll({Op::Sequence, std::move(sequence)});
      }
    } else {
      ways = waysOfSequence(parts);
    }
    return ways;
  }

  Patterns waysOfSequence(std::span<const Pattern> parts) {
    if (parts.size() == 1) return waysOf(parts[0]);
    const auto rest = parts.subspan(parts.size() / 2);
    const Patterns waysOfRest = waysOfSequence(rest);
    Patterns ways;
    for (const Pattern& first : waysOfSequence(parts.first(parts.size() / 2))) {
      if (!first.canBeEmpty()) {
        add(ways, group(Op::Sequence, {first, group(Op::Sequence, {rest.begin(), rest.end()})}));
        continue;
      }
      for (const Pattern& second : waysOfRest) add(ways, group(Op::Sequence, {first, second}));
    }
    return ways;
  }

  /// One round, after which only those that took rows go on.
  Pattern round(const Patterns& ways, const Pattern& next) const {
    Patterns choices;
    for (const Pattern& way : ways) choices.push_back(way.canBeEmpty() ? way : group(Op::Sequence, {way, next}));
    return group(Op::Alternation, std::move(choices));
  }

  /// Up to `atMost` rounds in which no anchor matters.
  Pattern optionalRounds(const Patterns& ways, uint32_t atMost, bool reluctant) const {
    Patterns plain;
    if (reluctant) plain.emplace_back();
    for (const Pattern& way : ways) {
      if (!way.canBeEmpty() || isNothing(way)) add(plain, way);
    }
    add(plain, {});
    if (plain.size() == 1) return {};
    if (plain.size() == 2) return repeat(plain[isNothing(plain[0]) ? 1 : 0], 0, atMost, isNothing(plain[0]));
    if (atMost == kUnbounded) {
      const Pattern preferred = repeat(plain[0], 0, atMost, false);
      return group(Op::Sequence, {preferred, repeat(group(Op::Sequence, {plain[2], preferred}), 0, atMost, true)});
    }
    Pattern rounds;
    for (uint32_t count = 0; count < atMost; ++count) rounds = round(plain, rounds);
    return rounds;
  }

  Pattern rewriteLoop(const Pattern& loop) {
    const Pattern& body = loop.children[0];
    const Patterns ways = waysOf(body);
    // The rounds below the lower bound go on even if they are empty.
    const uint32_t certain = std::max(loop.atLeast, 1U) - 1;
    const uint32_t others = loop.atMost == kUnbounded ? kUnbounded : loop.atMost - certain;
    if (certain * uint64_t{sizeOf(body)} > mostParts_) refuseSize();
    Patterns parts(certain, body);
    const bool hasAnchor =
        std::ranges::any_of(ways, [](const Pattern& way) { return way.canBeEmpty() && !isNothing(way); });
    if (others == 1) {
      parts.push_back(body);
    } else if (!hasAnchor && (!loop.reluctant || loop.atLeast == 0)) {
      parts.push_back(optionalRounds(ways, others, loop.reluctant));
    } else {
      const Pattern first = round(ways, optionalRounds(ways, oneLess(others), loop.reluctant));
      parts.push_back(repeat(first, std::min(loop.atLeast, 1U), 1, loop.reluctant));
    }
    return group(Op::Sequence, std::move(parts));
  }

  static constexpr size_t kMostWays = 64;

  Span span_;
  size_t mostParts_;
};

std::string quantifierOf(const Pattern& repeat) {
  const uint32_t least = repeat.atLeast;
  if (repeat.atMost == kUnbounded) return least > 1 ? concat("{", least, ",}") : (least == 0 ? "*" : "+");
  if (least == repeat.atMost) return concat("{", least, "}");
  return repeat.atMost == 1 ? "?" : concat("{", least, ",", repeat.atMost, "}");
}

}  // namespace

Pattern withoutEmptyLoops(const Pattern& pattern) { return LoopRewriter(pattern).rewrite(pattern); }

std::string patternText(const Pattern& pattern, std::span<const std::string> names, std::vector<bool>& used) {
  std::vector<std::string> parts;
  for (const Pattern& child : pattern.children) {
    const bool isList = child.op == Op::Alternation || (child.op == Op::Sequence && !isNothing(child));
    const bool enclose = pattern.op == Op::Repeat ? isList || child.op == Op::Repeat
                                                  : pattern.op == Op::Sequence && child.op == Op::Alternation;
    parts.push_back(concat(enclose ? "(" : "", patternText(child, names, used), enclose ? ")" : ""));
  }
  switch (pattern.op) {
    case Op::Variable: used[pattern.variable] = true; return names[pattern.variable];
    case Op::Sequence: return parts.empty() ? "()" : joined(parts, " ");
    case Op::Alternation: return joined(parts, " | ");
    case Op::Permute: return concat(listed("PERMUTE(", parts), ")");
    case Op::Repeat: return concat(parts[0], quantifierOf(pattern), pattern.reluctant ? "?" : "");
    case Op::Exclude: return concat("{- ", parts[0], " -}");
    default: return pattern.op == Op::PartitionStart ? "^" : "$";
  }
}

}  // namespace rowrex::trino
