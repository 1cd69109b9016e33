#include "pattern/pattern.h"

#include <algorithm>

namespace rowrex {

bool Pattern::canBeEmpty() const {
  if (op == Op::Variable) return false;
  if (op == Op::Alternation) return std::ranges::any_of(children, &Pattern::canBeEmpty);
  return (op == Op::Repeat && atLeast == 0) || std::ranges::all_of(children, &Pattern::canBeEmpty);
}

bool Pattern::hasChoice() const {
  if ((op == Op::Alternation || op == Op::Permute) && children.size() > 1) return true;
  return (op == Op::Repeat && atLeast != atMost) || std::ranges::any_of(children, &Pattern::hasChoice);
}

const Pattern* Pattern::find(Op wanted) const {
  if (op == wanted) return this;
  for (const Pattern& child : children) {
    if (const Pattern* found = child.find(wanted)) return found;
  }
  return nullptr;
}

}  // namespace rowrex
