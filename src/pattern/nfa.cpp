// Thompson's construction turns a pattern into an NFA with a constant number of states for each operator. It runs back
// to front here: each part is built knowing the state that follows it, so nothing has to be patched but loops.
//
// Counted repeats are unrolled: `A{2,4}` is `A A (A A?)?`, where both exits lead straight past the whole repeat.
//
// `PERMUTE(A, B, C)` is the alternation of its orders, `A B C | A C B | B A C | …`. Orders always share their endings.
// They share a beginning, as in `A (B C | C B)`, only if it has no choice inside, since that choice would otherwise
// rank above the order of the rest. So n plain variables cost n·2ⁿ states, and n arguments with choices n!.
#include "pattern/nfa.h"

#include <ankerl/unordered_dense.h>

#include <ranges>

#include "core/deadline.h"
#include "core/limits.h"
#include "core/text.h"
#include "pattern/fragment.h"

namespace rowrex {
namespace {

using Op = Nfa::Op;

class NfaBuilder {
 public:
  NfaBuilder(const Pattern& pattern, std::vector<Fragment>& fragments, size_t mostFragments)
      : whole_(pattern.span), fragments_(fragments), mostFragments_(mostFragments) {
    nfa_.start = build(pattern, add({.op = Op::Accept, .span = pattern.span}));
  }

  Nfa finish() { return std::move(nfa_); }

 private:
  /// For each set of arguments that are still to come, the entries of their orders, most preferred first.
  using Orders = ankerl::unordered_dense::map<uint32_t, std::vector<StateId>>;

  StateId add(Nfa::State state) {
    if (nfa_.states.size() == kMaxNfaStates) refuseLargePattern(whole_);
    nfa_.states.push_back(state);
    return nfa_.states.size() - 1;
  }

  StateId build(const Pattern& pattern, StateId next) {
    const StateId before = nfa_.states.size();
    const StateId entry = buildPart(pattern, next);
    const StateId after = nfa_.states.size();
    if (fragments_.size() < mostFragments_ && after > before)
      fragments_.push_back({&pattern, entry, next, before, after});
    return entry;
  }

  StateId buildPart(const Pattern& pattern, StateId next) {
    Deadline::spend(2);
    // Repeats of `()` add no state, so the visits need a bound of their own.
    if (++visits_ > kMaxNfaStates * 8) refuseLargePattern(whole_);
    switch (pattern.op) {
      case Pattern::Op::Variable:
        return add({.op = Op::Row,
                    .next = next,
                    .variable = pattern.variable,
                    .excluded = exclusions_ > 0,
                    .span = pattern.span});
      case Pattern::Op::PartitionStart: return add({.op = Op::PartitionStart, .next = next, .span = pattern.span});
      case Pattern::Op::PartitionEnd: return add({.op = Op::PartitionEnd, .next = next, .span = pattern.span});
      case Pattern::Op::Sequence:
        for (const Pattern& child : std::views::reverse(pattern.children)) next = build(child, next);
        return next;
      case Pattern::Op::Alternation: {
        std::vector<StateId> entries;
        entries.reserve(pattern.children.size());
        for (const Pattern& child : pattern.children) entries.push_back(build(child, next));
        return choose(entries, pattern.span);
      }
      case Pattern::Op::Exclude:
        ++exclusions_;
        next = build(pattern.children[0], next);
        --exclusions_;
        return next;
      case Pattern::Op::Permute: return buildPermute(pattern, next);
      case Pattern::Op::Repeat: return buildRepeat(pattern, next);
    }
    return next;
  }

  StateId choose(const std::vector<StateId>& entries, Span span) {
    StateId rest = entries.back();
    for (const StateId entry : entries | std::views::reverse | std::views::drop(1)) {
      rest = add({.op = Op::Split, .next = entry, .other = rest, .span = span});
    }
    return rest;
  }

  StateId buildRepeat(const Pattern& repeat, StateId exit) {
    const Pattern& body = repeat.children[0];
    const bool guarded = body.canBeEmpty();
    // An iteration that reaches or passes the lower bound: if it takes no row, it ends the loop.
    const auto iteration = [&](StateId next) {
      if (!guarded || next == exit) return build(body, next);
      const StateId end = add({.op = Op::EndIteration, .next = next, .other = exit, .span = repeat.span});
      return add({.op = Op::BeginIteration, .next = build(body, end), .span = repeat.span});
    };
    const auto optional = [&](StateId entry) -> Nfa::State {
      return {.op = Op::Split,
              .next = repeat.reluctant ? exit : entry,
              .other = repeat.reluctant ? entry : exit,
              .span = repeat.span};
    };

    StateId entry = exit;
    if (repeat.atMost == kUnbounded) {
      const StateId loop = add({});
      const StateId again = iteration(loop);
      nfa_.states[loop] = optional(again);
      entry = repeat.atLeast == 0 ? loop : again;
    } else {
      for (uint32_t count = repeat.atMost; count > repeat.atLeast; --count) entry = add(optional(iteration(entry)));
      if (repeat.atLeast > 0) entry = iteration(entry);
    }
    for (uint32_t count = 1; count < repeat.atLeast; ++count) entry = build(body, entry);
    return entry;
  }

  StateId buildPermute(const Pattern& permute, StateId next) {
    if (permute.children.size() > 20) refuseLargePattern(whole_);
    Orders orders{{0, {next}}};
    return choose(ordersOf(permute, (1U << permute.children.size()) - 1, orders), permute.span);
  }

  std::vector<StateId> ordersOf(const Pattern& permute, uint32_t remaining, Orders& orders) {
    if (const auto known = orders.find(remaining); known != orders.end()) return known->second;
    std::vector<StateId> entries;
    for (size_t i = 0; i < permute.children.size(); ++i) {
      if ((remaining >> i & 1) == 0) continue;
      const Pattern& first = permute.children[i];
      const std::vector<StateId> rests = ordersOf(permute, remaining & ~(1U << i), orders);
      if (first.hasChoice()) {
        for (const StateId rest : rests) entries.push_back(build(first, rest));
      } else {
        entries.push_back(build(first, choose(rests, permute.span)));
      }
    }
    // The choice is made once, not by every order that leads here, unless an earlier argument needs the orders apart.
    if (!anyChoiceBefore(permute, remaining)) entries = {choose(entries, permute.span)};
    return orders[remaining] = std::move(entries);
  }

  static bool anyChoiceBefore(const Pattern& permute, uint32_t remaining) {
    for (size_t i = 0; i < permute.children.size(); ++i) {
      if ((remaining >> i & 1) == 0 && permute.children[i].hasChoice()) return true;
    }
    return false;
  }

  Nfa nfa_;
  Span whole_;
  std::vector<Fragment>& fragments_;
  size_t mostFragments_;
  size_t visits_ = 0;
  int exclusions_ = 0;
};

}  // namespace

Nfa buildNfa(const Pattern& pattern, std::vector<Fragment>& fragments, size_t mostFragments) {
  return NfaBuilder(pattern, fragments, mostFragments).finish();
}

Nfa buildNfa(const Pattern& pattern) {
  std::vector<Fragment> none;
  return buildNfa(pattern, none, 0);
}

void refuseLargePattern(Span span) {
  limitError("pattern_too_large", "the pattern is too large once its repeats and PERMUTEs are written out", span,
             "use smaller bounds, a COUNT in DEFINE in place of a bound, or fewer arguments to PERMUTE");
}

}  // namespace rowrex
